"""Render a map as it looks once flattened, which is far quicker than photographing and flattening it."""

from typing import NamedTuple

import numpy as np

from calibration.generator.camera import cover, expose, glare, lighting, obstacle, recompress
from calibration.generator.drawing import Drawing
from calibration.generator.ink import Mapping, absorption
from calibration.generator.library import Library
from calibration.generator.paper import blemishes, relief, ruling
from calibration.generator.strokes import Rng, chance, log_uniform, pick, rotation
from scanner.arrays import Pixels, Points

MARGIN = 0.5  # cells


class FlatRendering(NamedTuple):
    grey: Pixels
    mapping: Mapping
    covered: Points | None  # the outline of something that lies on the sheet, in cells


def ripple(rng: Rng, height: float, wavelength: float) -> Mapping:
    """A smooth random displacement of the plane by about `height` cells."""
    waves, phases = rng.normal(0, 2 * np.pi / wavelength / 1.4, (2, 4)), rng.uniform(0, 7, 4)
    pushes = rng.normal(0, height / 1.4, (4, 2))
    return lambda points: points + np.sin(points @ waves + phases) @ pushes


def render_flat(rng: Rng, library: Library, drawing: Drawing, scale: int, shift: Points) -> FlatRendering:
    """`scale` is pixels a cell; `shift` moves the drawing by whole cells, to bring its margin into view."""
    shape = (int(scale * (drawing.rows + 2 * MARGIN)),) * 2
    misfit = ripple(rng, log_uniform(rng, 0.006, 0.04), 4)  # the grid finder's error

    def mapping(points: Points) -> Points:
        return (misfit(points) + shift + MARGIN) * scale - 0.5

    marks = drawing.marks + ruling(rng, library, drawing, 4.6) + blemishes(rng, drawing)
    ink = absorption(rng, marks, mapping, shape, colour=False)[..., 0]
    if chance(rng, 0.1):
        ink *= glare(rng, shape, scale)
    scene = ((1 - ink) * relief(rng, library, shape, scale, drawing.tags))[..., None]
    if chance(rng, 0.25):  # the paper's edge, or the photo's
        beyond = (np.array([[0, -9], [9, -9], [9, 9], [0, 9]]) + (rng.uniform(2.15, 3), 0)) @ rotation(
            int(rng.integers(4)) * np.pi / 2 + rng.normal(0, 0.03)
        )
        cover(rng, scene, mapping(beyond + 2))
    covered = None
    if chance(rng, 0.09):
        tip = rng.uniform(0.2, 3.8, 2)
        covered = obstacle(rng, tip, (2 - tip) + rng.normal(0, 0.7, 2))
        cover(rng, scene, mapping(covered))
    scene *= lighting(rng, shape, scale, drawing.tags)[..., None]
    grey = expose(rng, scene, scale * log_uniform(rng, 0.002, 0.011 if chance(rng, 0.9) else 0.018), drawing.tags)
    return FlatRendering(recompress(grey, pick(rng, (40, 60, 75, 90))) if chance(rng, 0.5) else grey, mapping, covered)
