"""The three checks as people are shown them, whatever the medium."""

from typing import NamedTuple

from scanner.townbyturn.result import Result
from scanner.townbyturn.rules.changes import smallest_changes
from scanner.wording import sentence

_NAMES = ("LANDMARKS", "CONNECTIONS", "CAREFUL ROUTE")


class Box(NamedTuple):
    name: str
    passed: bool
    text: str


def boxes(result: Result) -> list[Box]:
    if not (result.town and result.card and result.checks):
        return []
    return [
        Box(name, check.passed, sentence(check.reason) + (f" It would have been earned {change}." if change else ""))
        for name, check, change in zip(_NAMES, result.checks, smallest_changes(result.town, result.card), strict=True)
    ]


def outcome(result: Result) -> str:
    points = "no score yet" if result.score is None else f"{result.score} of 3"
    return f"{points} ({result.status})"


def rulings(result: Result) -> list[str]:
    if not result.unruled:
        return []
    return [f"Ruled by the players: {', '.join(result.fixes)}. Before that: {outcome(result.unruled)}."]
