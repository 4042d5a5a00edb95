"""Draw on a picture of a sheet. Every mark is dark on a white rim, so it shows on any photo and in any colours."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from scanner.arrays import Points

Place: TypeAlias = Sequence[float] | Points
INK, ACCENT, WARNING, FAINT = "#1b1b1f", "#0b57a4", "#a33b00", "#b9b9c0"


@cache
def font(size: int) -> Any:
    return ImageFont.load_default(size)


def paragraph(picture: Image.Image, text: str, left: int, top: int, width: int, size: int) -> int:
    """Write wrapped text, and return the height at which the next line would start."""
    lines = [""]
    for word in text.split():
        if lines[-1] and font(size).getlength(f"{lines[-1]} {word}") > width:
            lines.append("")
        lines[-1] = f"{lines[-1]} {word}".strip()
    for line in lines:
        ImageDraw.Draw(picture).text((left, top), line, INK, font(size))
        top += round(1.3 * size)
    return top


class Canvas:
    """Places are in cells or squares: `origin` is the pixel of (0, 0), and `scale` is pixels a unit."""

    def __init__(self, picture: Image.Image, origin: Place, scale: float) -> None:
        self.pen, self.origin, self.scale = ImageDraw.Draw(picture), np.asarray(origin), scale

    def _pixel(self, place: Place) -> tuple[float, float]:
        x, y = self.origin + np.multiply(place, self.scale)
        return float(x), float(y)

    def line(self, places: Sequence[Place] | Points, width: float, colour: str, rim: bool = True) -> None:
        points, pixels = [self._pixel(place) for place in places], max(1, round(width * self.scale))
        if rim:
            self.pen.line(points, "white", pixels + 4, "curve")
        self.pen.line(points, colour, pixels, "curve")

    def dashes(self, start: Place, end: Place, width: float, colour: str) -> None:
        count = 2 * max(1, round(float(np.hypot(*np.subtract(end, start))) / 0.12))
        for ends in list(pairwise(np.linspace(start, end, count)))[::2]:
            self.line(ends, width, colour)

    def disc(self, centre: Place, radius: float, fill: str | None, outline: str = "white") -> None:
        self.pen.circle(self._pixel(centre), radius * self.scale, fill, outline, 2)

    def cross(self, centre: Place, reach: float, width: float, colour: str) -> None:
        for arm in ((reach, reach), (reach, -reach)):
            self.line([np.subtract(centre, arm), np.add(centre, arm)], width, colour)

    def tag(self, centre: Place, text: str, size: int, colour: str = INK, boxed: bool = True) -> None:
        at = self._pixel(centre)
        if boxed:
            left, _, right, _ = self.pen.textbbox(at, text, font(size), "mm")
            self.pen.rounded_rectangle(
                (left - 6, at[1] - 0.7 * size, right + 6, at[1] + 0.7 * size), 5, "white", colour, 2
            )
        self.pen.text(at, text, colour, font(size), "mm")
