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


def _outcome(score: int | None, status: str) -> str:
    return f"{'no score' if score is None else f'{score} of 3'} ({status})"


def outcome(result: Result) -> str:
    return _outcome(result.score, result.status)


def rulings(result: Result) -> list[str]:
    if not result.as_read:
        return []
    return [
        f"Ruled by the players: {', '.join(result.fixes)}. "
        f"Before that: {_outcome(result.as_read['score'], result.as_read['status'])}."
    ]
