"""Gather the evidence for one map: a quick look, then closer ones only at what is in doubt."""

from dataclasses import replace

from scanner.ink.flatten import flatten
from scanner.ink.grid import Grid
from scanner.ink.letters import text_chance
from scanner.ink.sharpness import blur
from scanner.ink.strips import TextBox
from scanner.ink.writing import read_writings, with_mirror_images
from scanner.intake.page import Page
from scanner.townbyturn.evidence import Evidence
from scanner.townbyturn.marks import MARGIN, SCALE, read_marks, survey, with_cells_read_closely
from scanner.townbyturn.rules import Card, Deck
from scanner.townbyturn.rules.cells import SIZE
from scanner.townbyturn.rulings import Rulings
from scanner.townbyturn.verdict import Verdict, verdict

_WIDE_MARGIN = 1.5  # cells; notes lie within this of the grid
_FIRST_LOOK = 0.65  # photo pixels a flat pixel that spare a second decoding; the link models need only 0.5
_SPILL = 0.1  # cells by which the middle of a cell's word may lie outside the grid
_FAIR_WORDS = 0.9  # the chance below which a closer look is worth decoding the photo again
_CLEAR_WORDS, _CLEAR_CARD = 0.99, 0.999  # chances that need no closer look


def _in_grid(box: TextBox) -> bool:
    return max(abs(box.x - SIZE / 2), abs(box.y - SIZE / 2)) < SIZE / 2 + _SPILL


def _may_be_mirrored(evidence: Evidence) -> bool:
    """Mirrored words read as no text, and positions alone would then suggest the wrong card."""
    return sum(text_chance(writing.frames).mean(1).max() - 0.7 for writing in evidence.writings) < 0


def read_map(page: Page, grid: Grid, card: Card | None, deck: Deck) -> tuple[Evidence, Verdict]:
    """How the links are read never depends on `card` or `deck`."""
    sheet = flatten(page, grid, SCALE, MARGIN, coarsest=_FIRST_LOOK)
    seen = survey(sheet)
    texts = [(box, strength) for box, strength in seen.texts if _in_grid(box)]
    evidence = Evidence(grid, read_marks(sheet, seen), read_writings(sheet, texts), blur(sheet))
    judged = verdict(evidence, Rulings(), card, deck)
    if judged.word_confidence < _CLEAR_WORDS or judged.card_confidence < _CLEAR_CARD:
        sheet = sheet if judged.word_confidence > _FAIR_WORDS else flatten(page, grid, SCALE, MARGIN)
        marks, writings = (
            with_cells_read_closely(sheet, seen, evidence.marks),
            read_writings(sheet, texts, closely=True),
        )
        evidence = replace(evidence, marks=marks, writings=writings)
        judged = verdict(evidence, Rulings(), card, deck)
    if judged.card_confidence < _CLEAR_CARD or _may_be_mirrored(evidence):
        wide = flatten(page, grid, SCALE, _WIDE_MARGIN)
        margin = read_writings(wide, [(box, strength) for box, strength in survey(wide).texts if not _in_grid(box)])
        evidence = replace(
            evidence, writings=with_mirror_images(sheet, evidence.writings), margin=with_mirror_images(wide, margin)
        )
        judged = verdict(evidence, Rulings(), card, deck)
    return evidence, judged
