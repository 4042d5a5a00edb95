"""Lay out a Squaretown track: on a bent lattice, or square by square along free curves. One unit is one square."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from calibration.generator.strokes import Rng, chance, log_uniform, pick, rectangle, ripple, rotation
from scanner.arrays import Points

_STEPS = ((0, -1), (1, 0), (0, 1), (-1, 0))  # towards the top, right, bottom and left
_CLEARANCE = 0.22  # between squares that are not joined
_AT_EDGE = 1.1  # a track ends with its first square this near the page's edge, or which one is the exit would be open


class Track(NamedTuple):
    page: Points  # width and height
    squares: list[Points]  # 4×2 corners each, clockwise
    links: set[tuple[int, int]]
    exits: list[int]  # top, right, bottom, left
    crown: int


def _dead_ends(count: int, links: set[tuple[int, int]], exits: list[int]) -> list[int]:
    degrees = np.bincount(np.ravel(list(links)), minlength=count)
    return [square for square in range(count) if degrees[square] == 1 and square not in exits]


def _lattice_track(rng: Rng, dense: bool) -> Track | None:
    columns, rows = pick(rng, ((7, 9), (7, 11), (7, 10), (8, 11), (9, 11), (9, 13), (7, 9)))
    ends = [(columns // 2, 0), (columns - 1, rows // 2), (columns // 2, rows - 1), (0, rows // 2)]
    blocks, gaps = chance(rng, 0.6 if dense else 0.2), chance(rng, 0.2) or dense
    target = rng.uniform(0.45 if dense else 0.3, 0.52) * columns * rows
    cells = [(int(rng.integers(2, columns - 2)), int(rng.integers(2, rows - 2)))]

    def fits(x: int, y: int) -> bool:
        inside = 0 < x < columns - 1 and 0 < y < rows - 1
        crowded = any({(x + dx, y), (x, y + dy), (x + dx, y + dy)} <= set(cells) for dx in (-1, 1) for dy in (-1, 1))
        around = [(x + dx, y + dy) for dx, dy in _STEPS if (x + dx, y + dy) not in cells]
        if not gaps and any({(u + dx, v + dy) for dx, dy in _STEPS} <= {*cells, (x, y)} for u, v in around):
            return False
        return (inside or (x, y) in ends) and (x, y) not in cells and (not crowded or (blocks and chance(rng, 0.15)))

    for _ in range(120):
        goal = next((end for end in ends if end not in cells), None)
        if goal is None and len(cells) >= target:
            break
        x, y = min(cells, key=lambda cell: math.dist(cell, goal) + 4 * rng.random()) if goal else pick(rng, cells)
        for _ in range(12 if goal else int(rng.integers(1, 5))):
            onward = [(x + dx, y + dy) for dx, dy in _STEPS if fits(x + dx, y + dy)]
            if not onward or goal in cells:
                break
            x, y = min(onward, key=lambda cell: (math.dist(cell, goal) if goal else 0) + 2.2 * rng.random())
            cells.append((x, y))
    links = {(i, j) for j, two in enumerate(cells) for i, one in enumerate(cells[:j]) if math.dist(one, two) == 1}
    if not set(ends) <= set(cells) or not (
        spare := _dead_ends(len(cells), links, exits := list(map(cells.index, ends)))
    ):
        return None
    bend, uneven = ripple(rng, log_uniform(rng, 0.02, 0.3), 10), pick(rng, (0, 0.02, 0.04, 0.08))
    lines = [np.arange(count + 1) + rng.normal(0, uneven, count + 1) for count in (columns, rows)]
    nodes = np.dstack(np.meshgrid(*lines)) + rng.normal(0, uneven * 0.7, (rows + 1, columns + 1, 2))
    nodes = bend(nodes.reshape(-1, 2)).reshape(nodes.shape)
    squares = [nodes[[y, y, y + 1, y + 1], [x, x + 1, x + 1, x]] for x, y in cells]
    return Track(np.array([columns, rows], float), squares, links, exits, pick(rng, spare))


def _beyond(rng: Rng, square: Points, side: int, turn: float) -> Points:
    """A new square on one side of an old one, whose far side is turned by `turn`."""
    one, two = square[side], square[(side + 1) % 4]
    width = math.dist(one, two)
    along = (two - one) / width
    far = (one + two) / 2 + along @ rotation(turn / 2 - math.pi / 2) * rng.uniform(0.85, 1.2)
    half = along @ rotation(turn) * (0.6 * width + 0.4 * rng.uniform(0.8, 1.2)) / 2
    return np.array([far - half, far + half, two, one])


def _free_track(rng: Rng) -> Track | None:
    page = np.array([1, pick(rng, (1.41, 1.29))]) * rng.uniform(7.5, 9.5)
    squares = [rectangle(-0.5, 0.5)[:4] @ rotation(rng.uniform(0, 7)) + page * rng.uniform(0.35, 0.65, 2)]
    links, exits, curl = set[tuple[int, int]](), list[int](), rng.uniform(0.25, 0.6)

    def grow(parent: int, side: int, turn: float, margin: float) -> bool:
        new = _beyond(rng, squares[parent], side, turn)
        centre = new.mean(0)
        if (centre < margin).any() or (centre > page - margin).any():
            return False
        beside = {other for link in links if parent in link for other in link}
        for index in np.flatnonzero(np.hypot(*(np.mean(squares, axis=1) - centre).T) < 1.9).tolist():
            # Round a corner two squares touch at a point, and must then open away from each other.
            grown = centre + (new - centre) * (0.94 if index in beside else 1 + 2 * _CLEARANCE)
            overlap = cv2.intersectConvexConvex(grown.astype(np.float32), squares[index].astype(np.float32))[0]
            if index != parent and (overlap > 0.002 or math.dist(centre, squares[index].mean(0)) < 1.22):
                return False
        links.add((parent, len(squares)))
        squares.append(new)
        return True

    def heading(square: int, side: int, goal: Points) -> float:
        edge = squares[square][[side, (side + 1) % 4]]
        out, wanted = (edge[1] - edge[0]) @ rotation(-math.pi / 2), goal - edge.mean(0)
        return math.atan2(out[0] * wanted[1] - out[1] * wanted[0], out @ wanted)

    def walk(start: int, goal: Points, steps: int, to_edge: bool) -> bool:
        square, sway = start, rng.normal(0, 0.7)
        for _ in range(steps):
            away = math.dist(centre := squares[square].mean(0), goal)
            if to_edge and min(*centre, *(page - centre)) < _AT_EDGE:
                return square != start and away < 1
            sway = 0.75 * sway + rng.normal(0, 0.45)
            turns = {side: heading(square, side, goal) + sway * min(1, max(0, away - 2) / 2) for side in range(4)}
            for side in sorted(turns, key=lambda side: abs(turns[side]) + 0.7 * (side != 0))[:2]:
                if grow(square, side, float(np.clip(turns[side], -curl, curl)), 0.2 if to_edge and away < 2.2 else 1.3):
                    square = len(squares) - 1
                    break
            else:
                return False
        return False

    for step in _STEPS:
        goal = page / 2 + step * (page / 2 - 0.6)
        for _ in range(6):
            count = len(squares)
            start = min(
                set(range(count)) - set(exits), key=lambda at: math.dist(squares[at].mean(0), goal) + 4 * rng.random()
            )
            if walk(start, goal, 16, to_edge=True):
                exits.append(len(squares) - 1)
                break
            del squares[count:]
            links -= {link for link in links if link[1] >= count}
        else:
            return None
    target = rng.integers(24, 42)
    for _ in range(25):
        if len(squares) < target and (start := int(rng.integers(len(squares)))) not in exits:
            walk(start, rng.random(2) * page, int(rng.integers(1, 7)), to_edge=False)
    spare = _dead_ends(len(squares), links, exits)
    return Track(page, squares, links, exits, pick(rng, spare)) if spare and len(squares) > 19 else None


def random_track(rng: Rng, free: bool, dense: bool = False) -> Track:
    """A `dense` lattice has many places with track all round them, both squares and gaps."""
    while not (track := _free_track(rng) if free else _lattice_track(rng, dense)):
        pass
    return track
