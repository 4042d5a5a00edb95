"""A card, and its text."""

import re
import unicodedata
from dataclasses import dataclass, field
from typing import NamedTuple

from scanner.errors import WrongCallError
from scanner.townbyturn.rules.cells import LINKS, Cell

LONGEST_CARD_TEXT = 1000  # characters; the printed cards have about 110
EXAMPLE_TEXT = "DRAW: bun at D1; oven at B4; bell at C4; moon at A2. VISIT: A3. CLOSED: C2. ROAD LIMIT: 9 segments."

_CELL = r"[a-z] ?\d+\b"
# A landmark may itself be called "visit", so a heading is known by the cell or number that follows it.
_HEADINGS = {
    "VISIT": re.compile(rf"\bvisit[ :=]*({_CELL})"),
    "CLOSED": re.compile(rf"\bclosed[ :=]*({_CELL})"),
    "ROAD LIMIT": re.compile(r"\b(?:road )?limit[ :=]*(\d+)(?: segments?| roads?)?"),
}
_LANDMARK = re.compile(rf"([^\W_][\w '\u2019-]*?)(?: at | in | ?[:=@] ?| )({_CELL})")


def tidy_word(word: str) -> str:
    """Letter case and spacing never matter."""
    return " ".join(unicodedata.normalize("NFC", word).lower().split())


class Landmark(NamedTuple):
    word: str
    cell: Cell


@dataclass(frozen=True)
class Card:
    """`number` is the place in the printed deck, or None for a home-made card."""

    landmarks: tuple[Landmark, ...]
    visit: Cell
    closed: Cell
    limit: int
    number: int | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        if len(self.landmarks) != 4 or len(set(self.words)) != 4:
            named = ", ".join(self.words) or "none"
            raise WrongCallError(
                f"A card needs four different landmarks, but this has {named}. Write it like: {EXAMPLE_TEXT}"
            )
        if len({*self.stops, self.closed}) != 6:
            raise WrongCallError(
                "A card's four landmarks, VISIT and CLOSED need six different cells. Move the one that is doubled."
            )
        if not 1 <= self.limit <= len(LINKS):
            raise WrongCallError(f"A ROAD LIMIT of {self.limit} is impossible. Give one from 1 to {len(LINKS)}.")

    @property
    def words(self) -> tuple[str, ...]:
        return tuple(landmark.word for landmark in self.landmarks)

    @property
    def stops(self) -> tuple[Cell, ...]:
        """The five cells that the roads must join."""
        return (*(landmark.cell for landmark in self.landmarks), self.visit)

    @property
    def name(self) -> str:
        """The printed cards carry no numbers, so people know them by their words."""
        return ", ".join(self.words)

    def same_as(self, other: "Card") -> bool:
        """Equal but for the order of the landmarks."""
        return (set(self.landmarks), self.visit, self.closed, self.limit) == (
            set(other.landmarks),
            other.visit,
            other.closed,
            other.limit,
        )

    def __str__(self) -> str:
        draw = "; ".join(f"{word} at {cell}" for word, cell in self.landmarks)
        return f"DRAW: {draw}. VISIT: {self.visit}. CLOSED: {self.closed}. ROAD LIMIT: {self.limit} segments."

    @classmethod
    def parse(cls, text: str) -> "Card":
        """Read a card's text, in any letter case, order of parts and punctuation."""
        if len(text) > LONGEST_CARD_TEXT:
            raise WrongCallError(
                f"A card's text has at most {LONGEST_CARD_TEXT} characters. Write it like: {EXAMPLE_TEXT}"
            )
        rest, values = tidy_word(text), []
        for heading, pattern in _HEADINGS.items():
            found = pattern.findall(rest)
            if len(found) != 1:
                raise WrongCallError(
                    f"The card has {'more than one' if found else 'no'} {heading}. Write it like: {EXAMPLE_TEXT}"
                )
            values.append(found[0])
            rest = pattern.sub(";", rest)
        rest = re.sub(r"^.*?\bdraw\b(?! at )", "", rest)
        landmarks = tuple(
            Landmark(word.removeprefix("and "), Cell.parse(cell)) for word, cell in _LANDMARK.findall(rest)
        )
        return cls(landmarks, Cell.parse(values[0]), Cell.parse(values[1]), int(values[2]))
