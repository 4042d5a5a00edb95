"""Geometry of pen strokes. A stroke is an N×2 array of points, in cells."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias, TypeVar

import numpy as np

from scanner.arrays import Floats, Points

Rng: TypeAlias = np.random.Generator
Strokes: TypeAlias = list[Points]
T = TypeVar("T")


def chance(rng: Rng, share: float) -> bool:
    return rng.random() < share


def pick(rng: Rng, options: Sequence[T]) -> T:
    return options[int(rng.random() * len(options))]


def weighted(rng: Rng, weights: Mapping[T, float]) -> T:
    edges = np.cumsum(list(weights.values()))
    return list(weights)[int(np.searchsorted(edges, rng.random() * edges[-1], side="right"))]


def log_uniform(rng: Rng, low: float, high: float) -> float:
    return low * math.exp(rng.random() * math.log(high / low))


def rotation(angle: float) -> Floats:
    """Row vectors times this matrix turn from x towards y."""
    return np.array([[math.cos(angle), math.sin(angle)], [-math.sin(angle), math.cos(angle)]])


def bounds(strokes: Strokes) -> tuple[Points, Points]:
    points = np.concatenate(strokes)
    return points.min(0), points.max(0)


def fitted(strokes: Strokes, size: Points, centre: Points, angle: float = 0) -> Strokes:
    """Stretch to fill a box of `size` (width, height), then turn and move it to `centre`."""
    low, high = bounds(strokes)
    matrix = np.diag(size / np.maximum(high - low, 1e-6)) @ rotation(angle)
    shift = centre - (low + high) / 2 @ matrix
    return [stroke @ matrix + shift for stroke in strokes]


def resampled(stroke: Points, step: float) -> Points:
    along = np.concatenate([[0], np.hypot(*np.diff(stroke, axis=0).T).cumsum()])
    at = np.linspace(0, along[-1], max(3, int(along[-1] / step) + 1))
    return np.stack([np.interp(at, along, stroke[:, 0]), np.interp(at, along, stroke[:, 1])], 1)


def normals(stroke: Points) -> Points:
    heading = np.gradient(stroke, axis=0)
    return heading[:, ::-1] * (-1, 1) / (np.hypot(*heading.T)[:, None] + 1e-9)


def tremor(rng: Rng, count: int, cycles: float) -> Floats:
    """A smooth random signal of about unit height: a slow sway with finer shakes on top."""
    speeds = np.array([1, 2.3, 5, 11]) * cycles * rng.uniform(0.6, 1.4, 4)
    phases = np.linspace(0, math.tau, count)[:, None] * speeds + rng.uniform(0, math.tau, 4)
    return np.sin(phases) @ (rng.normal(size=4) * (0.9, 0.45, 0.2, 0.1))


def ripple(rng: Rng, height: float, wavelength: float) -> Callable[[Points], Points]:
    """A smooth random displacement of the plane by about `height` cells."""
    waves, phases = rng.normal(0, 2 * np.pi / wavelength / 1.4, (2, 4)), rng.uniform(0, 7, 4)
    pushes = rng.normal(0, height / 1.4, (4, 2))
    return lambda points: points + np.sin(points @ waves + phases) @ pushes


def shaky(rng: Rng, corners: Points, shake: float) -> Points:
    """A polyline as a hand draws it, off the straight by about `shake` cells."""
    stroke = resampled(np.asarray(corners, float), 0.035)
    return stroke + normals(stroke) * (shake * tremor(rng, len(stroke), len(stroke) * 0.02))[:, None]


def ellipse(centre: Points, radii: Points | float, turns: float = 1) -> Points:
    angles = np.linspace(0, math.tau * turns, int(20 * turns) + 2)
    return centre + np.stack([np.cos(angles), np.sin(angles)], 1) * radii


def rectangle(low: Points | float, high: Points | float) -> Points:
    return low + np.array([[0.0, 0], [1, 0], [1, 1], [0, 1], [0, 0]]) * (np.asarray(high) - low)


def cross(rng: Rng, centre: Points, size: float, angle: float = 0) -> Strokes:
    arms = np.array([[[-1, -1], [1, 1]], [[1, -1], [-1, 1]]]) * rng.uniform(0.8, 1.2, 2) + rng.normal(
        0, 0.14, (2, 2, 2)
    )
    return [shaky(rng, arm * size / 2 @ rotation(angle) + centre, size * 0.02) for arm in arms]


def zigzag(rng: Rng, start: Points, end: Points, height: float, swings: int) -> Points:
    along = np.linspace(0, 1, swings + 1) + rng.normal(0, 0.25 / swings, swings + 1)
    sides = (-1.0) ** np.arange(swings + 1) * rng.uniform(0.7, 1.2, swings + 1) * height / 2
    across = (end - start) @ rotation(math.pi / 2 + rng.normal(0, 0.25)) / math.dist(start, end)
    return start + along[:, None] * (end - start) + sides[:, None] * across


def smoothed(stroke: Points, reach: int) -> Points:
    """Round the corners by averaging each point with `reach` neighbours on either side."""
    padded = np.pad(stroke, ((reach, reach), (0, 0)), "reflect", reflect_type="odd")
    window = np.ones(2 * reach + 1) / (2 * reach + 1)
    return np.stack([np.convolve(axis, window, "valid") for axis in padded.T], 1)
