"""Sheets that anybody could read at a glance, for samples and tests: draw again until nothing awkward turns up."""

from dataclasses import replace

import numpy as np

from calibration.generator.drawing import Drawing, Role
from calibration.generator.ink import absorption
from calibration.generator.library import Library
from calibration.generator.photo import Photo, photograph
from calibration.generator.plan import Plan, PlannedLandmark
from calibration.generator.strokes import Rng
from calibration.generator.town import draw_town
from scanner.arrays import Pixels
from scanner.townbyturn.rules import Card, TownMap

_PLAIN_HABITS = {
    *("biro", "felt-tip", "printed-grid", "ruled-grid", "freehand-grid", "word-above", "centre-dots"),
    *("plain-roads", "cancelled-by-cross", "cancelled-by-crosses"),
}
_FAIR_CONDITIONS = {"plain-paper", "lined-paper"}


def plan_of(card: Card, town: TownMap) -> Plan:
    landmarks = [PlannedLandmark(*landmark) for landmark in town.landmarks]
    return Plan(set(town.roads), landmarks, card.visit, card.closed, set(town.cancelled))


def is_bold(drawing: Drawing) -> bool:
    return min(mark.pen.darkness for mark in drawing.marks if mark.role is not Role.OTHER) > 0.5


def clear_town(rng: Rng, library: Library, plan: Plan) -> Drawing:
    while not ((drawing := draw_town(rng, library, plan)).tags <= _PLAIN_HABITS and is_bold(drawing)):
        pass
    return drawing


def clear_photo(rng: Rng, library: Library, drawing: Drawing, longest: int, fill: float = 0.72) -> Photo:
    """Upright, bright and sharp, in colour."""
    while True:
        copy = replace(drawing, tags=set(drawing.tags), most_blur=0.004)
        photo = photograph(rng, library, [copy], (longest, longest * 3 // 4), fill, colour=True, obstacles=0)
        across, down = photo.crossings[0][0, -1] - photo.crossings[0][0, 0]
        if copy.tags - drawing.tags <= _FAIR_CONDITIONS and across > 5 * abs(down) and np.median(photo.pixels) > 160:
            return photo


def scanned(rng: Rng, drawing: Drawing, scale: int = 160) -> Pixels:
    """Flat on white paper, with a cell of margin. `scale` is pixels a cell."""
    shape = ((drawing.rows + 2) * scale, (drawing.columns + 2) * scale)
    ink = absorption(rng, drawing.marks, lambda points: (points + 1) * scale, shape, colour=False)
    return (240 * (1 - ink[..., 0])).clip(0).astype(np.uint8)
