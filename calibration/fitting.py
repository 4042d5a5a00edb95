"""Fit `scanner/models/calibration.json` to held-out sheets, by the likelihood of their answers."""

import json
import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from itertools import chain, product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from calibration.pool import all_cores
from scanner.archive.measure import read_answers
from scanner.archive.rows import Record
from scanner.arrays import Floats, Points
from scanner.ink.grid import Grid
from scanner.ink.models import FITTED
from scanner.package import MODELS
from scanner.townbyturn.asking import photo_fault
from scanner.townbyturn.certainty import GAP_MEASURES, KINDS, fitted_odds
from scanner.townbyturn.evidence import Evidence
from scanner.townbyturn.identify import Identifier, Placing
from scanner.townbyturn.marks import link_chances, link_scores, settings_of_links, survey
from scanner.townbyturn.network import TIPS
from scanner.townbyturn.photos import score_source
from scanner.townbyturn.pose import Pose
from scanner.townbyturn.reading import first_look
from scanner.townbyturn.result import Reading
from scanner.townbyturn.rules import LINKS, Card, Cell, Landmark, Score, find_card, printed_deck
from scanner.townbyturn.rulings import Rulings
from scanner.townbyturn.verdict import verdict

LINK_VALUES = {
    "sheet_alone": "the weight of the sheet model's scores, on a link that it alone has read",
    "sheet_share": "their weight on a link that had a second look",
    "close_share": "the weight of the link model's scores there",
    "cancelled_bias": "log odds for a cancelled link, as real maps have more or fewer than training's",
    **{f"{tip}_bias": f"the same for a road, by `{tip}` in `scanner.townbyturn.network`" for tip in TIPS},
}
WORD_VALUES = {
    "trust": "the weight of the letter reader's log odds",
    "dim_trust": "the same where no letter can be made out",
    "false_word": "how often a mark is taken for writing",
    "presence_power": "the weight of the sheet model's odds that a cell has a word",
    "alone_power": "the weight of their odds that it has no picture",
    "peak_power": "the weight of how strongly a line of writing stood out",
    "unframed": "how much likelier it is no word, if no line of writing was found in the cell",
    "not_text": "the weight of the letter reader's own view that a strip is no writing",
    "misread_clear": "odds that a clear reading is wholly wrong about the word",
    "misread_unclear": "the same for an unclear one",
    "border": "cells by which a word's middle may be over a border, and still belong behind it",
    "unseen_picture": "odds that a word belongs to a cell in which no picture was seen",
    "unseen_word": "the same where no word was",
    "unlabelled": "odds that a bare picture in a landmark's cell is that landmark without its word",
    "decoration_power": "how much other wordless pictures speak against a landmark that is out of place",
}
CERTAINTY_VALUES = {
    **{f"{kind}_bias": "log odds for one kind of doubt in `scanner.townbyturn.certainty`" for kind in KINDS},
    "doubt_power": "the weight of the ink's own log odds there",
    "gap_bias": "log odds that stops which seem cut off are joined after all",
    "long_gap_bias": "the same for each road but one that this would take",
    **{f"gap_{name}_power": "the weight of one measure of those roads" for name in GAP_MEASURES},
}
_PULL = 0.5  # nats against a value that moves by one step, which steadies those that few sheets bear on
_OPEN = 0.1  # a chance that the score hangs on something hidden
_PLAIN, _PLAIN_ONE_IN = 0.02, 24  # nats under which a sheet's words are plain; one such is weighed for so many


class Sheet(NamedTuple):
    evidence: Evidence
    card: Card
    pose: Pose
    landmarks: Placing
    passes: tuple[bool, ...]
    links: tuple[Floats, ...]
    """The three arguments of `link_chances`, and the links' true states."""


def _descend(names: list[str], loss: Callable[[], float], steps: tuple[float, ...]) -> str:
    """One value at a time. Biases move by sums, and the rest by factors."""
    start, first = dict(FITTED), loss()
    moves, best = dict.fromkeys(names, 0.0), first

    def put(name: str, move: float) -> None:
        moves[name], FITTED[name] = move, start[name] + move if "bias" in name else start[name] * math.exp(move)

    for step in steps:
        for name in names:
            for way in (step, -step):
                before = moves[name]
                while True:
                    put(name, (last := moves[name]) + way * (0.3 if "trust" in name or "power" in name else 1))
                    if (tried := loss() + _PULL * sum(move**2 for move in moves.values())) >= best:
                        put(name, last)
                        break
                    best = tried
                if moves[name] != before:
                    break
    return f"{first:.1f} nats before, {loss():.1f} after"


def _link_loss(sheets: list[Sheet]) -> Callable[[], float]:
    first, second, settings, truths = map(np.concatenate, zip(*(sheet.links for sheet in sheets), strict=True))
    shown = first[:, 3] < 0
    first, second, settings, truths = first[shown], second[shown], settings[shown], truths[shown, None]
    return lambda: -float(np.log(np.take_along_axis(link_chances(first, second, settings), truths, 1) + 1e-6).sum())


