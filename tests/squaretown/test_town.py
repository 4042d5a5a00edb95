from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scanner import WrongCallError
from scanner.squaretown import advice, legal_ends, warnings, why_not
from scanner.squaretown.rules.effects import EXAMPLES, Effect
from scanner.squaretown.rules.tokens import KINDS, parse_request, tokens_text
from scanner.squaretown.rules.town import Placement, Town, layout_text, parse_layout, tidied
from tests.squaretown.towns import cross, random_town

TOWN = Town.arranged([cross()] * 3, "A B / C .")


def names(spots):
    return " ".join(map(str, spots))


def brute_force(town, route, steps, closed):
    ways = [to for to in town.graph.neighbours.get(route[-1], ()) if to not in closed and [to] != route[-2:-1]]
    if not (steps and ways):
        return {route[-1]}
    return {end for to in ways for end in brute_force(town, [*route, to], steps - 1, closed)}


@given(st.integers(), st.integers(1, 9))
def test_the_legal_moves_equal_a_brute_force_search(seed, steps):
    town = random_town(chance := Random(seed))
    start, closed = chance.choice(town.spots), set(chance.sample(town.spots, 2))
    ends = legal_ends(town, start, steps, closed)
    assert set(ends) == brute_force(town, [start], steps, closed)
    assert all(str(spot) in why_not(town, start, steps, spot, closed) for spot in set(town.spots) - set(ends))


def test_a_dead_end_and_a_free_exit_stop_a_pawn_early():
    assert names(legal_ends(TOWN, TOWN.spot("a0"), 4)) == "A2 A8 A9 B7 C1"


@pytest.mark.parametrize(("end", "words"), [("A3", "may not turn back"), ("B0", "5 squares away"), ("A0", "no ring")])
def test_an_illegal_end_says_why(end, words):
    assert words in why_not(TOWN, TOWN.spot("A0"), 4, TOWN.spot(end))


def test_facing_exits_are_joined_however_the_boards_are_turned():
    assert list(map(names, Town.arranged([cross()] * 3, "a b90; c180").seams)) == ["A4 B6", "A6 C6"]


def test_the_suggestion_turns_a_board_that_lacks_an_exit():
    town = Town.arranged([cross(), cross(exits=(2, 4, 6, None)), cross()])
    assert town.layout[1].quarters
    assert warnings(town) == []


def test_a_town_warns_of_lost_boards_and_short_tokens():
    notes = warnings(Town.arranged([cross(bring={"tools": 10}), cross(), cross()], "A B . C"))
    assert [note.split(".")[0].split(":")[0] for note in notes] == [
        "Board C cannot be reached",
        "The crown of A asks for more than the 9 tools that there are",
        "The town will run out of tools",
    ]


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"exits": (2, None, 6, 8)}, "right exit is missing"),
        ({"links": cross().links - {(7, 8)}}, "left exit, square 8, is cut off"),
        ({"crown": 1}, "not a dead end"),
        ({"crown": None}, "no crown"),
        ({"bring": {"money": 9}}, "far too hard"),
        ({"written": frozenset({9})}, "writing on 1 square"),
        ({"suggested": {}}, "handing out"),
    ],
)
def test_each_fault_of_a_board_gets_one_note(changes, words):
    good = {"bring": {"tools": 4}, "written": frozenset(range(10)), "suggested": {3: Effect("gain")}}
    assert advice(cross(**good)) == []
    (note,) = advice(cross(**good | changes))
    assert words in note


@given(st.lists(st.builds(Placement, *[st.integers(-3, 3)] * 3), min_size=1, max_size=9, unique_by=lambda p: p[:2]))
def test_an_arrangement_survives_its_text(places):
    assert parse_layout(layout_text(tidied(places)).lower(), len(places)) == tidied(places)


@given(st.dictionaries(st.sampled_from(KINDS), st.integers(1, 12), min_size=1))
def test_a_request_survives_its_text(bring):
    assert parse_request(f"Bring {tokens_text(bring).upper()}!") == bring


@given(st.sampled_from(EXAMPLES), st.integers(1, 9), st.sampled_from((None, *KINDS)))
def test_an_effect_survives_its_text(example, times, kind):
    effect = Effect.parse(text := str(example._replace(times=times, kind=kind)))
    assert (effect.action, str(effect)) == (example.action, text)


@pytest.mark.parametrize("parse", [parse_request, Effect.parse, lambda text: parse_layout(text, 3), TOWN.spot])
@given(
    st.text(max_size=20) | st.lists(st.sampled_from(["A", "b90", "/", ".", "2", "²", " ", "gain", "tool"])).map("".join)
)
def test_any_text_is_parsed_or_refused_in_one_line(parse, text):
    try:
        parse(text)
    except WrongCallError as error:
        assert len(str(error).splitlines()) == 1
