"""What the link model and the cell model are shown: crops of the flat sheet, flipped and moved a little.

One view is noisy, as the models' strides cut the ink differently at every shift. Their mean is much steadier.
"""

from typing import NamedTuple

import numpy as np

from scanner.arrays import Floats, Pixels
from scanner.ink.contrast import bare_paper, fine_ink, ink_and_shade, true_ink
from scanner.ink.flatten import FlatSheet, shrunk
from scanner.ink.models import run_model


class View(NamedTuple):
    across: int = 1  # -1 flips it
    down: int = 1
    shift: tuple[int, int] = (0, 0)  # pixels
    transposed: bool = False  # before the flips; only a cell has this choice


_FLIPS = ((1, 1), (-1, -1), (-1, 1), (1, -1))
_SHIFTS = ((0, 0), (5, 2), (-2, 5), (-5, -5), (2, -6), (-7, 0), (6, 7), (1, -3))
VIEWS = tuple(View(*_FLIPS[at % 4], shift) for at, shift in enumerate(_SHIFTS))
WIDEST_STROKE = 17  # pixels of the halved sheet


def halved(sheet: FlatSheet) -> Pixels:
    """The sheet model sees 64 pixels a cell, and the others twice that."""
    return shrunk(sheet.pixels, len(sheet.pixels) // 2)


def sheet_input(grey: Pixels) -> Floats:
    paper = bare_paper(grey, WIDEST_STROKE)
    return np.concatenate([ink_and_shade(grey, paper), true_ink(grey, paper)[None]])


def close_input(crop: Pixels) -> Floats:
    """Six layers of half the crop's size: its ink and shade, and the detail that halving loses."""
    paper = bare_paper(half := shrunk(crop, max(crop.shape) // 2), WIDEST_STROKE)
    return np.concatenate([ink_and_shade(half, paper), fine_ink(crop, paper)])


def close_crop(sheet: Pixels, y: int, x: int, transposed: bool = False) -> Pixels:
    """Part of a flat sheet, or of maps of one: 1¼ cells square around a cell, or 2×1¼ around a link.

    A link's two cells lie side by side, so the crop of one that runs down the sheet is always transposed.
    """
    if transposed or y % 2 == 0:
        sheet, y, x = sheet.swapaxes(-1, -2), x, y
    eighth, middle, reach = sheet.shape[-1] // 40, 4 * x + 4, 5 if x % 2 else 8
    return sheet[
        ..., (4 * y - 1) * eighth : (4 * y + 9) * eighth, (middle - reach) * eighth : (middle + reach) * eighth
    ]


def run_view(model: str, sheet: FlatSheet, places: Floats, view: View) -> list[Floats]:
    """A model's outputs for rows of y and x on the lattice of half cells."""
    moved = np.roll(sheet.pixels, view.shift, (0, 1))
    crops = (close_crop(moved, y, x, view.transposed)[:: view.down, :: view.across] for y, x in places.tolist())
    return run_model(model, np.stack([close_input(np.ascontiguousarray(crop)) for crop in crops]))
