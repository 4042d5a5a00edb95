import numpy as np
import pytest

from scanner.ink.flatten import flatten
from scanner.townbyturn import marks
from scanner.townbyturn.marks import LINK_PLACES, MARGIN, SCALE, link_chances, link_scores, survey
from scanner.townbyturn.views import VIEWS, halved, run_view


@pytest.fixture
def sheet(results):
    reading = results["map-1"].reading
    return flatten(reading.photo, reading.grid, SCALE, MARGIN)


def test_every_view_shows_the_same_links_a_little_differently(sheet):
    scores = np.array([run_view("link", halved(sheet), LINK_PLACES, view)[0][:, :3] for view in VIEWS])
    assert (scores.argmax(2) == link_chances(*link_scores(sheet, survey(sheet))).argmax(1)).all()
    assert len(np.unique(scores, axis=0)) == len(VIEWS)


@pytest.mark.parametrize(("doubtful_for", "views"), [(0, 1), (1, 4), (16, 16)])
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
