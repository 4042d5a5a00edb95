from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scanner import WrongCallError
from scanner.townbyturn.rules.table import Table

DECK = [f"card {number}" for number in range(24)]


def seated(count):
    return Table([f"P{number}" for number in range(count)])


def play_a_game(table, chance):
    table.start(DECK, False)
    while table.playing:
        table.deal(DECK, chance)
        table.finish_round(table.round.card)
    return table.rounds


@given(st.integers(4, 12), st.integers(0, 16))
def test_the_next_map_starts_with_whoever_would_have_been_next(count, counted_turns):
    table = seated(count)
    table.start(DECK, False)
    for _ in range(counted_turns):
        table.take_turn()
    table.finish_round(DECK[0])
    assert table.rounds[0].keeper != table.rounds[0].starter
    assert table.round.starter == f"P{16 % count}"
    assert table.round.keeper != table.rounds[0].keeper
    assert Table.from_dict(table.to_dict()) == table


@given(st.integers())
def test_used_cards_stay_out_until_fewer_than_three_remain(seed):
    table, chance = seated(4), Random(seed)
    table.set_aside = [DECK[0]]
    dealt = [played.card for _ in range(8) for played in play_a_game(table, chance)]
    assert len(set(dealt[:21])) == 21
    assert DECK[0] not in dealt


def test_a_leaver_hands_on_their_turn():
    table = seated(5)
    table.start(DECK, False)
    table.leave("P0")
    assert (table.round.player, table.round.starter) == ("P1", "P1")


def test_a_game_needs_four_players_with_different_names():
    table = seated(3)
    with pytest.raises(WrongCallError, match="4 to 12"):
        table.start(DECK, False)
    with pytest.raises(WrongCallError, match="already"):
        table.join(" p1 ")
