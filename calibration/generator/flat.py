"""Photograph a map and flatten it as the product does, but by the true grid, which is quicker than finding it."""

from typing import NamedTuple

import numpy as np
from PIL import Image

from calibration.generator.camera import recompress
from calibration.generator.drawing import Drawing
from calibration.generator.ink import Mapping
from calibration.generator.library import Library
from calibration.generator.photo import Photo, photograph
from calibration.generator.strokes import Rng, log_uniform, pick, ripple
from scanner.arrays import Pixels, Points
from scanner.ink.flatten import flatten
from scanner.ink.grid import Grid, mesh
from scanner.intake.page import Page
from scanner.townbyturn.marks import MARGIN, SCALE

_CELL_PIXELS = (56, 130, 190)  # in the photo: the least, the likeliest and the most
_SLANT = 1.15  # how much more room a grid takes in a photo, as it is seldom upright


class FlatRendering(NamedTuple):
    grey: Pixels
    mapping: Mapping
    photo: Photo


def render_flat(rng: Rng, library: Library, drawing: Drawing, shift: Points) -> FlatRendering:
    """`shift` moves the drawing by whole cells, to bring its margin into view."""
    fill = 0.55 if shift.any() else rng.uniform(0.72, 0.95)
    side = round(_SLANT * drawing.rows * rng.triangular(*_CELL_PIXELS) / fill)
    photo = photograph(rng, library, [drawing], (side, side), fill, obstacles=0.1)
    image = Image.fromarray(recompress(photo.pixels, pick(rng, (35, 60, 75, 88, 88, 88))))
    misfit = ripple(rng, log_uniform(rng, 0.005, 0.04), 4)  # the grid finder's error
    # A crossing every half cell, margin included. So slight a ripple is undone by its opposite.
    places = mesh(np.arange(-MARGIN, drawing.rows + 2 * MARGIN, 0.5)) - shift
    grid = Grid(photo.locate((2 * places - misfit(places)).reshape(-1, 2)).reshape(places.shape))
    flat = flatten(Page(image.size, lambda *_: image), grid, SCALE // 2, 0)
    return FlatRendering(flat.pixels, lambda points: (misfit(points) + shift + MARGIN) * SCALE - 0.5, photo)
