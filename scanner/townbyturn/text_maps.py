"""The maps in which the sheet model and the cell model say where the writing is.

Their layers are a score for the middle of a line, the way to it in x and y, its log length and height, and the cosine
and sine of twice its angle. Further layers, for the kinds of ink, have no direction.
"""

import math

import cv2
import numpy as np

from scanner.arrays import Floats
from scanner.ink.models import sigmoid
from scanner.ink.strips import TextBox

MAP_SCALE = 8  # places a cell
_FAINTEST_TEXT, _MOST_TEXTS = 0.2, 40  # true writing peaks at about 0.8


def mirrored_maps(maps: Floats) -> Floats:
    """Left for right."""
    maps = maps[..., ::-1].copy()
    maps[[1, 6]] *= -1
    return maps


def transposed_maps(maps: Floats) -> Floats:
    maps = maps[[0, 2, 1, *range(3, len(maps))]].swapaxes(1, 2)
    maps[5] *= -1
    return maps


def find_texts(maps: Floats, margin: float) -> list[tuple[TextBox, float]]:
    """Each place near a line of writing predicts its box; the places around a peak vote."""
    heat = sigmoid(maps[0])
    peaks = np.argwhere((heat > _FAINTEST_TEXT) & (heat >= cv2.dilate(heat, np.ones((3, 3), np.uint8))))
    at = (np.arange(len(heat)) + 0.5) / MAP_SCALE - margin
    boxes = maps[1:7].copy()
    boxes[0], boxes[1] = boxes[0] / 4 + at, boxes[1] / 4 + at[:, None]
    votes = cv2.blur(np.dstack([*(boxes * heat**2), heat**2]), (3, 3), borderType=cv2.BORDER_CONSTANT)
    found: list[tuple[TextBox, float]] = []
    for row, column in sorted(peaks.tolist(), key=lambda peak: -heat[*peak])[:_MOST_TEXTS]:
        x, y, length, height, cos, sin, _ = (votes[row, column] / votes[row, column, -1]).tolist()
        if not any(box.holds(x, y) for box, _ in found):
            box = TextBox(x, y, 0.5 * math.exp(length), 0.2 * math.exp(height), math.atan2(sin, cos) / 2)
            found.append((box, float(heat[row, column])))
    return found
