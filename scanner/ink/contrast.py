"""Separate ink from paper, whatever the light. Every model sees its input through this."""

from functools import cache

import cv2
import numpy as np

from scanner.arrays import Floats, Pixels

FAINTEST_INK = 0.10  # share of the paper's light; below this, gain would only enlarge noise
INKED_SHARE = 0.015  # the darkest share of a picture that is taken to be full-strength ink
USUAL_INK = 128  # grey levels that it takes from white paper
_SQUARE_PATTERNS = np.array([[0.25] * 4, [1, -1, 1, -1], [1, 1, -1, -1], [1, -1, -1, 1]], np.float32)


def bare_paper(grey: Pixels, widest_stroke: int) -> Pixels:
    """The picture with every stroke up to `widest_stroke` pixels (odd) wiped off, and its shadows kept."""
    return cv2.morphologyEx(cv2.blur(grey, (3, 3)), cv2.MORPH_CLOSE, np.ones((widest_stroke, widest_stroke), np.uint8))


@cache
def _curve(full_strength: int) -> Floats:
    # The square root keeps pencil visible beside a printed black grid.
    strength = (255 - np.arange(256)) / full_strength
    return (np.sqrt(strength.clip(0, 2) + 0.04) - 0.2).astype(np.float32)


def _light(grey: Pixels, paper: Pixels) -> Pixels:
    return cv2.divide(grey, cv2.max(paper, np.ones_like(paper)), scale=255)


def ink_strength(grey: Pixels, paper: Pixels) -> Floats:
    """float32 H×W: 0 on bare paper, about 0.8 on the picture's strong ink."""
    light = _light(grey, paper)
    counts = cv2.calcHist([light], [0], None, [256], [0, 256]).cumsum()
    strong = 255 - int(np.searchsorted(counts, INKED_SHARE * light.size))
    return cv2.LUT(light, _curve(max(strong, int(255 * FAINTEST_INK))))


def ink_and_shade(grey: Pixels, paper: Pixels) -> Floats:
    """2×H×W: the ink, and the paper's shade, in which a finger, a tint or the paper's edge shows."""
    return np.stack([ink_strength(grey, paper), paper * np.float32(0.5 / (cv2.mean(paper)[0] + 1)) - 0.5])


def true_ink(grey: Pixels, paper: Pixels) -> Floats:
    """`ink_strength` on a fixed scale: a fold or an eraser's ghost stays faint, even with no stronger ink near it."""
    return cv2.LUT(_light(grey, paper), _curve(USUAL_INK))


def fine_ink(grey: Pixels, paper: Pixels) -> Floats:
    """4×H×W, for a picture twice the size of its H×W `paper`: each four pixels' `true_ink` as a mean and contrasts."""
    ink = np.vstack([true_ink(np.ascontiguousarray(grey[y::2, x::2]), paper) for y in (0, 1) for x in (0, 1)])
    return (_SQUARE_PATTERNS @ ink.reshape(4, -1)).reshape(4, *paper.shape)
