import numpy as np
import pytest

from scanner.ink.flatten import flatten
from scanner.townbyturn import marks
from scanner.townbyturn.marks import CELL_PLACES, LINK_PLACES, MARGIN, SCALE, link_chances, link_scores, survey
from scanner.townbyturn.views import VIEWS, close_crop, close_input, run_view


@pytest.fixture
def sheet(results):
    reading = results["map-1"].reading
    return flatten(reading.photo, reading.grid, SCALE, MARGIN)


def test_every_view_shows_the_same_links_a_little_differently(sheet):
    scores = np.array([run_view("link", sheet, LINK_PLACES, view)[0][:, :3] for view in VIEWS])
    assert (scores.argmax(2) == link_chances(*link_scores(sheet, survey(sheet))).argmax(1)).all()
    assert len(np.unique(scores, axis=0)) == len(VIEWS)


@pytest.mark.parametrize(("doubtful_for", "views"), [(0, 1), (1, 2), (8, 8)])
def test_a_link_is_looked_at_until_it_is_clear_and_the_views_count_alike(sheet, monkeypatch, doubtful_for, views):
    def answer(view):
        return np.array([[0, 0, 0, -20] if VIEWS.index(view) < doubtful_for else [40, 0, 0, -20]])

    seen = survey(sheet)
    seen.lattice[:4] = np.array([20, 0, 0, -20])[:, None, None]
    seen.lattice[:3, *LINK_PLACES[5]] = 0
    monkeypatch.setattr(marks, "run_view", lambda *arguments: [answer(arguments[-1])])
    _, second = link_scores(sheet, seen)
    assert np.isnan(np.delete(second, 5, 0)).all()
    assert np.allclose(second[5], np.mean([answer(view) for view in VIEWS[:views]], axis=0))


def test_a_link_that_seems_cancelled_gets_a_second_look_however_clear_and_a_clear_road_does_not(sheet):
    seen = survey(sheet)
    seen.lattice[:4] = np.array([20, 0, 0, -20])[:, None, None]
    seen.lattice[:3, *LINK_PLACES[5]], seen.lattice[:3, *LINK_PLACES[9]] = (0, 0, 20), (0, 20, 0)
    _, second = link_scores(sheet, seen)
    assert np.flatnonzero(np.isfinite(second[:, 0])).tolist() == [5]


@pytest.mark.parametrize(("places", "width"), [(LINK_PLACES, 256), (CELL_PLACES, 160)])
def test_every_crop_is_whole_and_has_its_place_in_the_middle(places, width):
    for y, x in places:
        pixels = np.zeros((640, 640), np.uint8)
        pixels[64 * y + 63 : 64 * y + 65, 64 * x + 63 : 64 * x + 65] = 1
        crop = close_crop(pixels, y, x)
        assert crop.shape == (160, width)
        assert np.argwhere(crop).mean(0).tolist() == [79.5, width / 2 - 0.5]


def with_a_line(*greys):
    crop = np.full((160, 256), 200, np.uint8)
    crop[80 : 80 + len(greys)] = np.array(greys)[:, None]
    return close_input(crop)


def test_a_thin_dark_line_and_a_broad_pale_one_differ_only_in_the_fine_layers():
    thin, broad = with_a_line(120, 200), with_a_line(160, 160)
    assert np.array_equal(thin[:2], broad[:2])
    assert np.abs(thin[2:] - broad[2:]).max() > 0.5


def test_a_ghost_stays_faint_in_the_fine_layers():
    ghost, ink = with_a_line(*[180] * 4), with_a_line(*[60] * 4)
    assert ghost[0].max() > 0.7 * ink[0].max()
    assert ghost[2].max() < 0.35 * ink[2].max()
