"""Gather the evidence for one map: a quick look, then closer ones only at what is in doubt."""

import math
from collections import Counter
from dataclasses import replace
from itertools import compress

from scanner.ink.flatten import FlatSheet, flatten
from scanner.ink.grid import Grid
from scanner.ink.sharpness import blur
from scanner.ink.strips import TextBox
from scanner.ink.writing import read_closely, read_writings, with_mirror_images
from scanner.intake.page import Page
from scanner.townbyturn.bleaching import glaring_cells, is_bleached
from scanner.townbyturn.closer import look_closer, look_longer, sweep
from scanner.townbyturn.evidence import Evidence
from scanner.townbyturn.marks import MARGIN, SCALE, read_marks, survey
from scanner.townbyturn.rules import CELLS, Card, Cell, Deck
from scanner.townbyturn.rules.cells import SIZE
from scanner.townbyturn.rulings import Rulings
from scanner.townbyturn.verdict import Verdict, verdict

_WIDE_MARGIN = 1.5  # cells; notes lie within this of the grid
_FIRST_LOOK = 0.65  # photo pixels a flat pixel that spare a large photo a second decoding; more gains little
_QUICKLY_DECODED = 3_000_000  # pixels
_SPILL = 0.1  # cells by which the middle of a cell's word may lie outside the grid
_FAIR = 0.1  # the doubt above which a closer look is worth decoding the photo again
_OCCUPIED = 0.2  # the chance of a word or a picture from which a cell may hold a landmark
_TRACE = 0.01  # the same, for a quicker look, or where the card puts a landmark that seems to be missing
_WELL_READ = 22  # a `Verdict.support` well above that of mirrored sheets
_SWEPT_FROM, _MOST_SWEPT = 0.01, 3  # a doubt; cells
_CLEAR_CELL, _CLEAR_CARD = 0.003, 0.999  # a doubt, and a chance, that need no closer look


def _in_grid(box: TextBox) -> bool:
    return max(abs(box.x - SIZE / 2), abs(box.y - SIZE / 2)) < SIZE / 2 + _SPILL


def _cells_in_doubt(evidence: Evidence, judged: Verdict) -> frozenset[Cell]:
    """While the card is in doubt, so is every cell with something in it."""
    cells = {cell for cell, doubt in judged.unclear.items() if doubt > _CLEAR_CELL}
    cells.update(_unexplained_words(evidence, judged, _TRACE))
    if judged.card_confidence < _CLEAR_CARD:
        cells.update(compress(CELLS, evidence.marks.word + evidence.marks.picture > _OCCUPIED))
    return frozenset(cells)


def _wordless_homes(evidence: Evidence, judged: Verdict) -> list[Cell]:
    """Where a word that was found nowhere belongs. It may have passed for a part of its picture, or for a smudge."""
    found = {word for word, _ in judged.town.landmarks}
    homes = [judged.pose.seen(cell) for word, cell in judged.card.landmarks if word not in found] if judged.card else []
    return [cell for cell in homes if (evidence.marks.picture + evidence.marks.word)[CELLS.index(cell)] > _TRACE]


def _unexplained_words(evidence: Evidence, judged: Verdict, least: float) -> list[Cell]:
    """Labelled pictures that no word of the card accounts for. One may be a second copy, badly framed."""
    words = judged.card.words if judged.card else ()
    explained = {judged.pose.seen(cell) for word, cell in judged.town.landmarks if word in words}
    labelled = compress(CELLS, evidence.marks.word * evidence.marks.picture > least)
    return [cell for cell in labelled if words and cell not in explained]


def _cells_to_sweep(evidence: Evidence, judged: Verdict) -> list[Cell]:
    """Doubts count only if the score hangs on them. None if the reader would see the cells mirrored."""
    doubts = Counter(judged.unclear).most_common() if judged.confidence <= 1 - _SWEPT_FROM else []
    cells = [cell for cell, doubt in doubts if doubt > _SWEPT_FROM]
    cells += _wordless_homes(evidence, judged) + _unexplained_words(evidence, judged, _OCCUPIED)
    return [] if judged.pose.mirrored else list(dict.fromkeys(cells))[:_MOST_SWEPT]


def first_look(page: Page, grid: Grid) -> FlatSheet:
    if math.prod(page.size) < _QUICKLY_DECODED:
        return flatten(page, grid, SCALE, MARGIN)
    return flatten(page, grid, SCALE, MARGIN, coarsest=_FIRST_LOOK)


def read_map(page: Page, grid: Grid, card: Card | None, deck: Deck) -> tuple[Evidence, Verdict]:
    """How the links are read never depends on `card` or `deck`."""
    sheet = first_look(page, grid)
    seen = survey(sheet)
    texts = [(box, strength) for box, strength in seen.texts if _in_grid(box)]
    marks = read_marks(sheet, seen)
    faults = blur(sheet), is_bleached(sheet, marks), glaring_cells(sheet)
    evidence = Evidence(grid, marks, read_writings(sheet, texts), *faults)
    judged = verdict(evidence, Rulings(), card, deck)
    if cells := _cells_in_doubt(evidence, judged):
        sheet = sheet if judged.card_confidence > 1 - _FAIR else flatten(page, grid, SCALE, MARGIN)
        evidence = look_closer(sheet, seen, evidence, cells)
        judged = verdict(evidence, Rulings(), card, deck)
    # Mirrored words read poorly, and positions alone would then suggest the wrong card or way up.
    mirror_read = judged.support < _WELL_READ or judged.card_confidence < _CLEAR_CARD
    if mirror_read:
        evidence = replace(evidence, writings=with_mirror_images(sheet, evidence.writings))
        judged = verdict(evidence, Rulings(), card, deck)
    if judged.pose.mirrored:
        evidence = replace(evidence, writings=read_closely(sheet, evidence.writings, mirrored=True))
        judged = verdict(evidence, Rulings(), card, deck)
    if judged.card_confidence < _CLEAR_CARD:
        wide = flatten(page, grid, SCALE, _WIDE_MARGIN)
        margin = read_writings(wide, [(box, strength) for box, strength in survey(wide).texts if not _in_grid(box)])
        evidence = replace(evidence, margin=with_mirror_images(wide, margin))
        judged = verdict(evidence, Rulings(), card, deck)
    if unclear := _cells_to_sweep(evidence, judged):
        sheet = sheet if judged.unclear.get(unclear[0], 0) < _FAIR else flatten(page, grid, SCALE, MARGIN)
        evidence = sweep(sheet, look_longer(sheet, seen, evidence, unclear), unclear)
        if mirror_read:
            evidence = replace(evidence, writings=with_mirror_images(sheet, evidence.writings))
        judged = verdict(evidence, Rulings(), card, deck)
    return evidence, judged
