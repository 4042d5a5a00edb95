"""Draw on a map in its own cells."""

import numpy as np

from scanner.arrays import Points
from scanner.canvas import FAINT, Canvas
from scanner.townbyturn.rules import Cell
from scanner.townbyturn.rules.cells import COLUMNS, SIZE


def middle(*cells: Cell) -> Points:
    return np.mean(cells, axis=0) + 0.5


class MapCanvas(Canvas):
    def grid(self) -> None:
        for at in range(SIZE + 1):
            self.line([(at, 0), (at, SIZE)], 0.008, FAINT, rim=False)
            self.line([(0, at), (SIZE, at)], 0.008, FAINT, rim=False)

    def axes(self, away: float, size: int) -> None:
        for index, name in enumerate(COLUMNS):
            self.tag((index + 0.5, -away), name, size, boxed=False)
            self.tag((-away, index + 0.5), str(index + 1), size, boxed=False)
