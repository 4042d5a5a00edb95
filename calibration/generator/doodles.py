"""Small pictures: real people's where the library has them, otherwise shapes of our own."""

import math

import numpy as np

from calibration.generator.library import Library
from calibration.generator.strokes import (
    Rng,
    Strokes,
    bounds,
    chance,
    ellipse,
    fitted,
    pick,
    rectangle,
    shaky,
    tremor,
    zigzag,
)
from scanner.arrays import Points

_ORIGIN = np.zeros(2)


def _house(rng: Rng) -> Strokes:
    roof = np.array([[-1.2, -0.3], [0, -rng.uniform(1, 1.5)], [1.2, -0.3]])
    return [rectangle(np.array([-1, -0.4]), 1), roof, rectangle(np.array([-0.25, 0.3]), np.array([0.25, 1]))]


def _star(rng: Rng) -> Strokes:
    tips = int(rng.integers(4, 8))
    angles = np.arange(2 * tips + 1) * math.pi / tips
    return [np.stack([np.sin(angles), -np.cos(angles)], 1) * np.resize([1, 0.45], (2 * tips + 1, 1))]


def _sun(rng: Rng) -> Strokes:
    return [ellipse(_ORIGIN, 0.55), *(np.array([0.7 * tip, tip]) for tip in ellipse(_ORIGIN, rng.uniform(1, 1.2))[::3])]


def _tree(rng: Rng) -> Strokes:
    crown = ellipse(_ORIGIN, 0.8) * (1 + 0.12 * tremor(rng, 22, 3))[:, None]
    return [crown, rectangle(np.array([-0.15, 0.8]), np.array([0.15, 1.6]))]


def _face(rng: Rng) -> Strokes:
    eyes = [ellipse(np.array([x, -0.3]), 0.1) for x in (-0.35, 0.35)]
    return [ellipse(_ORIGIN, 1.0), *eyes, ellipse(np.array([0, 0.1]), rng.uniform(0.4, 0.6), 0.5)]


def _simple(rng: Rng) -> Strokes:
    return [pick(rng, [ellipse(_ORIGIN, 1.0, 1.05), rectangle(-1, 1), np.array([[-1.0, 1], [0, -1], [1, 1], [-1, 1]])])]


def doodle(rng: Rng, library: Library, size: float, centre: Points, angle: float) -> Strokes:
    """A picture whose longer side is `size` cells."""
    if library.doodles and chance(rng, 0.9):
        strokes = pick(rng, library.doodles)
    else:
        strokes = [
            shaky(rng, stroke / 3, 0.008) for stroke in pick(rng, [_house, _star, _sun, _tree, _face, _simple])(rng)
        ]
    low, high = bounds(strokes)
    extent = np.maximum((high - low) / (high - low).max(), 0.25) * rng.uniform(0.9, 1.1, 2)
    return fitted(strokes, extent * size, centre, angle)


def shading(rng: Rng, centre: Points, size: float) -> Strokes:
    reach = rng.normal(size=2)
    reach *= 0.33 * size / np.hypot(*reach)
    return [zigzag(rng, centre - reach, centre + reach, 0.6 * size, int(rng.integers(8, 26)))]
