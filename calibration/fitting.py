"""Fit `scanner/models/calibration.json` to held-out sheets, by the likelihood of their answers."""

import json
import math
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from calibration.evaluation import evaluate
from scanner.arrays import Points
from scanner.ink.flatten import flatten
from scanner.ink.grid import Grid
from scanner.ink.models import FITTED
from scanner.package import MODELS
from scanner.townbyturn.identify import Identifier
from scanner.townbyturn.marks import MARGIN, SCALE, link_chances, link_scores, roles_of_links, survey
from scanner.townbyturn.network import ROLES
from scanner.townbyturn.result import Reading
from scanner.townbyturn.rules import LINKS, Cell, Landmark, find_card, printed_deck

LINK_VALUES = {
    "sheet_alone": "the weight of the sheet model's scores, on a link that it alone has read",
    "sheet_share": "their weight on a link that had a second look",
    "close_share": "the weight of the link model's scores there",
    "cancelled_bias": "log odds for a cancelled link, as real maps have more or fewer than training's",
    **{f"{role}_bias": f"the same for a {role} road: see `scanner.townbyturn.network`" for role in ROLES},
}
WORD_VALUES = {
    "trust": "the weight of the letter reader's log odds",
    "dim_trust": "the same where no letter can be made out",
    "false_word": "how often a mark is taken for writing",
    "presence_power": "the weight of the sheet model's odds that a cell has a word",
    "peak_power": "the weight of how strongly a line of writing stood out",
    "unframed": "how much likelier it is no word, if no line of writing was found in the cell",
    "not_text": "the weight of the letter reader's own view that a strip is no writing",
    "misread_clear": "odds that a clear reading is wholly wrong about the word",
    "misread_unclear": "the same for an unclear one",
    "unlabelled": "odds that a bare picture in a landmark's cell is that landmark without its word",
    "copied": "odds that a landmark was drawn again in one given cell",
}
_PULL = 0.5  # nats against a value that moves by one step, which steadies those that few sheets bear on
_PLAIN_ONE_IN = 8  # of the sheets whose words are plain, weighed for them all

Sheet: TypeAlias = tuple[dict[str, Any], Reading]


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
    scores, roles, truths = [], list[str](), []
    for answer, reading in sheets:
        flat = flatten(reading.photo.copy(), reading.evidence.grid, SCALE, MARGIN)
        scores.append(link_scores(flat, surveyed := survey(flat)))
        roles += roles_of_links(surveyed, *scores[-1])
        states = {name: state for state, field in ((1, "roads"), (2, "cancelled")) for name in answer[field]}
        seen = {reading.verdict.pose.seen_link(link): states.get(str(link), 0) for link in LINKS}
        truths += [seen[link] for link in LINKS]
    first, second = np.concatenate(scores, axis=1)
    shown = first[:, 3] < 0
    return lambda: (
        -float(np.log(link_chances(first, second, roles)[np.arange(len(truths)), truths] + 1e-6)[shown].sum())
    )


def _word_surprise(sheet: Sheet) -> float:
    (answer, reading), deck = sheet, printed_deck()
    card = find_card(answer["card"], deck)
    (found,) = Identifier(reading.evidence, deck).hypotheses(card, [reading.verdict.pose])
    truth = frozenset(Landmark(mark["word"], Cell.parse(mark["cell"])) for mark in answer["landmarks"])
    return -math.log(found.placings.get(truth, 0) + 1e-4)


def _word_loss(sheets: list[Sheet]) -> Callable[[], float]:
    surprises = list(map(_word_surprise, sheets))
    hard = [sheet for sheet, surprise in zip(sheets, surprises, strict=True) if surprise > 0.01]
    plain = [sheet for sheet, surprise in zip(sheets, surprises, strict=True) if surprise <= 0.01][::_PLAIN_ONE_IN]
    return lambda: sum(map(_word_surprise, hard)) + _PLAIN_ONE_IN * sum(map(_word_surprise, plain))


def is_found(grid: Grid, corners: Points) -> bool:
    """`corners` run from the map's A1, and a grid's from the photo's top left."""
    return bool(np.linalg.norm(grid.corners[:, None] - corners, axis=2).min(0).max() < 0.5 * grid.cell_pixels)


def fit_values(sheets: list[Sheet]) -> Iterator[str]:
    """Only sheets whose grid and card were found are of use."""
    sheets = [
        (answer, reading)
        for answer, reading in sheets
        if is_found(reading.grid, np.array(answer["corners"]))
        and reading.verdict.card == find_card(answer["card"], printed_deck())
    ]
    yield f"links: {_descend(list(LINK_VALUES), _link_loss(sheets), (0.4, 0.2, 0.1, 0.05, 0.05, 0.02))}"
    yield f"words: {_descend(list(WORD_VALUES), _word_loss(sheets), (0.8, 0.4))}"
    values = {name: float(f"{FITTED[name]:.3g}") for name in LINK_VALUES | WORD_VALUES}
    (MODELS / "calibration.json").write_text(json.dumps(values, indent=1) + "\n", "utf-8")


def calibrate(answers: Path) -> Iterator[str]:
    pairs = zip(*evaluate(answers), strict=True)
    return fit_values(
        [(one.answer, result.reading) for one, result in pairs if one.answer and result and result.reading]
    )
