"""Lines of writing on a flat sheet, read every way that they might face."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from scanner.arrays import Floats, Pixels
from scanner.ink.flatten import FlatSheet
from scanner.ink.letters import read_strips, word_fits
from scanner.ink.strips import STRIP_HEIGHT, STRIP_WIDTH, TextBox, cut_strip

_CLOSE_CROPS = ((1, 1), (1.15, 1.15), (1.08, 0.88))  # growth of the window's width and height


@dataclass(frozen=True, eq=False)
class Writing:
    box: TextBox
    strength: float
    """0 to 1: how much it looked like writing before it was read."""
    frames: Floats
    """ways×crops×frames×symbols. Even ways read along the box's angle, odd ones against it.

    Ways 2 and 3, if there, take it together with the line beneath it, as one word on two lines.
    """
    mirrored: Floats | None = None
    """The same for its mirror image, once a mirrored photo is suspected."""


def _beneath(box: TextBox, boxes: Sequence[TextBox]) -> TextBox | None:
    for other in boxes:
        along, down = box.axes() @ (other.x - box.x, other.y - box.y)
        if (
            abs(np.cos(other.angle - box.angle)) > 0.9
            and abs(along) < 0.25
            and 0.05 < down < 0.7 * (box.height + other.height) + 0.04
        ):
            return other._replace(angle=box.angle)
    return None


def _ways(
    sheet: FlatSheet, box: TextBox, boxes: Sequence[TextBox], grow: tuple[float, float], mirrored: bool
) -> list[Pixels]:
    def cut(part: TextBox, width: int) -> list[Pixels]:
        strip = cut_strip(sheet.pixels, sheet.locate(part.window(grow)), (STRIP_HEIGHT, width))
        strip = cv2.flip(strip, 1) if mirrored else strip
        return [strip, cv2.flip(strip, -1)]

    ways = cut(box, STRIP_WIDTH)
    if second := _beneath(box, boxes):
        width = round(STRIP_WIDTH * box.length / (box.length + second.length))
        upper, lower = cut(box, width), cut(second, STRIP_WIDTH - width)
        ways += [np.hstack([upper[0], lower[0]]), np.hstack([lower[1], upper[1]])]
    return ways


def _frames(
    sheet: FlatSheet, boxes: Sequence[TextBox], crops: Sequence[tuple[float, float]], mirrored: bool
) -> list[Floats]:
    groups = [[strip for grow in crops for strip in _ways(sheet, box, boxes, grow, mirrored)] for box in boxes]
    frames = read_strips([strip for group in groups for strip in group])
    parts = np.split(frames, np.cumsum([len(group) for group in groups], dtype=int))[:-1]
    return [part.reshape(len(crops), -1, *part.shape[1:]).swapaxes(0, 1) for part in parts]


def read_writings(
    sheet: FlatSheet, found: Sequence[tuple[TextBox, float]], closely: bool = False
) -> tuple[Writing, ...]:
    """Read each box once each way or, `closely`, in several crops whose errors partly cancel."""
    frames = _frames(sheet, [box for box, _ in found], _CLOSE_CROPS if closely else _CLOSE_CROPS[:1], False)
    return tuple(Writing(box, strength, read) for (box, strength), read in zip(found, frames, strict=True))


def with_mirror_images(sheet: FlatSheet, writings: Sequence[Writing]) -> tuple[Writing, ...]:
    frames = _frames(sheet, [writing.box for writing in writings], _CLOSE_CROPS[:1], True)
    return tuple(replace(writing, mirrored=read) for writing, read in zip(writings, frames, strict=True))


def way_fits(readings: Sequence[Floats], words: tuple[str, ...]) -> list[Floats]:
    """For each writing's frames, `word_fits` as ways×words, averaged over its crops."""
    if not readings:
        return []
    fits = word_fits(np.concatenate([frames.reshape(-1, *frames.shape[2:]) for frames in readings]), words)
    parts = np.split(fits, np.cumsum([frames.shape[0] * frames.shape[1] for frames in readings])[:-1])
    return [part.reshape(*frames.shape[:2], -1).mean(1) for part, frames in zip(parts, readings, strict=True)]
