"""Find the places where the lines of a drawn or printed grid cross."""

import cv2

from scanner.ink.arrays import Floats, Pixels
from scanner.ink.contrast import bare_paper, ink_strength


def crossing_input(grey: Pixels) -> Floats:
    """1×H×W: ink against its neighbourhood, so that a busy tablecloth does not drown pencil."""
    ink = ink_strength(grey, bare_paper(grey, 9))
    return cv2.divide(ink, 2 * cv2.blur(ink, (41, 41)) + 0.15)[None]
