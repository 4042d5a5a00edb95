"""Take the perspective, curl and uneven spacing out of a grid."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from scanner.arrays import Pixels, Points
from scanner.ink.grid import Grid, mesh
from scanner.intake.page import Mode, Page

_KNOT = 16  # pixels between the places where the warp is worked out exactly
_COARSEST, _FINEST = 0.85, 1.5  # photo pixels a flat pixel: below this decode more finely, above it shrink first


class FlatSheet(NamedTuple):
    pixels: Pixels
    scale: int  # pixels a cell
    margin: float  # cells shown beyond the grid on every side

    def locate(self, places: Points) -> Points:
        """Pixels for places in cells."""
        return (places + self.margin) * self.scale - 0.5


def shrunk(pixels: Pixels, longest: int) -> Pixels:
    """Resized so that the longer side is `longest` pixels, without losing thin lines."""
    share = longest / max(pixels.shape[:2])
    size = (max(1, round(pixels.shape[1] * share)), max(1, round(pixels.shape[0] * share)))
    # OpenCV averages areas quickly only when it halves. What is left is too little to lose a line in.
    while share <= 0.5 and min(pixels.shape[:2]) > 1:
        even = pixels[: len(pixels) // 2 * 2, : pixels.shape[1] // 2 * 2]
        pixels, share = cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), 2 * share
    return cv2.resize(pixels, size, interpolation=cv2.INTER_LINEAR if share > 0.7 else cv2.INTER_AREA)


def sampled_for(page: Page, zoom: float, mode: Mode = "L", coarsest: float = _COARSEST) -> Pixels:
    """The page at a size from which a warp can draw it at `zoom` times its own, neither soft nor jagged."""
    needed = max(page.size) * zoom
    photo = page.pixels(math.ceil(needed * coarsest), mode)
    return shrunk(photo, math.ceil(needed * 1.2)) if max(photo.shape) > needed * _FINEST else photo


def flatten(
    page: Page, grid: Grid, scale: int, margin: float, mode: Mode = "L", coarsest: float = _COARSEST
) -> FlatSheet:
    """The grid, square and evenly spaced. `scale` times the cells shown must be a multiple of 16."""
    photo = sampled_for(page, scale / grid.cell_pixels, mode, coarsest)
    side = round(scale * (grid.size + 2 * margin))
    knots = mesh((np.arange(-1, side // _KNOT + 1) + 0.5) * _KNOT / scale - margin)
    coarse = ((grid.locate(knots) + 0.5) * np.divide(photo.shape[1::-1], page.size) - 0.5).astype(np.float32)
    places = cv2.resize(coarse, None, fx=_KNOT, fy=_KNOT)[_KNOT:-_KNOT, _KNOT:-_KNOT]
    return FlatSheet(cv2.remap(photo, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE), scale, margin)
