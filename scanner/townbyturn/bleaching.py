"""Notice a photo so bright that pale ink has turned as white as the paper. No model can see what is gone."""

import numpy as np

from scanner.arrays import Floats, Pixels
from scanner.ink.flatten import FlatSheet
from scanner.townbyturn.marks import LINK_PLACES, Marks
from scanner.townbyturn.rules import CELLS, Cell
from scanner.townbyturn.rules.cells import SIZE
from scanner.townbyturn.views import close_crop, halved

_WHITE, _LEAST_WHITE = 254, 0.12  # a grey level, and the share of the map that reaches it
_GLARING, _SHADED = 0.5, 0.1  # shares of a cell that reach it
_PALE = 235  # a road this light is about to vanish
_INKED = 0.15  # of its length, at least, even if it is dotted
_ACROSS, _ALONG = slice(19, 61), np.r_[50:58, 70:78]  # of a link's crop: where a road runs, clear of the grid's line


def _road_level(crop: Pixels) -> float:
    return float(np.quantile(crop[_ACROSS, _ALONG].min(0), _INKED))


def _white_shares(sheet: FlatSheet) -> Floats:
    """For each cell, by row and column."""
    rim = round(sheet.margin * sheet.scale)
    white = sheet.pixels[rim:-rim:4, rim:-rim:4] >= _WHITE
    return white.reshape(SIZE, -1, SIZE, len(white) // SIZE).mean((1, 3))


def glaring_cells(sheet: FlatSheet) -> frozenset[Cell]:
    """Those that are burnt white while others are not. A scan is white all over."""
    shares = _white_shares(sheet)
    return frozenset(cell for cell in CELLS if shares[cell.row, cell.column] > _GLARING and shares.min() < _SHADED)


def is_bleached(sheet: FlatSheet, marks: Marks) -> bool:
    """White paper alone is no fault, as most scans have it. A road that has all but gone shows that others may have."""
    if _white_shares(sheet).mean() < _LEAST_WHITE:
        return False
    half, roads = halved(sheet), LINK_PLACES[marks.links[:, 1] > 0.5]
    return any(_road_level(close_crop(half, y, x)) > _PALE for y, x in roads.tolist())
