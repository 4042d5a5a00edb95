"""Pick a track's exits, and from them the frame of its page. The paper's edge is never needed."""

import math
from itertools import combinations
from typing import NamedTuple

import numpy as np

from scanner.arrays import Floats, Points
from scanner.ink.track import Track

_CANDIDATES = 8
_ANY_DEAD_END = 0.02  # the least chance of being an exit, before its place is weighed, unless it has the crown
_OFF_MIDDLE, _ASKEW, _OVERHANG = 0.07, 0.16, 0.045  # usual errors: of a side's length; radians; of a side's length
_ONE_MISSING = -5.0  # log odds of a board that lacks an exit. It is low, as three exits fit any frame
_NO_DEAD_END, _LEAST_MERIT = -3.0, -6.0  # log odds: of an exit that the track runs through; of exits that give a frame


class Exits(NamedTuple):
    squares: tuple[int | None, ...]
    """Clockwise round the page."""
    axes: Points
    """2×2 pixels: across the page from the fourth side to the second, and down it from the first to the third."""
    chance: float


def _merit(track: Track, odds: Floats, squares: tuple[int | None, ...]) -> tuple[float, Points]:
    """Exits lie in the middles of the sides, so the lines between opposite ones halve each other, at a right angle."""
    top, right, bottom = track.centres[np.array(squares[:3])]
    left = top + bottom - right if squares[3] is None else track.centres[squares[3]]
    axes = np.array([right - left, bottom - top])
    lengths = np.hypot(*axes.T)
    if np.linalg.det(axes) < 0.5 * lengths.prod() or not lengths.all():
        return -np.inf, axes
    inverse, middle = np.linalg.inv(axes), (top + right + bottom + left) / 4
    off_middle = (top + bottom - left - right) / 2 @ inverse
    overhang = np.maximum(np.abs((track.centres - middle) @ inverse).max(0) - 0.5, 0)
    askew = axes[0] @ axes[1] / lengths.prod()
    misfit = np.concatenate([off_middle / _OFF_MIDDLE, overhang / _OVERHANG, [askew / _ASKEW]])
    merit = sum(_ONE_MISSING if square is None else odds[square] for square in squares)
    return merit - 2.5 * np.log1p(misfit**2 / 4).sum(), axes


def _upright(exits: Exits, down: Points) -> Exits:
    """Starting from the side that is on top when the writing is read."""
    for _ in range(4):
        across, along = exits.axes / np.hypot(*exits.axes.T)[:, None]
        if along @ down >= abs(across @ down):
            break
        exits = Exits((*exits.squares[1:], exits.squares[0]), np.array([exits.axes[1], -exits.axes[0]]), exits.chance)
    return exits


def _by_the_photo(track: Track, down: Points) -> Exits:
    """With two exits or fewer, the page is taken to lie as its writing does."""
    axes = np.array([[down[1], -down[0]], down])
    places = track.centres @ axes.T
    places = (places - places.min(0)) / np.maximum(np.ptp(places, axis=0), 1)
    squares = []
    for middle in ((0.5, 0), (1, 0.5), (0.5, 1), (0, 0.5)):
        nearness = track.exit * (np.hypot(*(places - middle).T) < 0.3)
        squares.append(int(nearness.argmax()) if nearness.max() > 0.5 else None)
    return Exits(tuple(squares), axes, 0)


def find_exits(track: Track, down: Points) -> Exits:
    """`down` is the direction, in the photo, in which most of the writing runs on to its next line."""
    links = (track.joints > 0.5).sum(1)
    chances = track.exit + _ANY_DEAD_END * (links == 1) * (1 - track.exit) * (1 - track.crown)
    odds = np.log((chances + 2e-3) / (1 - chances + 2e-3)) + _NO_DEAD_END * (links > 1)
    likeliest = np.argsort(-odds)[:_CANDIDATES].tolist()
    clockwise = sorted(likeliest, key=lambda at: math.atan2(*(track.centres[at] - track.centres.mean(0))[::-1]))
    options: list[tuple[int | None, ...]] = list(combinations(clockwise, 4))
    options += [(*three[at:], *three[:at], None) for three in combinations(clockwise, 3) for at in range(3)]
    merits, axes = zip(*(_merit(track, odds, option) for option in options), strict=True)
    best = int(np.argmax(merits))
    if merits[best] < _LEAST_MERIT:
        return _by_the_photo(track, down)
    return _upright(Exits(options[best], axes[best], float(1 / np.exp(np.subtract(merits, merits[best])).sum())), down)


def page_frame(track: Track, axes: Points) -> Points:
    """4×2 pixels, clockwise from the top left: the least parallelogram along `axes` that holds the track."""
    places = track.outlines.reshape(-1, 2) @ np.linalg.inv(axes)
    spare = 0.02 * np.ptp(places, axis=0)
    (left, top), (right, bottom) = places.min(0) - spare, places.max(0) + spare
    return np.array([[left, top], [right, top], [right, bottom], [left, bottom]]) @ axes
