"""Accuracy on a set of Squaretown boards with answers."""

import json
import math
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from calibration.pool import all_cores
from scanner.squaretown import scan_board

_NEAR = 0.4  # of a square's width: how close a centre has to be


class MarkedBoard(NamedTuple):
    squares: float
    """The share that were found; one too many counts as one missed."""
    graph: bool
    """Every square and link, the exits and the crown."""
    request: bool
    written: bool
    sure: bool


def mark_board(answer: dict[str, Any], record: dict[str, Any]) -> MarkedBoard:
    names: dict[int | None, int] = {}
    for true, square in enumerate(answer["squares"]):
        away = {at: math.dist(square["centre"], read["centre"]) for at, read in enumerate(record["squares"])}
        if near := [at for at in away if away[at] <= _NEAR * answer["square_width"] and at not in names]:
            names[min(near, key=away.__getitem__)] = true
    share = len(names) / max(len(answer["squares"]), len(record["squares"]))

    def same(field: str) -> bool:
        return set(map(names.get, record[field])) == set(answer[field])

    links = {frozenset(map(names.get, link)) for link in record["links"]} == set(map(frozenset, answer["links"]))
    graph = share == 1 and links and same("exits") and names.get(record["crown"]) == answer["crown"]
    return MarkedBoard(share, graph, record["bring"] == answer["bring"], same("written"), record["status"] == "sure")


def _scanned(folder: Path, answer: dict[str, Any]) -> tuple[MarkedBoard, float]:
    started = time.process_time()
    return mark_board(answer, scan_board(folder / answer["file"]).to_dict()), time.process_time() - started


def report(path: Path) -> Iterator[str]:
    answers = list(map(json.loads, path.read_text("utf-8").splitlines()))
    with all_cores() as pool:
        marked, seconds = zip(*pool.map(partial(_scanned, path.parent), answers), strict=True)
    wrong = [a["file"] for a, one in zip(answers, marked, strict=True) if one.sure and not (one.graph and one.request)]
    yield from (f"wrong but sure: {name}" for name in wrong)
    columns = zip(MarkedBoard._fields, zip(*marked, strict=True), strict=True)
    shares = ", ".join(f"{name} {sum(column) / len(column):.1%}" for name, column in columns)
    yield f"{len(marked)} boards: {shares}, wrong but sure {len(wrong)}; at most {max(seconds):.2f} s of CPU each"
