"""Everything that was seen on one map, before any card or ruling is applied."""

from dataclasses import dataclass

from scanner.ink.grid import Grid
from scanner.ink.writing import Writing
from scanner.townbyturn.marks import Marks
from scanner.townbyturn.rules import Cell


@dataclass(frozen=True, eq=False)
class Evidence:
    """Cells are named as if A1 were the grid's corner nearest the photo's top left; a `Pose` renames them."""

    grid: Grid
    marks: Marks
    writings: tuple[Writing, ...]
    blur: float
    """In cells: see `scanner.ink.sharpness`."""
    bleached: bool
    glaring: frozenset[Cell]
    """For both, see `scanner.townbyturn.bleaching`."""
    margin: tuple[Writing, ...] = ()
    """Axis labels and notes. They are read only when the map's own words leave the card or the way up in doubt."""
