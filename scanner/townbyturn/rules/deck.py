"""The 24 printed cards, home-made ones, and finding a card by what people call it."""

import json
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

from scanner.errors import WrongCallError
from scanner.textfiles import json_records, read_text
from scanner.townbyturn.rules.cards import EXAMPLE_TEXT, Card, Landmark, tidy_word
from scanner.townbyturn.rules.cells import Cell
from scanner.townbyturn.rules.town import TownMap
from scanner.wording import listed

Deck: TypeAlias = tuple[Card, ...]

MOST_HOME_MADE_CARDS = 500
LARGEST_CARD_FILE = 1_000_000  # bytes


def _from_json(entry: dict[str, Any], number: int | None = None) -> Card:
    fields = {key.lower(): value for key, value in entry.items()}
    landmarks = tuple(Landmark(tidy_word(word), Cell.parse(cell)) for word, cell in fields["landmarks"].items())
    return Card(landmarks, Cell.parse(fields["visit"]), Cell.parse(fields["closed"]), int(str(fields["limit"])), number)


@cache
def printed_deck() -> Deck:
    entries = json.loads(Path(__file__).with_name("cards.json").read_bytes())
    return tuple(_from_json(entry, entry["card"]) for entry in entries)


def with_cards(deck: Deck, cards: Iterable[Card]) -> Deck:
    """The deck with the cards that it lacks: a copy would make every sheet of that card look doubtful."""
    for card in cards:
        if not any(card.same_as(known) for known in deck):
            deck += (card,)
    return deck


def _parse_json_cards(text: str) -> list[Card]:
    try:
        return [Card.parse(entry) if isinstance(entry, str) else _from_json(entry) for entry in json_records(text)]
    except WrongCallError:
        raise
    except (ValueError, KeyError, AttributeError) as error:
        cause = f"a card has no {error}" if isinstance(error, KeyError) else error
        raise WrongCallError(
            f"This is not a JSON list of cards ({cause}). Give each its landmarks, visit, closed and limit."
        ) from error


def parse_cards(text: str) -> list[Card]:
    """Read JSON in the deck's own form, or cards' texts: each starts at DRAW, or has a line of its own."""
    if text.lstrip().startswith(("[", "{")):
        return _parse_json_cards(text)
    drafts: list[tuple[int, str]] = []
    for number, line in enumerate(text.splitlines(), 1):
        if line.lstrip().startswith("#") or not re.search(r"(?i)\b[a-z] ?\d\b|\blimit\W*\d|\bdraw\W*$", line):
            continue  # a comment, a title or an empty row
        unfinished = drafts and not all(
            re.search(rf"(?i)\b{part}\b", drafts[-1][1]) for part in ("visit", "closed", "limit")
        )
        if unfinished and not re.search(r"(?i)\bdraw\b", line):
            drafts[-1] = (drafts[-1][0], f"{drafts[-1][1]}; {line}")
        else:
            drafts.append((number, line))
    cards = []
    for number, draft in drafts:
        try:
            cards.append(Card.parse(draft))
        except WrongCallError as error:
            raise WrongCallError(f"line {number}: {error}") from error
    return cards


def load_deck(path: str | Path | None = None) -> Deck:
    """The printed deck, with the home-made cards in a file."""
    if path is None:
        return printed_deck()
    text = read_text(Path(path), LARGEST_CARD_FILE)
    try:
        cards = parse_cards(text)
    except WrongCallError as error:
        raise WrongCallError(f"{path}: {error}") from error
    if len(cards) > MOST_HOME_MADE_CARDS:
        raise WrongCallError(
            f"{path}: a file holds at most {MOST_HOME_MADE_CARDS} cards. Keep only those that were played."
        )
    if not cards:
        raise WrongCallError(f"{path}: there is no card in it. Write one a line, like: {EXAMPLE_TEXT}")
    return with_cards(printed_deck(), cards)


def find_card(name: str | int | Card, deck: Deck) -> Card:
    """A card by its number, by enough of its words (or their beginnings), or by its whole text."""
    text = tidy_word(str(name))
    if isinstance(name, Card) or re.search(r"\b(?:at [a-z] ?\d|limit\W*\d)", text):
        card = name if isinstance(name, Card) else Card.parse(text)
        return next((known for known in deck if known.same_as(card)), card)
    if number := re.fullmatch(r"(?:card ?|#)?(-?[0-9]{1,9})", text):
        numbered = [card for card in deck if card.number == int(number[1])]
        if not numbered:
            raise WrongCallError(
                f"There is no card {number[1]}. "
                "Give a number from 1 to 24, or a word from the card; `townscan cards` lists them."
            )
        return numbered[0]
    asked = re.findall(r"\w+", text)
    for matches in (str.__eq__, str.startswith):
        found = [
            card
            for card in deck
            if asked and all(any(matches(word, part) for word in re.findall(r"\w+", card.name)) for part in asked)
        ]
        if len(found) == 1:
            return found[0]
        if found:
            choices = listed((f"({card.name})" for card in found[:6]), "or")
            raise WrongCallError(
                f"{text!r} fits {len(found)} cards, such as {choices}. Add another of the card's words."
            )
    raise WrongCallError(
        f"No card has the words {text!r}. `townscan cards` lists them; for a home-made card, give its whole text."
    )


def card_of(town: TownMap, deck: Deck) -> Card:
    """The card that a typed map's words point to.

    One word is too few: some are on several cards, or on home-made ones.
    """
    words = {landmark.word for landmark in town.landmarks}
    merits = [(len(words.intersection(card.words)), len({*town.landmarks} & {*card.landmarks})) for card in deck]
    best = max(merits)
    if best[0] < 2 or 2 * best[0] <= len(words) or merits.count(best) > 1:
        raise WrongCallError("The map's words single out no card. Name the card with --card.")
    return deck[merits.index(best)]
