"""Split the writing in one square into lines, whichever way it faces, and read them."""

import math
from itertools import combinations
from typing import NamedTuple

import cv2
import numpy as np

from scanner.arrays import Floats, Pixels, Points
from scanner.ink.alphabet import NOT_TEXT, SYMBOLS
from scanner.ink.contrast import bare_paper, ink_strength
from scanner.ink.letters import Reader, legibility, read_strips
from scanner.ink.strips import TextBox, cut_strip

SCALE = 128  # pixels a square
_REACH = 0.75  # squares from the middle that are cut out
_SIDE = round(2 * _REACH * SCALE)
_TILTS = np.radians(np.arange(-18, 19, 3))
_LINE_HEIGHTS = 0.1, 0.4  # squares
_TALLEST_LETTER = 0.24  # squares
_RIM = 0.05  # squares on either side of the outline, where ink is taken for the outline itself
_LEAST_LETTERS = 0.5  # that can be read in a line
_SWEPT_ROWS, _SWEPT_SIZES = np.arange(-0.44, 0.45, 0.06), ((0.8, 0.17), (0.45, 0.12))  # squares
_APART = 0.38  # of two lines' summed heights, between their middles


class Block(NamedTuple):
    """A square's lines of writing."""

    patch: Pixels
    boxes: list[TextBox]
    """In reading order, in squares from the patch's middle."""
    down: Points
    """In the photo."""
    legibility: float
    """About how many letters can be read."""


def _read(
    patch: Pixels, boxes: list[TextBox], grow: tuple[float, float] = (1, 1), reader: Reader = "lines"
) -> tuple[Floats, Floats]:
    return read_strips([cut_strip(patch, (box.window(grow) + _REACH) * SCALE - 0.5) for box in boxes], reader)


def _inner_ink(patch: Pixels, outline: Points) -> tuple[Points, Floats]:
    """The places and strengths of the ink inside an outline, in squares."""
    inside, middle = np.zeros((2, *patch.shape), np.uint8)
    for mask, inset in ((inside, _RIM), (middle, 2.5 * _RIM)):
        cv2.fillConvexPoly(mask, ((outline * (1 - 2 * inset) + _REACH) * SCALE).astype(np.int32), (1,))
    ink = ink_strength(patch, bare_paper(patch, 15)) * inside
    inked = ink > max(0.12, 0.4 * np.quantile(ink[middle > 0], 0.98))
    # A long piece that keeps to the rim is part of the outline.
    _, pieces, boxes, _ = cv2.connectedComponentsWithStats(inked.astype(np.uint8))
    kept = np.isin(np.arange(len(boxes)), pieces[middle > 0]) | (boxes[:, 2:4].max(1) < _TALLEST_LETTER * SCALE)
    ys, xs = np.nonzero(inked & kept[pieces.astype(int)])
    return (np.stack([xs, ys], 1) + 0.5) / SCALE - _REACH, ink[ys, xs]


def _profile(places: Points, weights: Floats, angle: float, softness: float) -> Floats:
    rows = ((places @ (-math.sin(angle), math.cos(angle)) + _REACH) * SCALE).astype(int).clip(0, _SIDE - 1)
    return cv2.GaussianBlur(np.bincount(rows, weights, _SIDE).astype(float), (0, 0), softness).ravel()


def _bands(places: Points, weights: Floats, rough: float) -> dict[tuple[int, int], TextBox]:
    """Every band between two valleys of the ink that could be one line, at the tilt that makes the deepest valleys."""
    angle = max(rough + _TILTS, key=lambda angle: (np.diff(_profile(places, weights, angle, 2.5)) ** 2).sum())
    profile, axes = _profile(places, weights, angle, 2), TextBox(0, 0, 0, 0, angle).axes()
    valleys = 1 + np.flatnonzero((profile[1:-1] <= profile[:-2]) & (profile[1:-1] < profile[2:]))
    along, down = (places @ axes.T).T
    cuts, bands = np.append(valleys / SCALE - _REACH, _REACH), {}
    for first, last in combinations(range(len(cuts)), 2):
        if (inside := (down >= cuts[first]) & (down < cuts[last])).sum() > 30:
            (left, right), (top, bottom) = (np.quantile(at[inside], (0.004, 0.996)) for at in (along, down))
            if 0.7 * _LINE_HEIGHTS[0] < bottom - top < _LINE_HEIGHTS[1]:
                # Writing that reaches the outline may run on over it.
                left, right = left - 0.07 * (left < -0.41), right + 0.07 * (right > 0.41)
                x, y = np.array([left + right, top + bottom]) / 2 @ axes
                bands[first, last] = TextBox(x, y, right - left, max(bottom - top, _LINE_HEIGHTS[0]), angle)
    return bands


