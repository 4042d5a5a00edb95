"""Cut one line of writing out of a picture, in the form that the letter reader takes."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from scanner.arrays import Floats, Pixels, Points
from scanner.ink.contrast import bare_paper, ink_strength

STRIP_WIDTH, STRIP_HEIGHT = 128, 32  # pixels; 32 frames, enough for 15 letters


class TextBox(NamedTuple):
    """Where a line of writing lies, in cells. `angle` is the reading direction, in radians from x towards y."""

    x: float
    y: float
    length: float
    height: float
    angle: float

    def axes(self) -> Points:
        """2×2: unit vectors along the line and down from it."""
        cos, sin = math.cos(self.angle), math.sin(self.angle)
        return np.array([[cos, sin], [-sin, cos]])

    def window(self, grow: tuple[float, float] = (1, 1)) -> Points:
        """The 4×2 corners of the strip around the writing, clockwise from its top left."""
        height = 1.2 * self.height + 0.04
        width = max(1.1 * self.length + 0.1, 2 * height)  # short words are stretched, but at most twofold
        half = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * (width * grow[0] / 2, height * grow[1] / 2)
        return half @ self.axes() + (self.x, self.y)


def cut_strip(grey: Pixels, corners: Points, shape: tuple[int, int] = (STRIP_HEIGHT, STRIP_WIDTH)) -> Pixels:
    """The parallelogram whose corners, in pixels, go clockwise from the top left."""
    height, width = shape
    frame = np.array([[0, 0], [width, 0], [width, height]], np.float32) - 0.5
    matrix = cv2.getAffineTransform(frame, corners[:3].astype(np.float32))
    return cv2.warpAffine(
        grey, matrix, (width, height), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, borderMode=cv2.BORDER_REPLICATE
    )


def strip_input(strip: Pixels) -> Floats:
    """A grey 32×128 strip as the reader's 1×32×128 input."""
    return ink_strength(strip, bare_paper(strip, 15))[None]
