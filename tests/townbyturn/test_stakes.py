import pytest

from scanner.townbyturn.doubts import Doubt
from scanner.townbyturn.rules import Link, TownMap
from scanner.townbyturn.stakes import weigh_stakes

STROKE = frozenset(map(Link.parse, ("A1-B1", "B1-C1")))
DOUBTS = [Doubt(0.1, link) for link in sorted(STROKE)]


def test_two_faint_roads_that_matter_only_together_are_not_passed_over():
    stakes = weigh_stakes(TownMap(), DOUBTS, lambda town: town.roads == STROKE)
    assert stakes.holds < 0.975
    assert set(stakes.weights) == {(doubt, True) for doubt in DOUBTS}


def test_two_roads_that_may_be_false_are_weighed_apart():
    assert weigh_stakes(TownMap(STROKE), DOUBTS, lambda town: not town.roads).holds == pytest.approx(0.99)