def _best_lines(bands: list[tuple[int, int]], merits: Floats) -> tuple[float, list[int]]:
    """The bands that do not overlap and are together the most legible."""
    best: dict[int, tuple[float, list[int]]] = {0: (0.0, [])}  # by the last cut that is used
    for index, (first, last) in enumerate(bands):
        merit, chosen = max(option for end, option in best.items() if end <= first)
        best[last] = max(best.get(last, (0.0, [])), (merit + float(merits[index]), [*chosen, index]))
    return max(best.values())


def find_block(photo: Pixels, outline: Points) -> Block:
    """`outline` is in the pixels of `photo`."""
    middle = outline.mean(0)
    sides = np.array(
        [outline[1] - outline[0] + outline[2] - outline[3], outline[3] - outline[0] + outline[2] - outline[1]]
    )
    across = sides[0] + sides[1] @ [[0, -1], [1, 0]]
    across *= math.sqrt(abs(np.linalg.det(sides))) / 2 / np.hypot(*across)
    axes = np.array([across, across @ [[0, 1], [-1, 0]]])
    patch = cut_strip(photo, middle + _REACH * np.array([[-1, -1], [1, -1], [1, 1]]) @ axes, (_SIDE, _SIDE))
    places, weights = _inner_ink(patch, (outline - middle) @ np.linalg.inv(axes))
    blocks = []
    for rough in (0, math.pi / 2):
        bands = _bands(places, weights, rough)
        for way in (0, 1):
            boxes = [box._replace(angle=box.angle + way * math.pi) for box in bands.values()]
            frames, _ = _read(patch, boxes, reader="letters")  # the quicker reader, as there are many
            merit, chosen = _best_lines(list(bands), legibility(frames) - _LEAST_LETTERS)
            down = TextBox(0, 0, 0, 0, boxes[0].angle if boxes else 0).axes()[1] @ axes / np.hypot(*across)
            blocks.append(Block(patch, [boxes[at] for at in chosen[:: 1 - 2 * way]], down, merit))
    return max(blocks, key=lambda block: block.legibility)


def _reframed(patch: Pixels, boxes: list[TextBox]) -> list[TextBox]:
    _, framings = _read(patch, boxes)
    return list(map(TextBox.reframed, boxes, framings))


def searched(block: Block) -> Block:
    """The lines as the letter reader itself finds them, which catches short ones and those that touch."""
    if not block.boxes:
        return block
    angle, down = block.boxes[0].angle, block.boxes[0].axes()[1]
    swept = [TextBox(down[0] * at, down[1] * at, *size, angle) for at in _SWEPT_ROWS for size in _SWEPT_SIZES]
    rivals = [
        box
        for box in _reframed(block.patch, [*block.boxes, *_reframed(block.patch, swept)])
        if max(abs(box.x), abs(box.y)) < 0.55 and abs(box.angle - angle) < _TILTS.max()
    ] + block.boxes
    letters, kept = legibility(_read(block.patch, rivals)[0]), list[TextBox]()
    for at in np.argsort(-letters)[: (letters > _LEAST_LETTERS).sum()].tolist():
        box = rivals[at]
        if all(abs(down @ (box.x - old.x, box.y - old.y)) > _APART * (box.height + old.height) for old in kept):
            kept.append(box)
    return block._replace(boxes=sorted(kept, key=lambda box: float(down @ box[:2])))


def read_block(block: Block, grow: tuple[float, float] = (1, 1), reader: Reader = "lines") -> Floats:
    """1×frames×symbols: the lines end to end, with spaces taken as gaps and long gaps shortened."""
    frames, _ = _read(block.patch, block.boxes, grow, reader)
    gap = np.eye(len(SYMBOLS), dtype=np.float32)[:1]
    frames = np.concatenate([gap, *(part for line in frames for part in (line, gap))])
    for symbol in (" ", NOT_TEXT):
        frames[:, 0] += frames[:, SYMBOLS.index(symbol)]
        frames[:, SYMBOLS.index(symbol)] = 0
    empty = frames[:, 0] > 0.998
    return frames[None, ~(empty & np.append(False, empty[:-1]))]
