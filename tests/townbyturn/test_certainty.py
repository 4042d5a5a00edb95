from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scanner.graph import Graph
from scanner.townbyturn.certainty import LEAST_SHARE
from scanner.townbyturn.gaps import likeliest_gap
from scanner.townbyturn.rules import CELLS, LINKS, Cell, Link, score
from scanner.townbyturn.rulings import Rulings
from scanner.townbyturn.verdict import SURE, verdict

BLANK, ROAD = (1, 0, 0), (0, 1, 0)


@pytest.fixture(scope="module")
def perfect(results):
    assert results["map-1"].score == 3
    return results["map-1"].reading


def needed(reading):
    town, card = reading.verdict.town, reading.verdict.card
    return [road for road in sorted(town.roads) if not score(replace(town, roads=town.roads - {road}), card).passes[1]]


def judged(reading, changes, rulings=None, **cells):
    """The verdict, were every link beyond doubt but for `changes`."""
    chances, read = np.zeros((len(LINKS), 3)), reading.verdict
    for link in LINKS:
        chances[LINKS.index(read.pose.seen_link(link))] = changes.get(link, ROAD if link in read.town.roads else BLANK)
    marks = reading.evidence.marks._replace(links=chances, link_hidden=np.zeros(len(LINKS)), **cells)
    return verdict(replace(reading.evidence, marks=marks), rulings or Rulings())


def test_a_doubtful_road_is_asked_about_sooner_if_it_would_win_a_point_than_if_it_has_won_one(perfect):
    road = needed(perfect)[0]
    has_won, would_win = (judged(perfect, {road: chances}) for chances in ((0.015, 0.985, 0), (0.985, 0.015, 0)))
    assert (has_won.score.points, has_won.questions) == (3, ())
    assert (would_win.score.points, [question.about for question in would_win.questions]) == (1, [str(road)])


@pytest.mark.parametrize("doubt", [0.04, 0.1, 0.3, 0.49])
def test_wanting_a_road_never_makes_doubtful_ink_sure(perfect, doubt):
    for road in needed(perfect):
        read = judged(perfect, {road: (doubt, 1 - doubt, 0)})
        assert 1 - read.confidence > LEAST_SHARE * doubt
        assert [question.about for question in read.questions] == [str(road)]


@pytest.mark.parametrize("is_faint", [False, True])
def test_two_roads_that_a_faint_pen_may_have_lost_together_are_asked_about(perfect, is_faint):
    one, other, pale, *_ = needed(perfect)
    changes = {one: (0.7, 0.3, 0), other: (0.9999, 0.0001, 0), pale: (0.2, 0.8, 0)}
    read = judged(perfect, changes if is_faint else {one: BLANK, other: BLANK})
    assert not read.score.connections.passed
    assert [question.about for question in read.questions] == [str(one)] * is_faint
    assert judged(perfect, changes, Rulings({one: "none"})).confidence > SURE


def test_a_pale_line_that_was_ruled_to_be_no_road_is_no_sign_of_a_faint_pen(perfect):
    for road in needed(perfect):
        read = judged(perfect, {road: (0.45, 0.55, 0)}, Rulings({perfect.verdict.pose.seen_link(road): "none"}))
        assert (read.score.points, read.questions) == (1, ())


@pytest.mark.parametrize("cross", [0.1, 1])
def test_a_cancelled_road_into_the_closed_cell_is_asked_about_if_its_cross_may_be_the_cells_own(perfect, cross):
    link = next(link for link in LINKS if perfect.verdict.card.closed in link)
    crosses = np.zeros(len(CELLS))
    crosses[CELLS.index(perfect.verdict.pose.seen(perfect.verdict.card.closed))] = cross
    read = judged(perfect, {link: (0, 0.01, 0.99)}, cross=crosses)
    assert (read.score.points, [question.about for question in read.questions]) == (3, [str(link)] * (cross < 1))


@pytest.mark.parametrize(("mark", "chance"), [("struck", 0.8), ("picture", 0.2)])
def test_a_landmark_that_seems_struck_out_or_bare_counts_and_is_asked_about(perfect, mark, chance):
    cell, chances = perfect.verdict.card.landmarks[0].cell, getattr(perfect.evidence.marks, mark).copy()
    chances[CELLS.index(perfect.verdict.pose.seen(cell))] = chance
    read = judged(perfect, {}, **{mark: chances})
    assert (read.score.points, [question.about for question in read.questions]) == (3, [str(cell)])


def test_a_gap_follows_traces_of_ink_even_the_long_way_round():
    stops, way = [Cell.parse("A1"), Cell.parse("B1")], [Link.parse(name) for name in ("A2-B2", "A1-A2", "B1-B2")]
    chances = dict.fromkeys(LINKS, 1e-4)
    assert likeliest_gap(stops, frozenset(), chances) == [Link.between(*stops)]
    assert likeliest_gap(stops, frozenset(), chances | dict(zip(way, (0.4, 0.3, 0.2), strict=True))) == way


@given(
    st.sets(st.sampled_from(CELLS), min_size=1, max_size=5),
    st.frozensets(st.sampled_from(LINKS)),
    st.dictionaries(st.sampled_from(LINKS), st.floats(0, 0.5), min_size=10),
)
def test_a_gap_joins_the_stops_whenever_the_links_with_a_chance_can(stops, roads, chances):
    gap, possible = likeliest_gap(stops, roads, chances), {link for link, chance in chances.items() if chance} - roads
    assert set(gap) <= possible
    assert (len(Graph([*roads, *gap]).networks(stops)) == 1) == (len(Graph(roads | possible).networks(stops)) == 1)
    assert not gap or len(Graph(roads).networks(stops)) > 1
