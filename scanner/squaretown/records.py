"""Load a board's record, so that a corrected board can be joined and played without reading its photo again."""

import math
from pathlib import Path
from typing import Any

from scanner.errors import WrongCallError
from scanner.squaretown.doubts import Doubt
from scanner.squaretown.rules.board import MOST_SQUARES, SIDES, Board
from scanner.squaretown.rules.effects import Effect
from scanner.squaretown.rules.tokens import parse_request
from scanner.squaretown.scan import FORMAT, Outline, Scan
from scanner.textfiles import json_records, read_text

SUFFIXES = (".json", ".jsonl")
_LARGEST = 20_000_000  # bytes; a record has about 8,000
_REMEDY = "Save one with `townscan squaretown scan PHOTO --json`."


def _outline(corners: Any) -> Outline:
    outline = tuple((float(x), float(y)) for x, y in corners)
    turns = [(b[0] - a[0]) * (c[1] - b[1]) - (b[1] - a[1]) * (c[0] - b[0]) for a, b, c in (outline[:3], outline[1:])]
    if not all(math.isfinite(turn) and turn > 0 for turn in turns):
        raise ValueError
    return outline


def _loaded(record: dict[str, Any]) -> Scan:
    count = len(record["squares"])

    def square(number: Any) -> int:
        return range(count).index(int(number))

    def effects(name: str) -> dict[int, Effect]:
        return {square(number): Effect.parse(text) for number, text in record[name].items()}

    file, page = None if record["file"] is None else str(record["file"]), int(record["page"] or 1)
    size = record["size"] and (max(1, int(record["size"][0])), max(1, int(record["size"][1])))
    if not 0 < count <= MOST_SQUARES:
        return Scan(file, page, size=size, message=str(record["message"]))
    links = [list(map(square, link)) for link in record["links"]]
    board = Board(
        count,
        frozenset((min(link), max(link)) for link in links if min(link) != max(link)),
        tuple(None if record["sides"][side] is None else square(record["sides"][side]) for side in SIDES),
        None if record["crown"] is None else square(record["crown"]),
        record["bring"] and parse_request(" ".join(f"{int(n)} {kind}" for kind, n in record["bring"].items() if n)),
        frozenset(map(square, record["written"])),
        effects("effects"),
        effects("suggested"),
    )
    doubts = tuple(
        Doubt(kind, float(chance), tuple(map(square, some)), (int(at[0]), int(at[1])) if at else None)
        for kind, chance, some, at in record["doubts"]
    )
    outlines, fixes = tuple(_outline(one["outline"]) for one in record["squares"]), tuple(map(str, record["rulings"]))
    return Scan(file, page, board, outlines, _outline(record["frame"]), size, doubts, fixes, record["as_read"])


def load_scan(record: dict[str, Any]) -> Scan:
    """The opposite of `Scan.to_dict`, less the photo."""
    try:
        if int(record["format"]) > FORMAT:
            raise WrongCallError("It was written by a newer townscan. Upgrade townscan to open it.")
        return _loaded(record)
    except WrongCallError:
        raise
    except (ValueError, KeyError, IndexError, TypeError, AttributeError, OverflowError) as error:
        raise WrongCallError(f"It is not the whole record of a board. {_REMEDY}") from error


def read_records(path: Path) -> list[Scan]:
    text = read_text(path, _LARGEST)
    try:
        scans = list(map(load_scan, json_records(text)))
    except WrongCallError as error:
        raise WrongCallError(f"{path}: {error}") from error
    if not scans:
        raise WrongCallError(f"{path} holds no record. {_REMEDY}")
    return scans
