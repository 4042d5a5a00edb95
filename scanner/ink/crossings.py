"""Find the places where the lines of a drawn or printed grid cross."""

from typing import NamedTuple

import cv2
import numpy as np

from scanner.arrays import Floats, Pixels, Points
from scanner.ink.contrast import bare_paper, ink_strength
from scanner.ink.models import run_turned, sigmoid

_STRIDE, _BLOCK = 4, 32  # pixels: of the model's output, and of its coarsest layer
_FAINTEST_PEAK = 0.12  # true crossings reach about 0.8
_WAYS = ((0, 1), (1, -1), (2, 1), (3, -1))  # of `SYMMETRIES`
_MOST_PEAKS = 500  # five puzzles' worth; bounds the time spent on a page of tables


class Crossings(NamedTuple):
    """Strongest first."""

    points: Points  # N×2 pixels
    strength: Floats  # N, 0 to 1
    on_edge: Floats  # N, the chance that it is on its grid's outer border
    at_corner: Floats  # N, and that it is at one of its corners


def crossing_input(grey: Pixels) -> Floats:
    """1×H×W: ink against its neighbourhood, so that a busy tablecloth does not drown pencil."""
    ink = ink_strength(grey, bare_paper(grey, 9))
    return cv2.divide(ink, 2 * cv2.blur(ink, (41, 41)) + 0.15)[None]


def find_crossings(grey: Pixels, careful: bool = False) -> Crossings:
    """The model expects cells of about 15 to 80 pixels. It passes over roads and the paper's own ruling.

    If `careful`, it sees the picture four ways, whose mean brings out faint lines.
    """
    # A border lets a crossing on the picture's very edge be a peak.
    height, width = (-(side + 2 * _STRIDE) % _BLOCK + _STRIDE for side in grey.shape)
    padded = cv2.copyMakeBorder(grey, _STRIDE, height, _STRIDE, width, cv2.BORDER_REPLICATE)
    ink = crossing_input(padded)
    scores = np.mean([run_turned("crossings", ink, *way) for way in _WAYS[: None if careful else 1]], axis=0)
    heat = sigmoid(scores[0])
    is_peak = (heat > _FAINTEST_PEAK) & (heat >= cv2.dilate(heat, np.ones((3, 3), np.uint8)))
    ys, xs = np.nonzero(is_peak)
    order = np.argsort(-heat[ys, xs], kind="stable")[:_MOST_PEAKS]
    ys, xs = ys[order], xs[order]
    # A peak is a Gaussian, so a parabola through its logarithm finds the top between pixels.
    logs = np.pad(np.log(heat + 1e-4), 1, "edge")
    top, before, after = (
        logs[ys + 1, xs + 1],
        logs[[ys + 1, ys], [xs, xs + 1]],
        logs[[ys + 1, ys + 2], [xs + 2, xs + 1]],
    )
    between = ((after - before) / (2 * (2 * top - before - after) + 1e-6)).T
    points = (np.stack([xs, ys], 1) + between + 0.5) * _STRIDE - 0.5 - _STRIDE
    return Crossings(points, np.minimum(heat[ys, xs] / 0.6, 1), *sigmoid(scores[1:, ys, xs]))
