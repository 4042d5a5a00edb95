from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scanner.townbyturn.pose import Pose
from scanner.townbyturn.rules import LINKS, Card, TownMap, best_network, printed_deck, score
from scanner.townbyturn.rules.changes import smallest_changes
from scanner.townbyturn.rules.games import Game
from scanner.townbyturn.rules.routes import missing_links, shortest_network
from tests.townbyturn.rules.strategies import home_made_cards, links, played

EXAMPLE_CARD = Card.parse("DRAW: sun at A1; cat at C1; hat at A3; bus at C3. VISIT: B2. CLOSED: D4. ROAD LIMIT: 8")
EXAMPLE = "A1-B1 B1-C1 B1-B2 B2-B3 A3-B3 B3-C3 sun=A1 cat=C1 hat=A3 bus=C3"
DECK = printed_deck()


def joined(stops, roads):
    reached = {stops[0]}
    for _ in roads:
        reached |= {cell for road in roads if reached & set(road) for cell in road}
    return reached >= set(stops)


def test_the_makers_example_scores_three():
    assert score(TownMap.parse(EXAMPLE), EXAMPLE_CARD).points == 3


def test_loose_roads_count_towards_the_limit():
    checks = score(TownMap.parse(f"{EXAMPLE} D1-D2 D2-D3 A4-B4"), EXAMPLE_CARD)
    assert checks.passes == (True, True, False)
    assert checks.careful_route.reason == "9 roads, but the limit is 8"


def test_a_cancelled_link_counts_as_nothing():
    assert score(TownMap.parse(f"{EXAMPLE} ~C4-D4"), EXAMPLE_CARD).points == 3
    assert score(TownMap.parse(EXAMPLE.replace("B3-C3", "~B3-C3")), EXAMPLE_CARD).points == 1


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ("bus=C4", "'bus' is in C4, not C3"),
        ("", "'bus' is missing from C3"),
        ("bus=C3 bus=D1", "'bus' is drawn 2 times, in C3 and D1"),
    ],
)
def test_a_lost_landmark_point_says_why(change, reason):
    assert score(TownMap.parse(EXAMPLE.replace("bus=C3", change)), EXAMPLE_CARD).landmarks == (False, reason)


@given(played())
def test_the_score_equals_a_brute_force_scorer(game):
    card, town = game
    connected = joined(card.stops, town.roads)
    assert score(town, card).passes == (
        sorted(mark for mark in town.landmarks if mark.word in card.words) == sorted(card.landmarks),
        connected,
        connected and len(town.roads) <= card.limit and all(card.closed not in road for road in town.roads),
    )


@given(played(st.sampled_from(DECK) | home_made_cards()))
def test_each_smallest_change_earns_its_point(game):
    card, town = game
    for place, (passed, change) in enumerate(zip(score(town, card).passes, smallest_changes(town, card), strict=True)):
        if passed or change is None:
            best = best_network(card)
            assert passed == (change is None) or best is None or len(best) > card.limit
        else:
            assert score(change.applied(town), card).passes[place]


@given(st.sampled_from(DECK), links.filter(lambda roads: len(roads) > 8))
def test_no_fewer_links_would_join_the_stops(card, roads):
    missing = missing_links(card.stops, roads)
    assert joined(card.stops, roads | missing)
    fewer = combinations(set(LINKS) - roads, len(missing) - 1) if missing else ()
    assert not any(joined(card.stops, roads | set(some)) for some in fewer)


def test_the_deck_has_87_words_of_which_8_are_shared():
    uses = Counter(word for card in DECK for word in card.words)
    assert (len(DECK), len(uses), sum(count > 1 for count in uses.values())) == (24, 87, 8)


def test_every_limit_is_one_more_than_the_shortest_network():
    assert all(card.limit == len(best_network(card)) + 1 for card in DECK)
    assert [card.number for card in DECK if len(shortest_network(card.stops)) < card.limit - 1] == [17, 21, 24]


def test_positions_alone_settle_neither_the_card_nor_the_way_up():
    def cells(number, quarters=0, mirrored=False):
        return {Pose(quarters, mirrored).seen(mark.cell) for mark in DECK[number - 1].landmarks}

    assert cells(19) in [cells(17, quarters) for quarters in range(4)]
    assert cells(9) in [cells(2, quarters, True) for quarters in range(4)]
    assert cells(12, 2) == cells(12)


@pytest.mark.parametrize(
    ("scores", "label"),
    [
        ((1, 1, 1), "under construction"),
        ((2, 1, 1), "taking shape"),
        ((2, 2, 2), "taking shape"),
        ((3, 2, 2), "wonder"),
    ],
)
def test_a_total_has_its_label(scores, label):
    assert Game(list(zip(DECK, scores, strict=False))).label.endswith(label)
