"""The links and cells of fresh maps that trouble the shipped models, cut out for the link model and the cell model.

How much a place counts in training hangs on the models' doubt alone, never on the answer, so the odds that are learnt
stay honest. A place that they read rightly is shown less often than it counts, and weighs more to make up for that.
"""

from collections import defaultdict

import numpy as np

from calibration.generator.flat import render_flat
from calibration.generator.library import Library
from calibration.generator.plan import CROWDED, training_plan
from calibration.generator.strokes import Rng
from calibration.generator.town import draw_town
from calibration.training.examples import Examples, ink_truth, lattice_truth, text_truth, visible_texts
from scanner.arrays import Floats
from scanner.ink.flatten import FlatSheet
from scanner.ink.models import sigmoid, softmax
from scanner.townbyturn.marks import CELL_PLACES, LINK_PLACES, MARGIN, SCALE, survey
from scanner.townbyturn.text_maps import transposed_maps
from scanner.townbyturn.views import View, close_crop, run_view

_PLACES = {"link": LINK_PLACES, "cell": CELL_PLACES}
_BUSY = 4  # see `Drawing.busy`
_CLEAR, _PLAINLY_HARD = 0.01, 0.06  # doubts
_FIRST_RATE, _LEAST_RATE = 0.06, 0.003  # of showing a place that only the sheet model doubts, and any; a hard one has 1
_MOST_WEIGHT = 6  # so that the rare errors of which the models are sure count for more
_KEPT = 2  # times its rate is the chance that a place is stored
_FIRST_SHARE = 0.3  # of the sheet model's scores, beside the closer model's


def _doubts(name: str, scores: Floats) -> Floats:
    """For rows of the models' eight scores. Most pictures have a word, so a doubt of that counts threefold."""
    hidden, picture, _, struck, word = sigmoid(-np.abs(scores[:, 3:])).T
    if name == "link":
        return 1 - softmax(scores[:, :3]).max(1) + hidden
    return hidden + 3 * word + sigmoid(scores[:, 7]) * (picture + struck)


def _misread(name: str, scores: Floats, truth: Floats) -> Floats:
    if name == "link":
        return scores[:, :3].argmax(1) != truth[:, :3].argmax(1)
    return ((scores[:, 3:] > 0) != truth[:, 3:]).any(1)


def _rates(name: str, sheet: FlatSheet, first: Floats, truth: Floats) -> tuple[Floats, Floats]:
    """For each place: how often it is to be shown, and its weight then."""
    scores, doubts = first.copy(), _doubts(name, first)
    if (asked := doubts > _CLEAR).any():
        scores[asked] = _FIRST_SHARE * first[asked] + run_view(name, sheet, _PLACES[name][asked], View())[0]
    hardness = np.minimum(np.array([doubts, _doubts(name, scores)]) / _PLAINLY_HARD, 1)
    rates = np.minimum([_FIRST_RATE, 1] @ hardness + _LEAST_RATE, 1)
    counts = np.minimum(_MOST_WEIGHT * rates, 1)
    rates = np.where(_misread(name, scores, truth), counts, rates)
    return rates, counts / rates


def close_examples(rng: Rng, library: Library, count: int) -> Examples:
    examples: Examples = defaultdict(list)
    still = np.zeros(2)
    for _ in range(count):
        plan = training_plan(rng, library, CROWDED)
        drawing = draw_town(rng, library, plan, _BUSY)
        flat = render_flat(rng, library, drawing, still)
        sheet = FlatSheet(flat.grey, SCALE, MARGIN)
        first, lattice = survey(sheet).lattice, lattice_truth(plan, drawing, flat.photo)
        boxes = [box for _, box in visible_texts(drawing, flat)]
        maps = np.r_[text_truth(boxes, still), ink_truth(drawing, flat) / np.float16(255)]
        for name, places in _PLACES.items():
            rates, weights = _rates(name, sheet, first[:, *places.T].T, lattice[:, *places.T].T)
            stored = np.minimum(_KEPT * rates, 1)
            for index in np.flatnonzero(rng.random(len(places)) < stored):
                y, x = places[index]
                around = close_crop(maps, y, x)  # perhaps transposed, but not yet the directions in it
                examples[name].append(close_crop(sheet.pixels, y, x).copy())
                examples[f"{name}_maps"].append(around.copy() if y % 2 else transposed_maps(around.swapaxes(1, 2)))
                examples[f"{name}_truth"].append(np.r_[lattice[:, y, x], weights[index]])
                examples[f"{name}_rate"].append(rates[index] / stored[index])
    return examples
