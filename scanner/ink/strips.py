"""Cut one line of writing out of a picture, in the form that the letter reader takes."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from scanner.arrays import Floats, Pixels, Points
from scanner.ink.contrast import bare_paper, ink_strength

STRIP_WIDTH, STRIP_HEIGHT = 128, 32  # pixels; 32 frames, enough for 15 letters
WIDEST_LETTER_STROKE = 15  # pixels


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

    def holds(self, x: float, y: float) -> bool:
        cos, sin, x, y = math.cos(self.angle), math.sin(self.angle), x - self.x, y - self.y
        return abs(x * cos + y * sin) < 0.45 * self.length and abs(y * cos - x * sin) < 0.5 * self.height

    def window_size(self) -> tuple[float, float]:
        """The width and height of the strip around the writing. Short words are stretched, but at most twofold."""
        height = 1.2 * self.height + 0.04
        return max(1.1 * self.length + 0.1, 2 * height), height

    def window(self, grow: tuple[float, float] = (1, 1)) -> Points:
        """The 4×2 corners of the strip around the writing, clockwise from its top left."""
        width, height = self.window_size()
        half = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * (width * grow[0] / 2, height * grow[1] / 2)
        return half @ self.axes() + (self.x, self.y)

    def reframed(self, framing: Floats) -> "TextBox":
        """The box that the letter reader would have liked.

        `framing` has the writing's middle (right and down, in shares of this box's window), the log growth of the
        window's width and height, and how far the writing sinks from end to end, in window heights.
        """
        right, down, wider, higher, sink = framing.tolist()
        width, height = self.window_size()
        x, y = ((right * width, down * height) @ self.axes()).tolist()
        length, tall = (width * math.exp(wider) - 0.1) / 1.1, (height * math.exp(higher) - 0.04) / 1.2
        return TextBox(self.x + x, self.y + y, length, max(tall, 0.02), self.angle + math.atan2(sink * height, width))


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
    return ink_strength(strip, bare_paper(strip, WIDEST_LETTER_STROKE))[None]
