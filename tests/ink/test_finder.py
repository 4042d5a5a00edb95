import cv2
import numpy as np
import pytest

import scanner
from scanner.ink import finder
from scanner.ink.finder import _best_apart
from scanner.squaretown import scan_board
from tests.samples import ANSWERS, MAPS, side_by_side


def ruled(cells, pitch, shade=40, margin=90):
    page = np.full((cells * pitch + 2 * margin,) * 2, 235, np.uint8)
    for at in range(margin, margin + cells * pitch + 1, pitch):
        cv2.line(page, (at, margin), (at, margin + cells * pitch), shade, 2)
        cv2.line(page, (margin, at), (margin + cells * pitch, at), shade, 2)
    return page


@pytest.mark.parametrize("size", [3, 4, 6, 9])
def test_a_grid_of_any_size_is_found_clockwise(size):
    (grid,) = scanner.find_grids(ruled(size, 80), size)
    assert np.abs(grid.corners - (90 + 80 * size * np.array([[0, 0], [1, 0], [1, 1], [0, 1]]))).max() < 8


def test_no_small_grid_is_found_in_a_large_one_or_on_squared_paper():
    assert scanner.find_grids(ruled(9, 80), 4) == []
    assert scanner.find_grids(ruled(30, 30, 170, 0), 4) == []


def test_a_grid_that_touches_the_edge_is_whole():
    assert len(scanner.find_grids(ruled(4, 120, margin=2))) == 1


def test_a_freehand_grid_is_found_in_a_tilted_photo():
    (grid,) = scanner.find_grids(MAPS["map-3"])
    assert np.abs(grid.corners - ANSWERS["map-3"]["corners"]).max() < 25


@pytest.mark.parametrize("shape", [(1, 1), (3, 4000), (4000, 3), (40, 40)])
def test_odd_pictures_hold_no_map_and_no_board(shape):
    noise = np.random.default_rng(0).integers(0, 256, shape, np.uint8)
    assert scanner.score_photo(noise).status == scan_board(noise).status == "no-map"


def test_a_grid_that_is_seen_twice_is_reported_once():
    (grid,) = scanner.find_grids(MAPS["map-3"])
    assert _best_apart([grid, grid.scaled(1.0)]) == [grid]


@pytest.mark.parametrize("count", [1, 2])
def test_the_last_look_finds_a_map_that_the_first_ones_missed(count, monkeypatch):
    """Alone, or in the room beside one that they found."""
    photo, seen = side_by_side(*["map-3"] * count), finder._seen

    def half_blind(grey, side, careful=False):
        return seen(
            grey if careful else np.where(np.arange(grey.shape[1]) < grey.shape[1] / count, 200, grey), side, careful
        )

    monkeypatch.setattr(finder, "_seen", half_blind)
    grids = scanner.find_grids(photo)
    assert len(grids) == count
    assert min(np.abs(grid.corners - ANSWERS["map-3"]["corners"]).max() for grid in grids) < 25
