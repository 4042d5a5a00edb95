import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from scanner.ink.models import FITTED
from scanner.townbyturn.marks import link_chances
from scanner.townbyturn.network import ROLES, link_roles
from scanner.townbyturn.rules import CELLS, LINKS, Cell, Link
from scanner.townbyturn.verdict import SURE


def test_a_links_role_depends_on_the_other_roads_and_the_landmarks():
    roads = set(map(Link.parse, ("A1-B1", "A1-A2", "A2-B2", "C2-D2")))
    found = link_roles(np.array([link in roads for link in LINKS]), np.array([c == Cell.parse("B3") for c in CELLS]))
    roles = dict(zip(map(str, LINKS), found, strict=True))
    assert {link for link in roles if roles[link] == "joining"} == {"A1-A2", "B2-B3", "B2-C2"}
    assert {link for link in roles if roles[link] == "ring"} == {"B1-B2"}


@given(st.lists(st.floats(-9, 9), min_size=4, max_size=4), st.sampled_from(ROLES), st.floats(-20, 20))
def test_no_fitted_role_makes_a_link_sure_against_its_ink(scores, role, bias):
    first, second, kept = np.array([scores]), np.full((1, 4), np.nan), FITTED[f"{role}_bias"]
    FITTED[f"{role}_bias"] = bias
    try:
        by_ink, tipped = (link_chances(first, second, roles)[0, 1] for roles in ((), [role]))
    finally:
        FITTED[f"{role}_bias"] = kept
    assert tipped < SURE if by_ink < 0.8 else tipped > 1 - SURE
    assert tipped > 1 - SURE if by_ink > 0.2 else tipped < SURE
