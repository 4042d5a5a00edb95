import numpy as np
import pytest

from calibration.fitting import is_found
from scanner.ink.grid import Grid, mesh


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("quarters", range(4))
def test_a_sheet_counts_whichever_way_it_lies_but_not_if_its_grid_is_a_cell_off(quarters, step):
    grid = Grid(100 * mesh(np.arange(5.0)))
    corners = np.roll(grid.corners, quarters, 0)[::step]
    assert is_found(grid, corners)
    assert not is_found(grid, corners + np.array([100, 0]))
