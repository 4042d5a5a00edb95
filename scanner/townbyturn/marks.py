"""Run the sheet model over a flattened map: links, marks in cells, and where the writing is.

The card is left out on purpose: knowing the winning route would invent roads.
"""

import math
from typing import NamedTuple

import cv2
import numpy as np

from scanner.arrays import Floats, Pixels
from scanner.ink.contrast import ink_and_shade
from scanner.ink.flatten import FlatSheet, shrunk
from scanner.ink.models import SYMMETRIES, run_model, run_turned, sigmoid, softmax
from scanner.ink.strips import TextBox
from scanner.townbyturn.rules import CELLS, LINKS

SCALE, MARGIN = 128, 0.5  # of the flat sheet: pixels a cell, and cells around the grid
MAP_SCALE = 8  # places a cell in the model's maps
INK_KINDS = ("road", "cancel", "picture", "cross", "text")
_LINK_SHARPNESS = 1.0
_FAINTEST_TEXT, _MOST_TEXTS = 0.2, 40  # true writing peaks at about 0.8

# The model's lattice has a place every half cell.
_LINK_YS, _LINK_XS = np.array([np.add(*link)[::-1] + 1 for link in LINKS]).T
_CELL_YS, _CELL_XS = 2 * np.array(CELLS).T[::-1] + 1


class Marks(NamedTuple):
    """Chances, in the order of `LINKS` and `CELLS`, with the sheet lying as it does in the photo."""

    links: Floats  # 24×3: blank, road, cancelled
    link_hidden: Floats
    cell_hidden: Floats
    picture: Floats
    cross: Floats
    struck: Floats
    word: Floats


class Survey(NamedTuple):
    lattice: Floats  # 8×9×9 scores
    texts: list[tuple[TextBox, float]]
    inks: Floats  # one map of chances for each of `INK_KINDS`


def sheet_input(grey: Pixels) -> Floats:
    return ink_and_shade(grey, 17)


def _texts(maps: Floats, margin: float) -> list[tuple[TextBox, float]]:
    """Each place near a line of writing predicts its box; the places around a peak vote."""
    heat = sigmoid(maps[0])
    peaks = np.argwhere((heat > _FAINTEST_TEXT) & (heat >= cv2.dilate(heat, np.ones((3, 3), np.uint8))))
    at = (np.arange(len(heat)) + 0.5) / MAP_SCALE - margin
    boxes = maps[1:7].copy()
    boxes[0], boxes[1] = boxes[0] / 4 + at, boxes[1] / 4 + at[:, None]
    found: list[tuple[TextBox, float]] = []
    for row, column in sorted(peaks.tolist(), key=lambda peak: -heat[*peak])[:_MOST_TEXTS]:
        near = slice(max(row - 1, 0), row + 2), slice(max(column - 1, 0), column + 2)
        votes = heat[near] ** 2
        x, y, length, height, cos, sin = ((boxes[:, *near] * votes).sum((1, 2)) / votes.sum()).tolist()
        if not any(
            (np.abs(box.axes() @ (x - box.x, y - box.y)) < (0.45 * box.length, 0.5 * box.height)).all()
            for box, _ in found
        ):
            box = TextBox(x, y, 0.5 * math.exp(length), 0.2 * math.exp(height), math.atan2(sin, cos) / 2)
            found.append((box, float(heat[row, column])))
    return found


def _input(sheet: FlatSheet) -> Floats:
    return sheet_input(shrunk(sheet.pixels, len(sheet.pixels) // 2))


def survey(sheet: FlatSheet) -> Survey:
    (lattice,), (maps,) = run_model("sheet", _input(sheet)[None])
    return Survey(lattice, _texts(maps, sheet.margin), sigmoid(maps[7:]))


def survey_closely(sheet: FlatSheet, first: Survey) -> Survey:
    """Average the lattice over the sheet's turns and mirror images."""
    ink = _input(sheet)
    lattices = [first.lattice, *(run_turned("sheet", ink, *symmetry) for symmetry in SYMMETRIES[1:6])]
    return first._replace(lattice=np.mean(lattices, axis=0))


def marks_of(lattice: Floats) -> Marks:
    links, cells = lattice[:, _LINK_YS, _LINK_XS].astype(float), lattice[3:, _CELL_YS, _CELL_XS].astype(float)
    return Marks(softmax(_LINK_SHARPNESS * links[:3].T), sigmoid(links[3]), *sigmoid(cells))
