"""How a map lies in a photo."""

from functools import cache
from typing import NamedTuple

from scanner.townbyturn.rules import CELLS, Cell, Link
from scanner.townbyturn.rules.cells import SIZE


class Pose(NamedTuple):
    """The map is first mirrored left to right, perhaps, then turned clockwise by `quarters`."""

    quarters: int = 0
    mirrored: bool = False

    def place(self, x: float, y: float) -> tuple[float, float]:
        """From a place on the upright map to the same place on the grid as photographed, in cells."""
        x = SIZE - x if self.mirrored else x
        for _ in range(self.quarters):
            x, y = SIZE - y, x
        return x, y

    def unplace(self, x: float, y: float) -> tuple[float, float]:
        """The opposite of `place`. A mirrored pose is its own opposite."""
        return (self if self.mirrored else Pose(-self.quarters % 4)).place(x, y)

    def seen(self, cell: Cell) -> Cell:
        """Where a map's cell is on the grid as photographed."""
        return _renaming(self)[0][cell]

    def named(self, cell: Cell) -> Cell:
        """The map's name for a cell of the grid as photographed."""
        return _renaming(self)[1][cell]

    def seen_link(self, link: Link) -> Link:
        return Link.between(*map(self.seen, link))


@cache
def _renaming(pose: Pose) -> tuple[dict[Cell, Cell], dict[Cell, Cell]]:
    seen = {cell: Cell(*map(int, pose.place(cell.column + 0.5, cell.row + 0.5))) for cell in CELLS}
    return seen, {there: here for here, there in seen.items()}


POSES = tuple(Pose(quarters, mirrored) for mirrored in (False, True) for quarters in range(4))
