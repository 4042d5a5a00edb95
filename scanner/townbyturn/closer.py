"""A closer look at some cells: what is in them, where their writing is, and what it says."""

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from scanner.arrays import Floats
from scanner.ink.flatten import FlatSheet
from scanner.ink.models import sigmoid
from scanner.ink.strips import TextBox
from scanner.ink.writing import Writing, most_legible, read_closely, read_writings
from scanner.townbyturn.evidence import Evidence
from scanner.townbyturn.marks import CELL_PLACES, Marks, Survey
from scanner.townbyturn.rules import CELLS, Cell
from scanner.townbyturn.text_maps import MAP_SCALE, find_texts, mirrored_maps, transposed_maps
from scanner.townbyturn.views import VIEWS, View, run_view

_FIRST_SHARE, _CLOSE_SHARE = 0.35, 0.9  # of each model's scores for what is in a cell
_FIRST_WEIGHT = 0.5  # of the sheet model's maps, against 1 for each of the cell model's views
_MANY_VIEWS = tuple(view._replace(transposed=at >= 4) for at, view in enumerate(VIEWS))
_SWEEP = tuple(
    (0.5 + down * upright, 0.5 + down * (1 - upright), 0.62, 0.2, upright * math.pi / 2)
    for upright in (0, 1)
    for down in (-0.36, -0.22, -0.07, 0.07, 0.22, 0.36)
)
"""Boxes that between them catch a word anywhere in a cell, well enough for the letter reader to frame it."""
_LEAST_LETTERS, _SWEPT_STRENGTH = 1.2, 0.3  # of a writing that the sweep finds
_REACH = 0.6  # cells from a cell's middle, within which writing may be that cell's


def _is_near(box: TextBox, cells: Iterable[Cell]) -> bool:
    return any(max(abs(box.x - cell.column - 0.5), abs(box.y - cell.row - 0.5)) < _REACH for cell in cells)


def _views(sheet: FlatSheet, places: Floats) -> tuple[Floats, list[Floats]]:
    """For each cell, from two views a quarter turn apart: the mean scores, and the sum of 10×10 places of maps."""
    lying, upright = (run_view("cell", sheet, places, view) for view in (View(), View(-1, transposed=True)))
    pairs = zip(lying[1], upright[1], strict=True)
    return (lying[0] + upright[0]) / 2, [one + transposed_maps(mirrored_maps(other)) for one, other in pairs]


def _rescored(marks: Marks, seen: Survey, which: list[int], scores: Floats) -> Marks:
    """`scores` has the cell model's eight for each of the cells at `which` in `CELLS`."""
    chances = np.array(marks[2:])
    chances[:, which] = sigmoid(_FIRST_SHARE * seen.lattice[3:, *CELL_PLACES[which].T] + _CLOSE_SHARE * scores.T[3:])
    return Marks(*marks[:2], *chances)


def look_closer(sheet: FlatSheet, seen: Survey, evidence: Evidence, cells: frozenset[Cell]) -> Evidence:
    """`cells` are named as they lie in the photo."""
    which = sorted(map(CELLS.index, cells))
    scores, views = _views(sheet, places := CELL_PLACES[which])
    marks = _rescored(evidence.marks, seen, which, scores)
    maps, weights = _FIRST_WEIGHT * seen.maps, np.full(seen.maps.shape[1:], _FIRST_WEIGHT)
    for (top, left), view in zip(((places + 1) * MAP_SCALE // 2 - 5).tolist(), views, strict=True):
        maps[:, top : top + 10, left : left + 10] += view
        weights[top : top + 10, left : left + 10] += 2
    found = read_writings(
        sheet, [text for text in find_texts(maps / weights, sheet.margin) if _is_near(text[0], cells)]
    )
    rivals = [*found, *(writing for writing in evidence.writings if _is_near(writing.box, cells))]
    kept = [writing for writing in evidence.writings if not _is_near(writing.box, cells)]
    writings = (*kept, *read_closely(sheet, most_legible(rivals)))
    return replace(evidence, marks=marks, writings=writings)


def look_longer(sheet: FlatSheet, seen: Survey, evidence: Evidence, cells: Iterable[Cell]) -> Evidence:
    """What is in `cells`, by the mean of many views."""
    which = [CELLS.index(cell) for cell in cells]
    scores = np.mean([run_view("cell", sheet, CELL_PLACES[which], view)[0] for view in _MANY_VIEWS], axis=0)
    return replace(evidence, marks=_rescored(evidence.marks, seen, which, scores))


def _swept(sheet: FlatSheet, cell: Cell) -> tuple[Writing, ...]:
    """The two most legible things in a cell. Each reading reframes its box for the next."""
    boxes = [TextBox(cell.column + x, cell.row + y, *rest) for x, y, *rest in _SWEEP]
    for _ in range(2):
        rough = read_writings(sheet, [(box, _SWEPT_STRENGTH) for box in boxes], singly=True)
        boxes = [writing.box for writing in sorted(rough, key=lambda writing: -writing.letters)[: len(_SWEEP) // 2]]
    return read_closely(sheet, [writing for writing in most_legible(rough) if _is_near(writing.box, [cell])][:2])


def sweep(sheet: FlatSheet, evidence: Evidence, cells: Iterable[Cell]) -> Evidence:
    """Search whole cells with the letter reader, for words that neither model framed. It is the slowest look."""
    writings, word = list(evidence.writings), evidence.marks.word.copy()
    for cell in cells:
        found, at = _swept(sheet, cell), CELLS.index(cell)
        # Fitted on held-out cells: each legible letter adds about one nat to the odds that a cell has a word.
        gain = math.exp(max((writing.letters for writing in found), default=0) - _LEAST_LETTERS)
        word[at] *= gain / (1 + (gain - 1) * word[at])
        for new in found:
            same = [old for old in writings if old.overlaps(new)]
            # One that was read together with its second line may be a little less legible alone.
            rivals = [old.letters - _LEAST_LETTERS * (len(new.frames) > len(old.frames)) for old in same]
            if new.letters > max([_LEAST_LETTERS, *rivals]):
                strength = max(writing.strength for writing in (new, *same))
                writings = [*(old for old in writings if old not in same), replace(new, strength=strength)]
    return replace(evidence, marks=evidence.marks._replace(word=word), writings=tuple(writings))
