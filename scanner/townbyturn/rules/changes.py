"""The smallest change to a map that would have earned each lost point."""

from typing import NamedTuple

from scanner.townbyturn.rules.cards import Card, Landmark
from scanner.townbyturn.rules.cells import Link
from scanner.townbyturn.rules.routes import missing_links, shortest_network
from scanner.townbyturn.rules.scoring import score
from scanner.townbyturn.rules.town import TownMap
from scanner.wording import listed


class Change(NamedTuple):
    add: frozenset[Link] = frozenset()
    remove: frozenset[Link] = frozenset()
    draw: tuple[Landmark, ...] = ()
    erase: tuple[Landmark, ...] = ()

    def applied(self, town: TownMap) -> TownMap:
        landmarks = list(town.landmarks)
        for landmark in self.erase:
            landmarks.remove(landmark)
        return TownMap(town.roads - self.remove | self.add, (*landmarks, *self.draw), town.cancelled)

    def __str__(self) -> str:
        more = [*map(str, sorted(self.add)), *(f"'{word}' in {cell}" for word, cell in self.draw)]
        less = [*map(str, sorted(self.remove)), *(f"'{word}' in {cell}" for word, cell in self.erase)]
        return ", ".join(f"{lead} {listed(parts)}" for lead, parts in (("with", more), ("without", less)) if parts)


def _for_landmarks(town: TownMap, card: Card) -> Change:
    surplus = [landmark for landmark in town.landmarks if landmark.word in card.words]
    for landmark in set(card.landmarks) & set(surplus):
        surplus.remove(landmark)
    return Change(draw=tuple(mark for mark in card.landmarks if mark not in town.landmarks), erase=tuple(surplus))


def _for_careful_route(town: TownMap, card: Card) -> Change | None:
    """Every added road may force another out, so the fewest additions also make the fewest changes."""
    network = shortest_network(card.stops, {card.closed}, town.roads, card.limit)
    if network is None:
        return None
    spare = sorted(road for road in town.roads - network if card.closed not in road)
    return Change(network - town.roads, town.roads - network - set(spare[: card.limit - len(network)]))


def smallest_changes(town: TownMap, card: Card) -> tuple[Change | None, Change | None, Change | None]:
    """One for each check, in order: None where it passed, or where a home-made card puts it out of reach."""
    landmarks, connections, careful_route = score(town, card).passes
    return (
        None if landmarks else _for_landmarks(town, card),
        None if connections else Change(missing_links(card.stops, town.roads, {card.closed})),
        None if careful_route else _for_careful_route(town, card),
    )
