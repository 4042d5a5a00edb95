"""Strips of a map that hold no writing, so that the letter reader learns to tell a word from a picture."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from calibration.generator.drawing import Mark, Role
from calibration.generator.flat import render_flat
from calibration.generator.library import Library
from calibration.generator.plan import training_plan
from calibration.generator.strokes import Rng, bounds, chance, pick
from calibration.generator.town import draw_town
from calibration.training.examples import BUSY, DRAWN_SCALE, Examples, add_strip
from scanner.ink.alphabet import NOT_TEXT
from scanner.ink.strips import TextBox

_BOXES = {Role.PICTURE: 2, Role.CANCEL: 0.8, Role.CROSS: 0.5, Role.ROAD: 0.15, Role.OTHER: 0.15}  # a mark, on average
_ANYWHERE = 1.5  # boxes a sheet, for bare paper, its ruling and what shows through it


def _box(rng: Rng, x: float, y: float) -> TextBox:
    """Of a word's size. Most lie along the grid, as words do."""
    angle = int(rng.integers(4)) * np.pi / 2 + rng.normal(0, pick(rng, (0.08, 0.08, 0.5)))
    return TextBox(x, y, rng.uniform(0.22, 0.75), rng.uniform(0.1, 0.3), angle)


def _boxes(rng: Rng, marks: list[Mark]) -> Iterator[TextBox]:
    for mark in marks:
        for _ in range(rng.poisson(_BOXES.get(mark.role, 0))):
            middle = np.mean(bounds(mark.strokes), axis=0)
            yield _box(rng, *(middle if chance(rng, 0.4) else pick(rng, mark.strokes).mean(0)))
    for _ in range(rng.poisson(_ANYWHERE)):
        yield _box(rng, *rng.uniform(0, 4, 2))


def clutter_examples(rng: Rng, library: Library, count: int) -> Examples:
    examples: Examples = defaultdict(list)
    for _ in range(count):
        drawing = draw_town(rng, library, training_plan(rng, library), BUSY)
        flat = render_flat(rng, library, drawing, DRAWN_SCALE, np.zeros(2))
        written = [point for _, text in drawing.texts for point in (text[:2], *text.window((0.55, 0)).tolist()[:2])]
        for box in _boxes(rng, drawing.marks):
            roomy = box._replace(length=1.2 * box.length, height=1.2 * box.height)
            if max(abs(box.x - 2), abs(box.y - 2)) < 2 and not any(roomy.holds(*point) for point in written):
                add_strip(examples, flat.grey, flat.mapping, box, NOT_TEXT)
    return examples
