"""Where everything lies on the picture of a town. One unit is about one square."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from scanner.squaretown.rules.town import Layout, Spot
from scanner.squaretown.scan import Outline, Point, Scan, centre

_GAP = 0.5  # between boards
_LONGER_SIDE = 11  # of every board, as they are all drawn on the same paper


@dataclass(frozen=True)
class Tile:
    """One board, flattened and turned, around `middle`."""

    scan: Scan
    quarters: int = 0
    middle: Point = (0, 0)

    @cached_property
    def upright_size(self) -> Point:
        origin, across, _, down = self.scan.frame
        width, height = math.dist(origin, across), math.dist(origin, down)
        return max(1, _LONGER_SIDE * min(1, width / height)), max(1, _LONGER_SIDE * min(1, height / width))

    @property
    def size(self) -> Point:
        return self.upright_size[::-1] if self.quarters % 2 else self.upright_size

    def place(self, pixel: Point) -> Point:
        (left, top), *corners = self.scan.frame
        (a, b), _, (c, d), (x, y) = ((u - left, v - top) for u, v in (*corners, pixel))
        width, height = self.upright_size
        x, y = ((x * d - y * c) / (a * d - b * c) - 0.5) * width, ((y * a - x * b) / (a * d - b * c) - 0.5) * height
        for _ in range(self.quarters):
            x, y = -y, x
        return round(x + self.middle[0], 3), round(y + self.middle[1], 3)

    @cached_property
    def outlines(self) -> list[Outline]:
        return [tuple(map(self.place, outline)) for outline in self.scan.outlines]


@dataclass(frozen=True)
class Plan:
    tiles: list[Tile]
    slot: Point
    """The room for one board."""
    size: Point

    @classmethod
    def of(cls, scans: Sequence[Scan], layout: Layout) -> "Plan":
        sizes = [Tile(scan, place.quarters).size for scan, place in zip(scans, layout, strict=True)]
        wide, high = (max(size[axis] for size in sizes) + _GAP for axis in (0, 1))
        tiles = [
            Tile(scan, quarters, ((column + 0.5) * wide, (row + 0.5) * high))
            for scan, (column, row, quarters) in zip(scans, layout, strict=True)
        ]
        columns, rows = (1 + max(place[axis] for place in layout) for axis in (0, 1))
        return cls(tiles, (wide, high), (columns * wide, rows * high))

    def centre(self, spot: Spot) -> Point:
        return centre(self.tiles[spot.board].outlines[spot.square])
