"""What the link model and the cell model are shown: crops of the flat sheet, flipped and moved a little.

One view is noisy, as the models' strides cut the ink differently at every shift. Their mean is much steadier.
"""

from typing import NamedTuple

import numpy as np

from scanner.arrays import Floats, Pixels
from scanner.ink.contrast import ink_and_shade
from scanner.ink.flatten import FlatSheet, shrunk
from scanner.ink.models import run_model


class View(NamedTuple):
    across: int = 1  # -1 flips it
    down: int = 1
    shift: tuple[int, int] = (0, 0)  # pixels
    upright: bool = False  # see `close_crop`; only a cell has this choice


_FLIPS = ((1, 1), (-1, -1), (-1, 1), (1, -1))
_SHIFTS = (
    (0, 0), (2, 1), (-1, 2), (-2, -2), (1, -3), (-3, 0), (3, 3), (0, -1),
    (-1, 4), (4, -2), (-4, -3), (1, 1), (2, -4), (-2, 3), (3, -1), (-3, -1),
)  # fmt: skip
VIEWS = tuple(View(*_FLIPS[at % 4], shift) for at, shift in enumerate(_SHIFTS))


def halved(sheet: FlatSheet) -> Pixels:
    """The models see 64 pixels a cell, and the letter readers twice that."""
    return shrunk(sheet.pixels, len(sheet.pixels) // 2)


def sheet_input(grey: Pixels) -> Floats:
    return ink_and_shade(grey, 17)


def close_crop(sheet: Pixels, y: int, x: int, upright: bool = False) -> Pixels:
    """2×1¼ cells of a flat sheet, or of maps of one, around a place. A link's two cells lie side by side.

    So the crop of a link that runs down the sheet is transposed, and a cell's is if `upright`.
    """
    if upright or y % 2 == 0:
        sheet, y, x = sheet.swapaxes(-1, -2), x, y
    eighth = sheet.shape[-1] // 40
    return sheet[..., (4 * y - 1) * eighth : (4 * y + 9) * eighth, (4 * x - 4) * eighth : (4 * x + 12) * eighth]


def run_view(model: str, half: Pixels, places: Floats, view: View) -> list[Floats]:
    """A model's outputs for rows of y and x on the lattice of half cells."""
    moved = np.roll(half, view.shift, (0, 1))
    crops = (close_crop(moved, y, x, view.upright)[:: view.down, :: view.across] for y, x in places.tolist())
    return run_model(model, np.stack([sheet_input(np.ascontiguousarray(crop)) for crop in crops]))
