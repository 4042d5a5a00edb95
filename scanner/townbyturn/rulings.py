"""What the players have ruled about a map. They are the final judges."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, TypeAlias

from scanner.errors import WrongCallError
from scanner.townbyturn.rules import Card, Cell, Deck, Landmark, Link, TownMap, find_card
from scanner.townbyturn.rules.cards import tidy_word

LinkState: TypeAlias = Literal["none", "road", "cancelled"]
LINK_STATES: tuple[LinkState, ...] = ("none", "road", "cancelled")

_STATE_WORDS: dict[str, LinkState] = {
    **dict.fromkeys(("none", "no", "nothing", "blank"), "none"),
    **dict.fromkeys(("road", "yes"), "road"),
    **dict.fromkeys(("cancelled", "canceled"), "cancelled"),
}
NAME_THE_CARD = "Name the card, as in card=drum."
_FORMS = "Rulings look like B2-C2=road, B2-C2=none, drum=B4, drum=none, card=drum or turn=90."


@dataclass(frozen=True)
class Rulings:
    """`links` and `words` name cells of the grid as photographed, so they outlast a turn of the map."""

    links: Mapping[Link, LinkState] = field(default_factory=dict)
    words: Mapping[str, tuple[Cell, ...]] = field(default_factory=dict)
    card: Card | None = None
    quarters: int | None = None
    mirrored: bool | None = None
    accepted: frozenset[str] = frozenset()
    """Of `marks` and `photo`: doubts about the whole sheet that the players have waved through."""

    def applied(self, town: TownMap) -> TownMap:
        """For a map whose cells are named as these rulings name them."""
        roads, cancelled = (
            links.difference(self.links) | {link for link, ruled in self.links.items() if ruled == state}
            for links, state in ((town.roads, "road"), (town.cancelled, "cancelled"))
        )
        kept = [landmark for landmark in town.landmarks if landmark.word not in self.words]
        return TownMap(
            roads, (*kept, *(Landmark(word, cell) for word, cells in self.words.items() for cell in cells)), cancelled
        )

    def then(self, later: "Rulings") -> "Rulings":
        return Rulings(
            {**self.links, **later.links},
            {**self.words, **later.words},
            later.card or self.card,
            self.quarters if later.quarters is None else later.quarters,
            self.mirrored if later.mirrored is None else later.mirrored,
            self.accepted | later.accepted,
        )


class Fixes(NamedTuple):
    """Rulings as typed: the links and cells in `places` still have the map's names."""

    whole: Rulings
    places: Rulings


def _parse_fix(fix: str, deck: Deck) -> Rulings:
    subject, equals, value = (tidy_word(part) for part in fix.partition("="))
    if not (subject and equals and value):
        raise WrongCallError(f"{fix!r} is not a ruling. {_FORMS}")
    if re.fullmatch(r"([a-z]\d+|\d+[a-z])\W*([a-z]\d+|\d+[a-z])", subject):
        if value not in _STATE_WORDS:
            raise WrongCallError(f"{fix!r}: a link is road, cancelled or none.")
        return Rulings(links={Link.parse(subject): _STATE_WORDS[value]})
    # Cells come before the keywords, as a home-made card may have a landmark called "card".
    if re.fullmatch(r"(?:(?:[a-z]\d+|\d+[a-z])(?:[ ,+]+|$))+|none", value):
        return Rulings(
            words={
                subject.strip("\"'"): tuple(Cell.parse(name) for name in re.findall(r"\w+", value) if name != "none")
            }
        )
    if subject == "card":
        return Rulings(card=find_card(value, deck))
    if subject == "turn":
        if value not in ("0", "90", "180", "270", "-90"):
            raise WrongCallError(
                f"{fix!r}: the turn is 0, 90, 180 or 270, "
                "the degrees by which the map lies turned clockwise in the photo."
            )
        return Rulings(quarters=int(value) // 90 % 4)
    if subject == "mirrored" and value in ("yes", "no"):
        return Rulings(mirrored=value == "yes")
    if subject in ("marks", "photo") and value == "ok":
        return Rulings(accepted=frozenset({subject}))
    raise WrongCallError(f"{fix!r} is not a ruling. {_FORMS}")


def parse_fixes(fixes: list[str], deck: Deck) -> Fixes:
    """Where two rulings are about the same thing, the later one stands."""
    rulings = Rulings()
    for fix in fixes:
        rulings = rulings.then(_parse_fix(fix, deck))
    return Fixes(replace(rulings, links={}, words={}), Rulings(rulings.links, rulings.words))
