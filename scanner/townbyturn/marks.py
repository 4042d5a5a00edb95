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
from scanner.ink.models import FITTED, SYMMETRIES, run_model, run_turned, sigmoid, softmax
from scanner.ink.strips import TextBox
from scanner.townbyturn.rules import CELLS, LINKS

SCALE, MARGIN = 128, 0.5  # of the flat sheet: pixels a cell, and cells around the grid
MAP_SCALE = 8  # places a cell in the model's maps
INK_KINDS = ("road", "cancel", "picture", "cross", "text")
_CLEAR_LINK, _CLEAR_CELL = 0.01, 0.03  # the doubts below which they get no second look
_HIDDEN_FROM = -3.0  # a score; a covered link must not pass for blank, and open ones reach it on 1 sheet in 1,500
_FAINTEST_TEXT, _MOST_TEXTS = 0.2, 40  # true writing peaks at about 0.8

# The model's lattice has a place every half cell.
LINK_YS, LINK_XS = np.array([np.add(*link)[::-1] + 1 for link in LINKS]).T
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


def link_crop(half_sheet: Pixels, link: int) -> Pixels:
    """From a flat sheet at half size: the two cells of one of `LINKS`, side by side, with an eighth above and below."""
    x, y = (LINK_XS[link] + 1) * SCALE // 4, (LINK_YS[link] + 1) * SCALE // 4
    if LINK_XS[link] % 2:
        half_sheet, x, y = half_sheet.T, y, x
    return np.ascontiguousarray(half_sheet[y - 40 : y + 40, x - 64 : x + 64])


def _on_line(box: TextBox, x: float, y: float) -> bool:
    cos, sin = math.cos(box.angle), math.sin(box.angle)
    return abs(x * cos + y * sin) < 0.45 * box.length and abs(y * cos - x * sin) < 0.5 * box.height


def _texts(maps: Floats, margin: float) -> list[tuple[TextBox, float]]:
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
        if not any(_on_line(box, x - box.x, y - box.y) for box, _ in found):
            box = TextBox(x, y, 0.5 * math.exp(length), 0.2 * math.exp(height), math.atan2(sin, cos) / 2)
            found.append((box, float(heat[row, column])))
    return found


def _halved(sheet: FlatSheet) -> Pixels:
    return shrunk(sheet.pixels, len(sheet.pixels) // 2)


def survey(sheet: FlatSheet) -> Survey:
    (lattice,), (maps,) = run_model("sheet", sheet_input(_halved(sheet))[None])
    return Survey(lattice, _texts(maps, sheet.margin), sigmoid(maps[7:]))


def _link_doubts(scores: Floats) -> Floats:
    return 1 - softmax(scores[:, :3]).max(1) + sigmoid(scores[:, 3])


def link_scores(sheet: FlatSheet, seen: Survey) -> tuple[Floats, Floats]:
    """24×4 each (blank, road, cancelled; hidden): the sheet model's, and the link model's or NaN if not asked."""
    first, half = seen.lattice[:4, LINK_YS, LINK_XS].T.astype(float), _halved(sheet)
    second = np.full_like(first, np.nan)
    if len(asked := np.flatnonzero(_link_doubts(first) > _CLEAR_LINK)):
        crops = np.stack([sheet_input(link_crop(half, link)) for link in asked.tolist()])
        (second[asked],) = run_model("links", crops)
        if (still := _link_doubts(first[asked] + second[asked]) > _CLEAR_LINK).any():
            views = [run_model("links", np.flip(crops[still], axes))[0] for axes in (2, 3, (2, 3))]
            second[asked[still]] = np.mean([second[asked[still]], *views], axis=0)
    return first, second


def link_chances(first: Floats, second: Floats) -> Floats:
    """N×3, from `link_scores`."""
    both = FITTED["sheet_share"] * first + FITTED["link_share"] * second
    scores = np.where(np.isnan(second), FITTED["sheet_alone"] * first, both)
    return softmax(scores[:, :3] + (0, FITTED["road_bias"], FITTED["cancelled_bias"]))


def read_marks(sheet: FlatSheet, seen: Survey) -> Marks:
    first, second = link_scores(sheet, seen)
    hidden = sigmoid(2 * (np.nanmean([first[:, 3], second[:, 3]], axis=0) - _HIDDEN_FROM))
    return Marks(link_chances(first, second), hidden, *sigmoid(seen.lattice[3:, _CELL_YS, _CELL_XS].astype(float)))


def with_cells_read_closely(sheet: FlatSheet, seen: Survey, marks: Marks) -> Marks:
    if (marks.word * np.maximum.reduce([1 - marks.word, 1 - marks.picture, marks.struck])).max() < _CLEAR_CELL:
        return marks
    ink = sheet_input(_halved(sheet))
    lattices = [seen.lattice, *(run_turned("sheet", ink, *symmetry) for symmetry in SYMMETRIES[1::2][1:])]
    return Marks(*marks[:2], *sigmoid(np.mean(lattices, axis=0, dtype=float)[3:, _CELL_YS, _CELL_XS]))
