"""What a caller gets for one map, or for a page or file that has none."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import product
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from scanner.errors import TownscanError, WrongCallError
from scanner.questions import Question
from scanner.townbyturn.rules import Card, Deck, Score, TownMap, printed_deck
from scanner.townbyturn.rules.changes import smallest_changes
from scanner.townbyturn.rules.scoring import score as score_town
from scanner.townbyturn.rulings import NAME_THE_CARD, Rulings, parse_fixes
from scanner.wording import listed, place_of

if TYPE_CHECKING:  # a typed map is scored without NumPy
    from PIL.Image import Image

    from scanner.ink.grid import Grid
    from scanner.intake.page import Page
    from scanner.townbyturn.evidence import Evidence
    from scanner.townbyturn.verdict import Verdict

FORMAT = 1
Status: TypeAlias = Literal["sure", "unsure", "no-map", "error"]


@dataclass(frozen=True)
class Reading:
    """A photographed map: what was seen, what the players ruled, and what follows from both."""

    evidence: "Evidence"
    verdict: "Verdict"
    given: Card | None
    photo: "Page"
    rulings: Rulings = field(default_factory=Rulings)

    @property
    def grid(self) -> "Grid":
        """The grid with its first corner at A1, whichever way up the map lies."""
        crossings = self.evidence.grid.crossings
        upright, lines = crossings.copy(), range(len(crossings))
        for x, y in product(lines, lines):
            seen_x, seen_y = self.verdict.pose.place(x, y)
            upright[y, x] = crossings[int(seen_y), int(seen_x)]
        return replace(self.evidence.grid, crossings=upright)


@dataclass(frozen=True, repr=False)
class Result:
    status: Status
    file: str | None = None
    page: int | None = None
    map: int | None = None
    card: Card | None = None
    town: TownMap | None = None
    message: str | None = None
    deck: Deck = field(default_factory=printed_deck)
    reading: Reading | None = None
    fixes: tuple[str, ...] = ()
    as_read: dict[str, Any] | None = None
    """The record's main fields before the first ruling."""

    @property
    def checks(self) -> Score | None:
        return score_town(self.town, self.card) if self.town and self.card else None

    @property
    def score(self) -> int | None:
        return checks.points if (checks := self.checks) else None

    @property
    def questions(self) -> tuple[Question, ...]:
        if self.reading:
            return self.reading.verdict.questions
        return (
            (Question("card", "Which card was this map played to?", otherwise=NAME_THE_CARD),)
            if self.status == "unsure"
            else ()
        )

    @property
    def corners(self) -> list[list[float]] | None:
        """Pixels of the upright photo, in the order A1, D1, D4, A4."""
        return self.reading.grid.corners.round(1).tolist() if self.reading else None

    @property
    def place(self) -> str:
        return place_of(
            self.file or ("the typed map" if self.town and not self.reading else "the photo"), self.page, self.map
        )

    def with_reading(self, reading: Reading) -> "Result":
        judged = reading.verdict
        return replace(
            self, status="unsure" if judged.questions else "sure", card=judged.card, town=judged.town, reading=reading
        )

    def fix(self, *fixes: str) -> "Result":
        """Rescore with the players' rulings, such as `B2-C2=road`, `drum=B4`, `card=drum` or `turn=90`."""
        whole, places = parse_fixes(list(fixes), self.deck)
        if not fixes or self.town is None:
            return self
        if self.reading:
            from scanner.townbyturn.overruling import overruled

            ruled = self.with_reading(overruled(self.reading, self.deck, whole, places))
        elif whole.quarters is not None or whole.mirrored is not None:
            raise WrongCallError("A typed map has no way up to rule on. Type its cells as they should be.")
        else:
            card = whole.card or self.card
            ruled = replace(self, status="sure" if card else "unsure", card=card, town=places.applied(self.town))
        _refuse_strange_words(places.words, ruled.card, self.town)
        return self.ruled_as(ruled, *fixes)

    def ruled_as(self, ruled: "Result", *fixes: str) -> "Result":
        return replace(ruled, fixes=self.fixes + fixes, as_read=self.as_read or self._map_fields())

    def by_hand(self) -> "Result":
        """An empty map to be filled in by rulings, in place of whatever was read."""
        blank = replace(self, town=TownMap(), reading=None, message=None, map=self.map or 1)
        return self.ruled_as(replace(blank, status="sure" if self.card else "unsure"), "map=typed")

    def dismissed(self) -> "Result":
        """For something that was taken for a map and is none."""
        none = replace(
            self, status="no-map", town=None, card=None, reading=None, message="a person ruled that this is no map."
        )
        return self.ruled_as(none, "map=none")

    def _map_fields(self) -> dict[str, Any]:
        town, checks = self.town or TownMap(), self.checks
        return {
            "status": self.status,
            "card": self.card.number if self.card else None,
            "score": checks.points if checks else None,
            "checks": dict(zip(Score._fields, checks.passes, strict=True)) if checks else None,
            "roads": [str(road) for road in sorted(town.roads)],
            "cancelled": [str(link) for link in sorted(town.cancelled)],
            "landmarks": [{"word": word, "cell": str(cell)} for word, cell in town.landmarks],
            "corners": self.corners,
        }

    def to_dict(self) -> dict[str, Any]:
        """The record: plain data, as `docs/record.md` describes it."""
        judged, checks = self.reading.verdict if self.reading else None, self.checks
        changes = smallest_changes(self.town, self.card) if self.town and self.card else ()
        return {
            "format": FORMAT,
            "file": self.file,
            "page": self.page,
            "map": self.map,
            **self._map_fields(),
            "questions": [question.to_dict() for question in self.questions],
            "message": self.message,
            "card_text": str(self.card) if self.card else None,
            "reasons": {name: check.reason for name, check in checks._asdict().items()} if checks else None,
            "changes": {name: str(change) for name, change in zip(Score._fields, changes, strict=False) if change}
            if checks
            else None,
            "text": str(self.town) if self.town else None,
            "hidden": [str(link) for link, read in judged.links.items() if read.hidden] if judged else [],
            "turn": 90 * judged.pose.quarters if judged else None,
            "mirrored": judged.pose.mirrored if judged else None,
            "confidence": round(judged.confidence, 4) if judged else None,
            "rulings": list(self.fixes),
            "as_read": self.as_read,
        }

    def overlay(self) -> "Image":
        """The flattened photo with what was read drawn on it."""
        from scanner.townbyturn.present.overlay import draw_overlay

        return draw_overlay(self)

    def describe(self) -> str:
        """The whole map and its score in sentences, for reading aloud."""
        from scanner.townbyturn.present.sentences import describe

        return describe(self)

    def __str__(self) -> str:
        from scanner.townbyturn.present.terminal import summary

        return summary(self)

    def __repr__(self) -> str:
        return f"<Result {self.file or ''} {self.status}, score {self.score}>"

    def _repr_png_(self) -> bytes | None:
        return self.overlay()._repr_png_() if self.town else None

    def need_reading(self) -> Reading:
        if self.reading is None:
            raise TownscanError(f"{self.place}: {self.message or 'there is no ink to look at. Give a photo.'}")
        return self.reading


def _refuse_strange_words(words: Iterable[str], card: Card | None, town: TownMap) -> None:
    """A misspelt ruling would otherwise change nothing, without a word."""
    for word in words:
        if card and word not in card.words and all(word != landmark.word for landmark in town.landmarks):
            raise WrongCallError(f"{word!r} is not on this map or its card. The card's words are {listed(card.words)}.")
