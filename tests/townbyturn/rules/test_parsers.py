import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scanner import WrongCallError, load_deck
from scanner.townbyturn.rules import LINKS, Card, TownMap, find_card, printed_deck
from scanner.townbyturn.rules.cells import parse_cell_pair
from scanner.townbyturn.rules.deck import parse_cards
from scanner.townbyturn.rulings import parse_fixes
from tests.townbyturn.rules.strategies import home_made_cards, played

HOME_MADE = "DRAW: café at A1; ice cream at C1; hat at A3; bus at C3. VISIT: B2. CLOSED: D4. ROAD LIMIT: 8 segments."
PIECES = ["A1", "b2", "E5", "2B", "-", "~", "=", " ", ",", '"', "drum", "card", "turn", "90", "road", "VISIT", "CLOSED"]
PIECES += ["LIMIT", "DRAW", " at ", ":", "\n", "[", "{", "}", "²", "٣", "none", "9" * 30]
junk = st.text(max_size=30) | st.lists(st.sampled_from(PIECES), max_size=14).map("".join)


@given(played(home_made_cards()))
def test_cards_and_maps_survive_their_text(game):
    card, town = game
    assert TownMap.parse(str(town)) == town
    assert Card.parse(str(card)) == Card.parse(str(card).upper()) == card


@given(st.sampled_from(LINKS), st.sampled_from(["-", " ", "", ", ", " – "]), st.sampled_from([str.lower, str.upper]))
def test_cells_are_taken_as_people_type_them(link, between, case):
    assert parse_cell_pair(case(f"{link.first}{between}{link.second}")) == link
    assert parse_cell_pair(f"{str(link.first)[::-1]} {str(link.second)[::-1]}") == link


@pytest.mark.parametrize(
    "parse",
    [
        TownMap.parse,
        Card.parse,
        parse_cards,
        parse_cell_pair,
        lambda text: find_card(text, printed_deck()),
        lambda text: parse_fixes([text], printed_deck()),
    ],
)
@given(text=junk)
def test_any_text_is_parsed_or_refused_in_one_line(parse, text):
    try:
        parse(text)
    except WrongCallError as error:
        assert len(str(error).splitlines()) == 1


@given(
    st.recursive(
        st.none() | st.integers() | st.sampled_from(PIECES),
        lambda inner: (
            st.lists(inner) | st.dictionaries(st.sampled_from(["landmarks", "visit", "closed", "limit"]), inner)
        ),
    )
)
def test_any_json_gives_cards_or_is_refused(data):
    with suppress(WrongCallError):
        assert all(isinstance(card, Card) for card in parse_cards(json.dumps([data])))


@pytest.mark.parametrize("name", ["1", 1, "bun", "BUN", "moon bell", "card 1", str(printed_deck()[0])])
def test_a_card_is_found_by_number_words_or_text(name):
    assert find_card(name, printed_deck()).number == 1


@pytest.mark.parametrize(("name", "words"), [("25", "1 to 24"), ("moon", "Add another"), ("zebra", "No card")])
def test_an_unknown_or_ambiguous_card_is_refused(name, words):
    with pytest.raises(WrongCallError, match=words):
        find_card(name, printed_deck())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text", [HOME_MADE, f"Our cards\r\n\r\n{HOME_MADE}\r\n", HOME_MADE.replace(". ", "\n").upper()]
)
def test_a_file_of_cards_is_read_however_it_was_saved(tmp_path, encoding, text):
    (path := tmp_path / "cards.txt").write_bytes(text.encode(encoding))
    assert [str(card) for card in load_deck(path)[24:]] == [HOME_MADE]


def test_the_json_of_the_cards_command_is_a_file_of_cards(townscan, tmp_path):
    (path := tmp_path / "cards.txt").write_text(HOME_MADE, "utf-8")
    deck = load_deck(path)
    path.write_text(townscan("cards", "--cards", path, "--json").out)
    assert load_deck(path) == deck


def test_a_bad_card_in_a_file_is_named_by_its_line(tmp_path):
    (path := tmp_path / "cards.txt").write_text(f"{HOME_MADE}\n{HOME_MADE.replace('D4', 'E5')}", "utf-8")
    with pytest.raises(WrongCallError, match=r"line 2: .*A1 to D4"):
        load_deck(path)
