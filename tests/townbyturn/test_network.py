import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scanner.townbyturn.marks import link_chances
from scanner.townbyturn.network import TIPS, link_settings
from scanner.townbyturn.rules import CELLS, LINKS, Cell, Link


def settings(roads, landmarks=(), pale=()):
    """By tip, and then by the link's name."""
    chances = np.array([(0.3, 0.7, 0) if str(link) in pale else np.eye(3)[int(link in roads)] for link in LINKS])
    found = link_settings(chances, np.array([cell in landmarks for cell in CELLS]))
    return {tip: dict(zip(map(str, LINKS), column, strict=True)) for tip, column in zip(TIPS, found.T, strict=True)}


def where(values):
    return {link for link, value in values.items() if value}


ROADS = set(map(Link.parse, ("A1-B1", "A1-A2", "A2-B2", "C2-D2")))


def test_a_links_setting_depends_on_the_other_roads_and_the_landmarks():
    found = settings(ROADS, set(map(Cell.parse, ("B3", "B1"))))
    assert where(found["joining"]) == {"A1-B1", "A1-A2", "B2-B3", "B2-C2"}
    assert where(found["landmarks"]) == {"B2-B3"}
    assert where(found["ring"]) == {"B1-B2"}
    assert (found["rivals"]["A1-A2"], found["rivals"]["B2-C2"]) == pytest.approx((math.log(2), 0))
    assert [found["junction"][link] for link in ("D3-D4", "A1-A2", "A2-A3")] == [0, 1, 2]


def test_a_pale_road_speaks_for_the_other_links_but_not_for_itself():
    plain, pale = settings(ROADS)["faint"], settings(ROADS, pale={"A1-B1"})["faint"]
    assert {link for link in plain if pale[link] <= plain[link]} == {"A1-B1"}


@given(st.sets(st.sampled_from(LINKS)), st.sets(st.sampled_from(CELLS)), st.sampled_from(LINKS))
def test_a_links_own_state_is_no_part_of_its_setting(roads, landmarks, link):
    one, other = ([tip[str(link)] for tip in settings(some, landmarks).values()] for some in (roads, roads ^ {link}))
    assert one == other
    assert sum(one[:3]) == 1


@given(
    st.lists(st.floats(-9, 9), min_size=4, max_size=4),
    st.lists(st.floats(-20, 20), min_size=len(TIPS), max_size=len(TIPS)),
)
def test_no_setting_makes_a_link_sure_against_its_ink(scores, setting):
    first, second = np.array([scores]), np.full((1, 4), np.nan)
    by_ink, tipped = (link_chances(first, second, some)[0, 1] for some in (None, np.array([setting])))
    assert tipped < 0.975 if by_ink < 0.8 else tipped > 0.025
    assert tipped > 0.025 if by_ink > 0.2 else tipped < 0.975
