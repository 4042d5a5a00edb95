"""Measure the scorer against answers that people have confirmed. An answer has the record's own field names."""

import math
import os
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from scanner.archive.batch import run_batch
from scanner.archive.rows import Record, record_place
from scanner.errors import WrongCallError
from scanner.textfiles import json_records, read_text
from scanner.townbyturn.rules import Deck, Link, Score, find_card
from scanner.townbyturn.rules.deck import with_cards
from scanner.wording import counted

LARGEST_ANSWERS = 200_000_000  # bytes; about a hundred thousand records
_FORM = "Give the .jsonl file of a batch whose sheets you have checked."


class Marked(NamedTuple):
    """One map's answer beside what was read. A map that was read but is not there has no answer."""

    answer: Record | None
    record: Record

    @property
    def right(self) -> bool:
        return self.answer is not None and all(self.answer[key] == self.record[key] for key in ("card_text", "checks"))

    @property
    def roads_right(self) -> bool:
        return self.answer is not None and set(self.answer["roads"]) == set(self.record["roads"])

    @property
    def sure(self) -> bool:
        return self.record["status"] == "sure"

    def __str__(self) -> str:
        if self.answer is None:
            return f"{record_place(self.record)}: read as a map ({self.record['status']}), but the answers have none"
        read = self.record["checks"] or {}
        faults = [
            f"{name} should be {int(won)}" for name, won in self.answer["checks"].items() if read.get(name) != won
        ]
        if self.answer["card_text"] != self.record["card_text"]:
            faults = [self.record["message"] or "the card was not read right"]
        return f"{record_place(self.record)} ({self.record['status']}): {'; '.join(faults) or 'right'}"


def _answer(answer: Record, folder: Path, deck: Deck) -> Record | None:
    """None for a record that has no score, or repeats another."""
    try:
        if answer.get("checks") is None or answer.get("copy_of"):
            return None
        beside = os.path.exists(folder / Path(answer["file"]).parts[0]) and not os.path.exists(answer["file"])  # noqa: PTH110
        return answer | {
            "file": (folder / answer["file"] if beside else Path(answer["file"])).as_posix(),
            "page": answer.get("page") or 1,
            "card_text": str(find_card(answer.get("card_text") or answer["card"], deck)),
            "checks": {name: bool(answer["checks"][name]) for name in Score._fields},
            "roads": [str(Link.parse(road)) for road in answer["roads"]],
            "corners": [(float(x), float(y)) for x, y in answer.get("corners") or ()],
        }
    except WrongCallError:
        raise
    except (ValueError, KeyError, IndexError, TypeError, AttributeError) as error:
        raise WrongCallError(f"It is not a record with file, card, checks and roads. {_FORM}") from error


def read_answers(path: Path, deck: Deck) -> list[Record]:
    """Photos are looked for from the current folder, and then from the answers' own."""
    text, read = read_text(path, LARGEST_ANSWERS), list[Record | None]()
    try:
        for record in json_records(text):
            read.append(_answer(record, path.parent, deck))
    except WrongCallError as error:
        raise WrongCallError(f"{path}, record {len(read) + 1}: {error}") from error
    if not (answers := [answer for answer in read if answer]):
        raise WrongCallError(f"{path} has no scored map. {_FORM}")
    return answers


def _apart(answer: Record, record: Record) -> float:
    if answer["corners"] and record["corners"]:
        return math.dist(*([sum(axis) for axis in zip(*one["corners"], strict=True)] for one in (answer, record)))
    return 1e9 * (1 + abs((answer.get("map") or 1) - (record["map"] or 1)))


def _elsewhere(answer: Record, record: Record) -> bool:
    """Whether its middle is more than half a side from the answer's. `_apart` is four times that distance."""
    placed = answer["corners"] and record["corners"]
    return bool(placed) and _apart(answer, record) > 2 * math.dist(*answer["corners"][:2])


def mark(answers: list[Record], records: list[Record]) -> list[Marked]:
    """Pair each answer with the nearest map on its page. Other maps on such a page count only if they are `sure`."""
    by_page, marked = defaultdict(list), []
    for record in records:
        by_page[record["file"], record["page"]].append(record)
    for answer in answers:
        found = by_page[answer["file"], answer["page"]] or by_page[answer["file"], None]
        nothing = {"file": answer["file"], "page": answer["page"], "map": answer.get("map"), "status": "no-map"}
        nothing |= dict.fromkeys(("card_text", "checks", "confidence", "sheet")) | {"roads": [], "message": "not found"}
        record = min((r for r in found if not _elsewhere(answer, r)), key=partial(_apart, answer), default=nothing)
        found[:] = [other for other in found if other is not record]
        marked.append(Marked(answer, record))
    pages = dict.fromkeys((answer["file"], answer["page"]) for answer in answers)
    return marked + [Marked(None, record) for page in pages for record in by_page[page] if record["status"] == "sure"]


def _on_disk(name: str) -> str:
    """A photo inside a zip file is reached through the zip file."""
    return next((part.as_posix() for part in Path(name).parents if os.path.isfile(part)), name)  # noqa: PTH113


def measure(path: Path, deck: Deck, jobs: int | None = None, out: Path | None = None) -> list[Marked]:
    """Read the photos afresh, with no card and no ruling."""
    answers = read_answers(path, deck)
    deck = with_cards(deck, (find_card(text, deck) for text in dict.fromkeys(a["card_text"] for a in answers)))
    files = list(dict.fromkeys(_on_disk(answer["file"]) for answer in answers))
    return mark(answers, run_batch(files, out, None, deck, jobs=jobs).records)


def figures(marked: Sequence[Marked]) -> dict[str, float]:
    """Shares of the maps that have answers, and a count of those that were wrong but sure."""
    real = [one for one in marked if one.answer]
    return {
        "maps": len(real),
        "right": sum(one.right for one in real) / len(real),
        "every_road_right": sum(one.roads_right for one in real) / len(real),
        "sure": sum(one.sure for one in real) / len(real),
        "wrong_but_sure": sum(one.sure and not one.right for one in marked),
    }


def headline(marked: Sequence[Marked]) -> str:
    shown = figures(marked)
    return (
        f"{counted(int(shown['maps']), 'map')}: right {shown['right']:.1%}, every road right "
        f"{shown['every_road_right']:.1%}, sure {shown['sure']:.1%}, wrong but sure {shown['wrong_but_sure']}"
    )
