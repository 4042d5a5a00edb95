"""Join crossings into lattices, and pick out of them the grids of a given size."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from scanner.arrays import Floats, Points
from scanner.ink.crossings import Crossings
from scanner.ink.grid import Grid, mesh, project

_REACH = 0.3  # cells from where a crossing is expected; a road's crossing of a line is 0.5 away
_MOST_SEEDS, _MOST_CORNERS = 16, 6  # these bound the time spent on clutter
_UNEVEN = 0.05  # of a side: how far a freehand or curled grid usually strays from an even one
_WIDEST = 30  # cells from the seed
_MOST_STRAYS = 0.35  # crossings inside a grid that are not its own, as a share of those that are
_WEAKEST_GRID, _WEAKEST_SIDE = 0.6, 0.12  # shares of a grid's, and of any one side's, crossings
_OVER_THE_EDGE = 0.3, 0.12  # cells by which one crossing, or a side's worth of them, may be outside the photo


class Lattice(NamedTuple):
    nodes: Points  # N×2 whole numbers
    members: Floats  # N positions in the crossings
    homography: Floats  # from nodes to pixels

    def predict(self, crossings: Crossings, places: Points) -> Points:
        """Pixels for any nodes: members where they were seen, others bent like their neighbours."""
        bends = crossings.points[self.members] - project(self.nodes, self.homography)
        weights = 1 / (((places[..., None, :] - self.nodes) ** 2).sum(-1) + 1e-3) ** 2
        return project(places, self.homography) + weights @ bends / weights.sum(-1, keepdims=True)


def _fitted(crossings: Crossings, nodes: Points, members: Floats) -> Lattice:
    points = crossings.points[members]
    # Perspective fitted to a few shaky crossings goes wild further out.
    homography = cv2.findHomography(nodes, points)[0] if len(nodes) >= 8 and np.ptp(nodes, axis=0).min() >= 2 else None
    if homography is None:
        homography = np.vstack([np.linalg.lstsq(np.c_[nodes, np.ones(len(nodes))], points)[0].T, (0, 0, 1)])
    return Lattice(nodes, members, homography)


def _seed(crossings: Crossings, first: int) -> Lattice | None:
    """The best single cell with a corner at `first`, turning clockwise."""
    offsets = crossings.points - crossings.points[first]
    lengths = np.hypot(*offsets.T) + 1e-9
    near = np.argsort(lengths / np.sqrt(crossings.strength))[1:9]
    if len(near) < 3:
        return None
    one, other, span = offsets[near, None], offsets[near], lengths[near]
    sine = (one[..., 0] * other[:, 1] - one[..., 1] * other[:, 0]) / np.outer(span, span)
    gaps = np.linalg.norm((one + other)[:, :, None] - offsets[near], axis=-1) / np.minimum.outer(span, span)[..., None]
    fourth, strength = near[gaps.argmin(-1)], crossings.strength
    merit = np.outer(strength[near] / span, strength[near] / span) * strength[fourth] * sine
    merit *= (gaps.min(-1) < 1.2 * _REACH) & (sine > 0.7) & (np.abs(np.log(span[:, None] / span)) < 0.9)
    a, b = np.unravel_index(merit.argmax(), merit.shape)
    if merit[a, b] <= 0:
        return None
    return _fitted(
        crossings, np.array([[0.0, 0], [1, 0], [0, 1], [1, 1]]), np.array([first, near[a], near[b], fourth[a, b]])
    )


def _grown(crossings: Crossings, lattice: Lattice) -> Lattice:
    """Add, ring by ring, the crossings that lie where the lattice expects them."""
    for _ in range(_WIDEST):
        places = project(crossings.points, np.linalg.pinv(lattice.homography))
        nodes = np.rint(places)
        apart = np.maximum(*(np.abs(nodes[:, axis, None] - lattice.nodes[:, axis]) for axis in (0, 1)))
        beside = apart == 1
        bends = beside @ (places[lattice.members] - lattice.nodes) / np.maximum(beside.sum(1, keepdims=True), 1)
        miss = np.hypot(*(places - nodes - 0.7 * bends).T)
        fits = (apart.min(1) == 1) & (miss < _REACH)
        fits[lattice.members] = False
        best_last = sorted(np.flatnonzero(fits), key=lambda index: crossings.strength[index] - 2 * miss[index])
        added = list({tuple(nodes[index]): index for index in best_last}.values())
        if not added:
            break
        lattice = _fitted(crossings, np.vstack([lattice.nodes, nodes[added]]), np.append(lattice.members, added))
    return lattice


def find_lattices(crossings: Crossings) -> Iterator[Lattice]:
    claimed, tried = np.zeros(len(crossings.points), bool), 0
    for first in np.argsort(0.5 * crossings.on_edge - crossings.strength, kind="stable"):
        if claimed[first]:
            continue
        if (tried := tried + 1) > _MOST_SEEDS:
            return
        if seed := _seed(crossings, int(first)):
            lattice = _grown(crossings, seed)
            # A sparse lattice may have started from a false cell, so its crossings get another chance.
            if len(lattice.nodes) > 0.7 * np.prod(np.ptp(lattice.nodes, axis=0) + 1) and len(lattice.nodes) > 6:
                claimed[lattice.members] = True
            yield lattice


def between_corners(crossings: Crossings, size: int) -> Iterator[Lattice]:
    """Lattices that span four likely corners. Unlike a grown one, these cannot take a long road for a line."""
    chances, nodes = crossings.strength * crossings.at_corner, mesh(np.arange(size + 1.0)).reshape(-1, 2)
    for four in combinations([at for at in np.argsort(-chances)[:_MOST_CORNERS] if chances[at] > 0.3], 4):
        if len(hull := cv2.convexHull(crossings.points[list(four)].astype(np.float32))) == 4:
            square = size * np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)
            places = project(crossings.points, cv2.getPerspectiveTransform(hull, square))
            misses = np.linalg.norm(places - nodes[:, None], axis=2)
            members, seen = misses.argmin(1), misses.min(1) < _REACH
            if seen.mean() > 0.7:
                yield _fitted(crossings, nodes[seen], members[seen])


def from_top_left(points: Points) -> Points:
    return max(
        (np.rot90(points, turn) for turn in range(4)),
        key=lambda p: (p[:, -1] - p[:, 0])[:, 0].sum() + (p[-1] - p[0])[:, 1].sum(),
    )


def _beyond(points: Points, frame: tuple[int, int]) -> Floats:
    """How many pixels each point lies to the left of, above, right of and below the photo."""
    return np.concatenate([-points, points - frame], -1)


def grids_in(crossings: Crossings, lattice: Lattice, size: int, frame: tuple[int, int]) -> Iterator[Grid]:
    """The size×size parts of a lattice that have a border all round, or run out of the photo (`frame`: width,
    height).
    """
    if len(lattice.nodes) < 0.35 * (size + 1) ** 2:
        return
    spare = max(1, size // 2)
    origin, extent = lattice.nodes.min(0) - spare, int(np.ptp(lattice.nodes, axis=0).max()) + 2 * spare + 1
    if extent <= size:
        return
    places = mesh(np.arange(extent)) + origin
    columns, rows = (lattice.nodes - origin).astype(int).T
    edge, inner = np.zeros((2, extent, extent))
    edge[rows, columns] = (crossings.strength * crossings.on_edge)[lattice.members]
    inner[rows, columns] = crossings.strength[lattice.members] - edge[rows, columns]
    unseen = (_beyond(project(places, lattice.homography), frame).max(-1) > -3) & (edge + inner == 0)
    border = np.pad(np.zeros((size - 1, size - 1), bool), 1, constant_values=True)
    edges, inners, unseens = (sliding_window_view(layer, border.shape) for layer in (edge, inner, unseen))
    # Where the photo ends, nothing shows whether the grid does too.
    support = np.where(border, edges + 0.15 * inners, inners + 0.3 * edges) + _WEAKEST_GRID * unseens
    # Without its corners, which are on the border of a larger grid too if this is only a part of it.
    ends = support - 0.65 * inners
    sides = np.min([ends[:, :, [0, -1], 1:-1].mean(3), ends[:, :, 1:-1, [0, -1]].mean(2)], axis=(0, 3))
    # Every other line of a finer grid makes a lattice too, but one that leaves many crossings unexplained.
    strays = np.delete(np.arange(len(crossings.points)), lattice.members)
    stray_places = project(crossings.points[strays], np.linalg.pinv(lattice.homography)) - origin
    quality = support.mean((2, 3))
    for y, x in np.argwhere((quality > _WEAKEST_GRID) & (sides > _WEAKEST_SIDE) & (unseens.mean((2, 3)) < 0.65)):
        points = from_top_left(lattice.predict(crossings, places[y : y + size + 1, x : x + size + 1]))
        inside = (np.abs(stray_places - (x, y) - size / 2) < size / 2 + _REACH).all(1)
        explained = crossings.strength[strays[inside]].sum() < _MOST_STRAYS * border.size
        if explained and cv2.isContourConvex(Grid(points).corners.astype(np.float32)):
            over = np.sort(_beyond(points, frame).reshape(-1, 4), axis=0)[-size - 1 :] / Grid(points).cell_pixels
            cut = (over[-1] > _OVER_THE_EDGE[0]) | (over.mean(0) > _OVER_THE_EDGE[1])
            names = tuple(name for name, is_cut in zip(("left", "top", "right", "bottom"), cut, strict=True) if is_cut)
            crooked = min(max(Grid(points).unevenness - _UNEVEN * size, 0), 0.3)
            yield Grid(points, float(quality[y, x]) * (1 - crooked), names)
