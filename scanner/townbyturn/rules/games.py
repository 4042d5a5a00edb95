"""A game: three maps and one shared total."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from scanner.errors import WrongCallError
from scanner.townbyturn.rules.cards import Card
from scanner.wording import counted

MAPS = 3
_LABELS = ((7, "a connected little wonder"), (4, "a town taking shape"), (0, "a town under construction"))


def label(total: int) -> str:
    return next(words for least, words in _LABELS if total >= least)


@dataclass(frozen=True)
class Game:
    """Open-planning games are scored alike, but are labelled and never compared with quiet ones."""

    maps: Sequence[tuple[Card, int]]
    open_planning: bool = False
    sure: bool = True
    """False while any of its maps has an open question."""

    def __post_init__(self) -> None:
        if len(self.maps) != MAPS:
            raise WrongCallError(
                f"A game has {MAPS} maps, but this has {counted(len(self.maps), 'map')}. "
                "Give three photos, or one of all three maps."
            )

    @property
    def total(self) -> int:
        return sum(points for _, points in self.maps)

    @property
    def label(self) -> str:
        return label(self.total)

    @property
    def repeated_cards(self) -> list[Card]:
        """Each map should have a new card."""
        return [card for card, uses in Counter(card for card, _ in self.maps).items() if uses > 1]

    def to_dict(self) -> dict[str, object]:
        return {
            "total": self.total,
            "label": self.label,
            "open_planning": self.open_planning,
            "sure": self.sure,
            "repeated_cards": [card.name for card in self.repeated_cards],
        }

    def __str__(self) -> str:
        kind, points = "Open-planning game" if self.open_planning else "Game", [str(p) for _, p in self.maps]
        lines = [f"{kind}: {' + '.join(points)} = {self.total} of {3 * MAPS}, {self.label}."]
        lines += [] if self.sure else ["The total may change once the open questions are answered."]
        lines += [
            f"The card ({card.name}) is used more than once; each map needs a new one." for card in self.repeated_cards
        ]
        return "\n".join(lines)
