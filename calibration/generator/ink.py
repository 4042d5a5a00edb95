"""Lay vector marks on a canvas as ink."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import TypeAlias

import cv2
import numpy as np

from calibration.generator.drawing import Mark
from calibration.generator.strokes import Rng, pick
from scanner.arrays import Floats, Pixels, Points

Mapping: TypeAlias = Callable[[Points], Points]
"""From a drawing's cells to a canvas's pixels."""
Shape: TypeAlias = tuple[int, int]
"""Height and width."""

_SHIFT = 4  # OpenCV takes fractions of a pixel as fixed-point bits
_NOISE_SIDE = 2304


@cache
def _noise_tile() -> Floats:
    return np.random.default_rng(0).standard_normal((_NOISE_SIDE, _NOISE_SIDE), np.float32)


def noise(rng: Rng, shape: Shape, grain: float = 1) -> Floats:
    """Noise of about unit strength whose blobs are `grain` pixels wide."""
    grain = max(grain, max(shape) / (_NOISE_SIDE - 64))
    height, width = (int(side / grain) + (grain > 1) * 2 for side in shape)
    y, x = rng.integers(_NOISE_SIDE - height), rng.integers(_NOISE_SIDE - width)
    patch = _noise_tile()[y : y + height, x : x + width]
    if grain > 12:  # cubic only at a small size, as it is slow
        patch = cv2.resize(patch, (4 * width, 4 * height), interpolation=cv2.INTER_CUBIC)
    return cv2.resize(patch, shape[::-1])


def trace(canvas: Pixels, mark: Mark, mapping: Mapping, thickness: int, colour: tuple[float, ...]) -> None:
    points = np.rint(mapping(np.concatenate(mark.strokes)) * 2**_SHIFT).astype(np.int32)
    paths = np.split(points, np.cumsum([len(stroke) for stroke in mark.strokes[:-1]], dtype=int))
    if mark.filled:
        cv2.fillPoly(canvas, paths, colour, cv2.LINE_AA, _SHIFT)
    else:
        cv2.polylines(canvas, paths, False, colour, thickness, cv2.LINE_AA, _SHIFT)


def pixels_per_cell(mapping: Mapping) -> float:
    origin, right, down = mapping(np.array([[2.0, 2], [3, 2], [2, 3]]))
    return float(np.sqrt(abs(np.linalg.det([right - origin, down - origin]))))


def absorption(rng: Rng, marks: Iterable[Mark], mapping: Mapping, shape: Shape, colour: bool) -> Floats:
    """H×W×channels, 0 to 1: the share of the light that the ink takes away."""
    scale = pixels_per_cell(mapping)
    smooth, grainy = (np.zeros((*shape, 3 if colour else 1), np.uint8) for _ in range(2))
    for mark in sorted(marks, key=lambda mark: mark.pen.darkness):
        width = mark.pen.width * scale
        # OpenCV's smoothed lines come 1.4, 3.4, 5.4... pixels wide; the rest is made up in darkness.
        steps = max(0, round((width - 1.5) / 2))
        depth = 255 * mark.pen.darkness * (1 if mark.filled else min(1.1, (width / (2 * steps + 1.4)) ** 0.8))
        tint = mark.pen.tint if colour else (1,)
        trace(
            grainy if mark.pen.grainy else smooth,
            mark,
            mapping,
            max(1, 2 * steps),
            tuple(min(250, depth * t) for t in tint),
        )
    texture = 1 + noise(rng, shape, scale * rng.uniform(0.15, 0.6)) * np.float32(rng.uniform(0.03, 0.18))
    texture += noise(rng, shape, max(1, scale / 110)) * np.float32(pick(rng, (0.04, 0.1, 0.18, 0.3)))
    return np.maximum(smooth, grainy * texture[..., None]).clip(0, 250) * np.float32(1 / 255)
