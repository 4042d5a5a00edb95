"""What the axis labels, the VISIT note, the X and the way that words face say about the card and the way up."""

import numpy as np

from scanner.arrays import Floats
from scanner.ink.models import FITTED
from scanner.ink.writing import way_fits
from scanner.townbyturn.evidence import Evidence
from scanner.townbyturn.labels import Labels
from scanner.townbyturn.pose import Pose
from scanner.townbyturn.rules import CELLS
from scanner.townbyturn.rules.cells import COLUMNS, SIZE

_AXES = tuple(COLUMNS.lower() + "1234")
_VISITS = tuple(f"{word} {cell}".lower() for word in ("visit", "v") for cell in CELLS)
_LABEL_REACH, _LABEL_DISTANCE = 0.33, 0.3  # cells: around a label's expected place; from there to the grid
_ALL_UPRIGHT, _HAS_CROSS = 0.6, 0.88  # shares of maps


def _down(pose: Pose) -> Floats:
    return np.subtract(pose.place(0, 1), pose.place(0, 0))


def facing_odds(labels: Labels, pose: Pose) -> float:
    """Either the words are all upright, or they face the players' seats."""
    is_word = (labels.no_word < 0.1 * labels.any_word) & labels.downs.any(1)
    upright = labels.downs[is_word] @ _down(pose) > 0.7
    return float(_ALL_UPRIGHT * np.where(upright, 3.6, 0.13)[:4].prod() + 1 - _ALL_UPRIGHT)


def cross_odds(evidence: Evidence) -> Floats:
    """For each cell of the grid as photographed: the odds of the X's place if that cell is the CLOSED one."""
    return _HAS_CROSS * len(CELLS) * evidence.marks.cross + 1 - _HAS_CROSS


class Margin:
    """The writing around a grid, read one way round (plain or mirrored)."""

    def __init__(self, evidence: Evidence, mirrored: bool) -> None:
        readings = [w.mirrored if mirrored and w.mirrored is not None else w.frames for w in evidence.margin]
        self.boxes = [writing.box for writing in evidence.margin]
        fits = [np.exp(FITTED["trust"] * by_way).max(0) for by_way in way_fits(readings, _AXES + _VISITS)]
        self.axis_fits, visits = np.split(np.reshape(fits, (-1, len(_AXES + _VISITS))), [len(_AXES)], axis=1)
        noted = visits.sum(0).reshape(-1, len(CELLS)).sum(0) + 10  # so that a poor match to every cell says nothing
        self.visit_odds = 0.1 + 0.9 * noted / noted.mean()
        """For each of the map's cells, the odds of the note if that cell is the VISIT."""

    def axis_odds(self, pose: Pose) -> float:
        """Labels may stand on either side of the grid, but run in order from A and from 1."""
        odds = 1.0
        for box, fits in zip(self.boxes, self.axis_fits, strict=True):
            for index, fit in enumerate(fits):
                for away in (-_LABEL_DISTANCE, SIZE + _LABEL_DISTANCE):
                    x, y = pose.place(*(index % SIZE + 0.5, away)[:: 1 if index < SIZE else -1])
                    if max(abs(x - box.x), abs(y - box.y)) < _LABEL_REACH and box.length < 0.5:
                        odds *= 0.3 + 0.7 * min(fit, 10)
        return odds