def _word_surprise(sheet: Sheet) -> float:
    (found,) = Identifier(sheet.evidence, printed_deck()).hypotheses(sheet.card, [sheet.pose])
    return -math.log(found.placings.get(sheet.landmarks, 0) + 1e-4)


def _word_loss(sheets: list[Sheet]) -> Callable[[], float]:
    surprises = list(map(_word_surprise, sheets))
    hard = [sheet for sheet, surprise in zip(sheets, surprises, strict=True) if surprise > _PLAIN]
    plain = [sheet for sheet, surprise in zip(sheets, surprises, strict=True) if surprise <= _PLAIN][::_PLAIN_ONE_IN]
    return lambda: sum(map(_word_surprise, hard)) + _PLAIN_ONE_IN * sum(map(_word_surprise, plain))


def _certainty_loss(sheets: list[Sheet]) -> Callable[[], float]:
    """Sheets whose score hangs on something hidden, or whose photo is refused, are asked about in any case."""
    rows = []
    for sheet in sheets:
        marks = sheet.evidence.marks._replace(links=link_chances(*sheet.links[:3]))
        judged = verdict(replace(sheet.evidence, marks=marks), Rulings(card=sheet.card))
        risks, score = judged.risks, judged.score
        if risks and score and sum(risks.weights["open"].values()) < _OPEN and not photo_fault(sheet.evidence):
            rows.append((risks.measures, risks.unweighed, score.passes != sheet.passes))
    measures, unweighed, is_wrong = map(np.array, zip(*rows, strict=True))

    def loss() -> float:
        odds = fitted_odds(measures).sum(0) + unweighed + 1e-5
        return float(np.log1p(odds).sum() - np.log(odds[is_wrong]).sum())

    return loss


def is_found(grid: Grid, corners: Points) -> bool:
    """`corners` run from the map's A1, and a grid's from the photo's top left."""
    return bool(np.linalg.norm(grid.corners[:, None] - corners, axis=2).min(0).max() < 0.5 * grid.cell_pixels)


def _sheet(answer: Record, reading: Reading) -> Sheet:
    flat, pose = first_look(reading.photo, reading.evidence.grid), reading.verdict.pose
    scores = link_scores(flat, seen := survey(flat))
    states = {name: state for state, field in ((1, "roads"), (2, "cancelled")) for name in answer[field]}
    truths = {pose.seen_link(link): states.get(str(link), 0) for link in LINKS}
    return Sheet(
        reading.evidence,
        find_card(answer["card_text"], printed_deck()),
        pose,
        frozenset(Landmark(mark["word"], Cell.parse(mark["cell"])) for mark in answer["landmarks"]),
        tuple(answer["checks"][name] for name in Score._fields),
        (*scores, settings_of_links(seen, *scores), np.array([truths[link] for link in LINKS])),
    )


def read_sheets(answers: list[Record]) -> list[Sheet]:
    """For the answers of one photo. Only maps whose grid and card were found are of use."""
    readings = [result.reading for result in score_source(answers[0]["file"], None, printed_deck()) if result.reading]
    return [
        _sheet(answer, reading)
        for answer, reading in product(answers, readings)
        if is_found(reading.grid, np.array(answer["corners"])) and str(reading.verdict.card) == answer["card_text"]
    ]


PARTS = {
    "links": (LINK_VALUES, _link_loss, (0.4, 0.2, 0.2, 0.1, 0.1, 0.05, 0.05, 0.02)),
    "words": (WORD_VALUES, _word_loss, (0.6, 0.3)),
    "certainty": (CERTAINTY_VALUES, _certainty_loss, (0.4, 0.2, 0.1, 0.05) * 4),
}
"""Each rests on those before it."""


def fit_values(sheets: list[Sheet], parts: Collection[str]) -> Iterator[str]:
    for part, (values, loss, steps) in PARTS.items():
        if part in parts:
            yield f"{part}: {_descend(list(values), loss(sheets), steps)}"
    saved = {name: float(f"{FITTED[name]:.3g}") for values, *_ in PARTS.values() for name in values}
    (MODELS / "calibration.json").write_text(json.dumps(saved, indent=1) + "\n", "utf-8")


def calibrate(answer_files: list[Path], parts: Collection[str] = PARTS) -> Iterator[str]:
    photos = defaultdict(list)
    for answer in chain.from_iterable(read_answers(file, printed_deck()) for file in answer_files):
        photos[answer["file"]].append(answer)
    with all_cores() as pool:
        sheets = list(chain.from_iterable(pool.map(read_sheets, photos.values(), chunksize=20)))
    yield from fit_values(sheets, parts)
