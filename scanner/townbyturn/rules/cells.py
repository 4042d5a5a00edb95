"""The 16 cells of a map and the 24 links between them."""

import re
from typing import NamedTuple

from scanner.errors import WrongCallError

SIZE = 4
COLUMNS = "ABCD"
_CELL = r"[a-z][ \t]*\d+|\d+[a-z]"


class Cell(NamedTuple):
    """Columns and rows count from 0, so `Cell(0, 0)` is A1. Cells sort alphabetically."""

    column: int
    row: int

    def __str__(self) -> str:
        return f"{COLUMNS[self.column]}{self.row + 1}"

    @classmethod
    def parse(cls, text: str) -> "Cell":
        """Read a cell as people type it: `B2`, `b2`, `b 2` or `2B`."""
        name = "".join(text.split()).upper()
        cell = _BY_NAME.get(name) or _BY_NAME.get(name[::-1])
        if cell is None:
            raise WrongCallError(f"{text!r} is not a cell. Cells run from A1 to D4: columns A to D, rows 1 to 4.")
        return cell

    def touches(self, other: "Cell") -> bool:
        """Whether the two cells share a side."""
        return abs(self.column - other.column) + abs(self.row - other.row) == 1


class Link(NamedTuple):
    """The place for a road between two cells that share a side, in alphabetical order."""

    first: Cell
    second: Cell

    def __str__(self) -> str:
        return f"{self.first}-{self.second}"

    @classmethod
    def between(cls, one: Cell, other: Cell) -> "Link":
        if not one.touches(other):
            raise WrongCallError(
                f"{one} and {other} do not share a side, so no road links them: a diagonal counts as nothing. "
                "Name two cells that are side by side."
            )
        return cls(min(one, other), max(one, other))

    @classmethod
    def parse(cls, text: str) -> "Link":
        return cls.between(*parse_cell_pair(text))


def parse_cell_pair(text: str) -> tuple[Cell, Cell]:
    """Read two cells, such as `B2-C2`, `b2 c2` or `B2C2`."""
    found = re.fullmatch(rf"({_CELL})[\s,\u2010-\u2015-]*({_CELL})", text.strip(), re.IGNORECASE)
    if not found:
        raise WrongCallError(f"{text!r} is not two cells. Write them like B2-C2.")
    return Cell.parse(found[1]), Cell.parse(found[2])


CELLS = tuple(Cell(column, row) for column in range(SIZE) for row in range(SIZE))
LINKS = tuple(Link(one, other) for one in CELLS for other in CELLS if one < other and one.touches(other))
_BY_NAME = {str(cell): cell for cell in CELLS}
