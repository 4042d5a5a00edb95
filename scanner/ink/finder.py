"""Find every grid of a given size on a page. Nothing here knows any game."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import islice

import cv2
import numpy as np

from scanner.arrays import Pixels, Points
from scanner.errors import WrongCallError
from scanner.ink.crossings import Crossings, find_crossings
from scanner.ink.flatten import shrunk
from scanner.ink.grid import Grid, mesh, project
from scanner.ink.lattice import Lattice, between_corners, find_lattices, from_top_left, grids_in
from scanner.intake.page import Page

WORKING_SIDE = 1000  # pixels; a quarter of a 12-megapixel photo, which JPEG decodes cheaply
_LOOKS = (440, 896, 256)
"""Pixels on the longer side: the usual look, which with its border just fills the model's blocks; one for small grids;
and one for blurred ones."""
_CAREFUL_LOOK = 576  # the same, for the last look
_ROOM = 1.25  # grid widths beside a grid, in which another could lie
_CLEAR, _FAIR = 0.9, 0.8  # the quality that needs no closer look, and no other size
_CLOSE_SIDE, _MOST_CLOSE_LOOKS = 384, 4  # pixels; a count
_CLOSE_LATTICES = 3  # in a close look, where the subject fills the view
_MISPLACED = 0.3  # cells by which a finger may miss a corner
_SMALL_CELL = 20  # pixels; below this, crossings are placed too coarsely


def _best_apart(grids: list[Grid]) -> list[Grid]:
    """Best first, without any that lies on a better one. Of two equally good grids the larger is the subject."""
    kept: list[Grid] = []
    for grid in sorted(grids, key=lambda grid: -grid.quality * grid.cell_pixels**0.1):
        outline, area = grid.corners.astype(np.float32), (grid.cell_pixels * grid.size) ** 2
        outline += 0.01 * (outline.mean(0) - outline)  # OpenCV can find no overlap between outlines that coincide
        if all(cv2.intersectConvexConvex(outline, other.corners.astype(np.float32))[0] < 0.15 * area for other in kept):
            kept.append(grid)
    return kept


def _grids(crossings: Crossings, lattices: list[Lattice], size: int, grey: Pixels) -> list[Grid]:
    return [grid for lattice in lattices for grid in grids_in(crossings, lattice, size, (grey.shape[1], grey.shape[0]))]


def _look_closer(grey: Pixels, lattice: Lattice, size: int) -> list[Grid]:
    """Straighten and enlarge the surroundings of a lattice, and look for crossings there."""
    low, high = lattice.nodes.min(0), lattice.nodes.max(0)
    reach = max((high - low).max() / 2, size - (high - low).min() / 2) + 1.2
    step, origin = 2 * reach / _CLOSE_SIDE, (low + high) / 2 - reach
    to_photo = lattice.homography @ np.array([[step, 0, origin[0]], [0, step, origin[1]], [0, 0, 1]])
    doubled = to_photo @ np.array([[0.5, 0, -0.25], [0, 0.5, -0.25], [0, 0, 1]])
    view = cv2.warpPerspective(
        grey,
        doubled,
        (2 * _CLOSE_SIDE,) * 2,
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    seen = find_crossings(shrunk(view, _CLOSE_SIDE))
    points = project(seen.points, to_photo)
    inside = ((points > -4) & (points < np.add(grey.shape[::-1], 4))).all(1)
    crossings = Crossings(points[inside], *(chances[inside] for chances in seen[1:]))
    return _grids(
        crossings, [*islice(find_lattices(crossings), _CLOSE_LATTICES), *between_corners(crossings, size)], size, grey
    )


def _covers(grid: Grid, points: Points) -> bool:
    outline = grid.corners.astype(np.float32)
    return all(cv2.pointPolygonTest(outline, point, True) > -grid.cell_pixels / 2 for point in points.tolist())


def _seen(grey: Pixels, side: int, careful: bool = False) -> tuple[Crossings, float]:
    """The crossings in a smaller copy, put back in `grey`'s pixels, and how many of those make one of the copy's."""
    small = shrunk(grey, side)
    crossings, zoom = find_crossings(small, careful), np.divide(grey.shape, small.shape)[::-1]
    return crossings._replace(points=(crossings.points + 0.5) * zoom - 0.5), zoom[0]


def _search(grey: Pixels, looks: Iterable[tuple[Crossings, float]], size: int, close_looks: int) -> list[Grid]:
    """Takes no more of `looks` once one has shown a good grid."""
    found: list[Grid] = []
    for crossings, zoom in looks:
        for lattice in sorted(find_lattices(crossings), key=lambda lattice: -len(lattice.nodes)):
            if any(grid.quality > _CLEAR and _covers(grid, crossings.points[lattice.members]) for grid in found):
                continue
            grids = _grids(crossings, [lattice], size, grey)
            middle = crossings.points[lattice.members].mean(0)
            settled = any(
                grid.quality > _CLEAR
                and grid.cell_pixels > _SMALL_CELL * zoom
                and cv2.pointPolygonTest(grid.corners.astype(np.float32), tuple(middle), False) > 0
                for grid in found + grids
            )
            promising = 0.3 < len(lattice.nodes) / (size + 1) ** 2 < 1.8
            if promising and not settled and (close_looks := close_looks - 1) >= 0:
                grids += _look_closer(grey, lattice, size)
            found += grids
        if not any(grid.quality > _CLEAR for grid in found):
            found += _grids(crossings, list(between_corners(crossings, size)), size, grey)
        if any(grid.quality > _FAIR for grid in found):
            break
    return _best_apart(found)


def _is_plain(grids: list[Grid], grey: Pixels) -> bool:
    """One clear grid, which leaves no room for a fainter one beside it."""
    if len(grids) != 1 or grids[0].quality < _CLEAR:
        return False
    low, high = grids[0].corners.min(0), grids[0].corners.max(0)
    return bool(max(*low, *(grey.shape[::-1] - high)) < _ROOM * grids[0].cell_pixels * grids[0].size)


def find_page_grids(page: Page, size: int) -> list[Grid]:
    """Every size×size grid, best first, in the page's own pixels. Grids that run out of the photo are marked."""
    grey = page.pixels(WORKING_SIDE)
    found = _search(grey, (_seen(grey, side) for side in _LOOKS), size, _MOST_CLOSE_LOOKS)
    if not _is_plain(found, grey):
        again = _search(grey, [_seen(grey, _CAREFUL_LOOK, careful=True)], size, _MOST_CLOSE_LOOKS // 2)
        found = _best_apart(found + [grid for grid in again if grid.quality > _FAIR or not found])
    return [grid.scaled(np.divide(page.size, grey.shape[::-1])) for grid in found]


def grid_at(page: Page, corners: Points, size: int) -> Grid:
    """The grid between four corners that a person placed, in any order, moved onto its lines if they can be seen."""
    corners = corners[np.argsort(np.arctan2(*(corners - corners.mean(0)).T[::-1]))].astype(np.float32)
    if not cv2.isContourConvex(corners) or cv2.contourArea(corners) < (4 * size) ** 2:
        raise WrongCallError("Those corners do not enclose a grid. Put one on each of its four outer corners.")
    nodes = size * np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)
    placed = Grid(from_top_left(project(mesh(np.arange(size + 1.0)), cv2.getPerspectiveTransform(nodes, corners))))
    grey = page.pixels(WORKING_SIDE)
    zoom = np.divide(page.size, grey.shape[::-1])
    lattice = Lattice(nodes, np.arange(4), cv2.getPerspectiveTransform(nodes, (corners / zoom).astype(np.float32)))
    seen = [grid.scaled(zoom) for grid in _look_closer(grey, lattice, size)]
    near = [grid for grid in seen if np.abs(grid.crossings - placed.crossings).max() < _MISPLACED * placed.cell_pixels]
    return replace(near[0], cut_at=()) if near else placed


def in_reading_order(grids: list[Grid]) -> list[Grid]:
    """Row by row from the top of the photo, and left to right within a row."""
    ordered, left = [], sorted(grids, key=lambda grid: grid.corners[:, 1].mean())
    while left:
        floor = left[0].corners[:, 1].mean() + 0.6 * left[0].cell_pixels * left[0].size
        row = [grid for grid in left if grid.corners[:, 1].mean() <= floor]
        ordered += sorted(row, key=lambda grid: grid.corners[:, 0].mean())
        left = left[len(row) :]
    return ordered
