"""Lines of writing on a flat sheet, read every way that they might face."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from scanner.arrays import Floats, Pixels
from scanner.ink.flatten import FlatSheet
from scanner.ink.letters import Reader, legibility, read_strips, text_chance, word_fits
from scanner.ink.strips import STRIP_HEIGHT, STRIP_WIDTH, TextBox, cut_strip

_CLOSE_LOOKS: dict[Reader, tuple[tuple[float, float], ...]] = {
    "words": ((1, 1), (1.15, 1.15)),
    "letters": ((1.08, 0.88),),
}
"""Each reader's crops, as growth of the window's width and height."""
_BOTH_WAYS = np.array([[1, 1, 1, 1, 1], [-1, -1, 1, 1, 1]])  # turns the framing of a strip that is upside down back
_MIRROR = np.array([-1, 1, 1, 1, -1])  # and that of a mirror image
_UPSIDE_DOWN_WEIGHT = 0.3  # of a framing, as the reader has seen few such strips; a legible one's is 1 more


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

    @property
    def letters(self) -> float:
        """About how many can be read, the better way up."""
        return float(legibility(self.frames[:2]).mean(1).max())

    def overlaps(self, other: "Writing") -> bool:
        return self.box.holds(*other.box[:2]) or other.box.holds(*self.box[:2])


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


def _read(
    sheet: FlatSheet,
    boxes: Sequence[TextBox],
    mirrored: bool = False,
    singly: bool = False,
    crops: Sequence[tuple[float, float]] = ((1, 1),),
    reader: Reader = "letters",
) -> list[tuple[Floats, TextBox]]:
    """For each box, its frames and the box as the reader would reframe it."""
    others = () if singly else boxes
    groups = [[strip for grow in crops for strip in _ways(sheet, box, others, grow, mirrored)] for box in boxes]
    frames, framings = read_strips([strip for group in groups for strip in group], reader)
    framings = framings * _MIRROR if mirrored else framings
    found, at = [], 0
    for box, group in zip(boxes, groups, strict=True):
        read = frames[at : at + len(group)].reshape(len(crops), -1, *frames.shape[1:]).swapaxes(0, 1)
        weights = text_chance(read[:2, 0]) + _UPSIDE_DOWN_WEIGHT
        found.append((read, box.reframed(weights / weights.sum() @ (framings[at : at + 2] * _BOTH_WAYS))))
        at += len(group)
    return found


def read_writings(
    sheet: FlatSheet, found: Sequence[tuple[TextBox, float]], singly: bool = False
) -> tuple[Writing, ...]:
    """Read each box once each way and, unless `singly`, together with the line beneath it."""
    read = _read(sheet, [box for box, _ in found], singly=singly)
    return tuple(Writing(box, strength, frames) for (_, strength), (frames, box) in zip(found, read, strict=True))


def most_legible(writings: Sequence[Writing]) -> list[Writing]:
    """One reading of each line, where several were found."""
    kept: list[Writing] = []
    for writing in sorted(writings, key=lambda writing: -writing.letters - writing.strength):
        if not any(map(writing.overlaps, kept)):
            kept.append(writing)
    return kept


def read_closely(sheet: FlatSheet, writings: Sequence[Writing], mirrored: bool = False) -> tuple[Writing, ...]:
    """Frame each writing once more, and read it or its mirror image in several looks whose errors partly cancel."""
    framed = _read(sheet, [writing.box for writing in writings], mirrored, singly=True)
    boxes = [box for _, box in framed]
    looks = [_read(sheet, boxes, mirrored, crops=crops, reader=reader) for reader, crops in _CLOSE_LOOKS.items()]
    read = [np.concatenate([frames for frames, _ in found], axis=1) for found in zip(*looks, strict=True)]
    return tuple(
        replace(writing, box=box, mirrored=frames) if mirrored else Writing(box, writing.strength, frames)
        for writing, box, frames in zip(writings, boxes, read, strict=True)
    )


def with_mirror_images(sheet: FlatSheet, writings: Sequence[Writing]) -> tuple[Writing, ...]:
    read = _read(sheet, [writing.box for writing in writings], mirrored=True)
    return tuple(replace(writing, mirrored=frames) for writing, (frames, _) in zip(writings, read, strict=True))


def way_fits(readings: Sequence[Floats], words: tuple[str, ...]) -> list[Floats]:
    """For each writing's frames, `word_fits` as ways×words, averaged over its crops."""
    if not readings:
        return []
    fits = word_fits(np.concatenate([frames.reshape(-1, *frames.shape[2:]) for frames in readings]), words)
    parts = np.split(fits, np.cumsum([frames.shape[0] * frames.shape[1] for frames in readings])[:-1])
    return [part.reshape(*frames.shape[:2], -1).mean(1) for part, frames in zip(parts, readings, strict=True)]
