"""The three checks. Nothing else in the product knows how to score."""

from functools import lru_cache
from typing import NamedTuple

from scanner.graph import Graph
from scanner.townbyturn.rules.cards import Card
from scanner.townbyturn.rules.cells import Link
from scanner.townbyturn.rules.town import TownMap
from scanner.wording import counted, listed


class Check(NamedTuple):
    passed: bool
    reason: str


class Score(NamedTuple):
    landmarks: Check
    connections: Check
    careful_route: Check

    @property
    def passes(self) -> tuple[bool, ...]:
        return tuple(check.passed for check in self)

    @property
    def points(self) -> int:
        return sum(self.passes)


def _landmarks(town: TownMap, card: Card) -> Check:
    faults = []
    for word, home in card.landmarks:
        cells = [landmark.cell for landmark in town.landmarks if landmark.word == word]
        if not cells:
            faults.append(f"'{word}' is missing from {home}")
        elif len(cells) > 1:
            faults.append(f"'{word}' is drawn {len(cells)} times, in {listed(cells)}")
        elif cells != [home]:
            faults.append(f"'{word}' is in {cells[0]}, not {home}")
    return Check(not faults, "; ".join(faults) or "all four are drawn once, each in its own cell")


@lru_cache(64)  # weighing doubts about landmarks asks this again and again
def _connections(roads: frozenset[Link], card: Card) -> Check:
    stops = sorted(card.stops)
    networks = Graph(roads).networks(stops)
    if len(networks) == 1:
        return Check(True, f"one network joins {listed(stops)}")
    main = max(networks, key=lambda network: (len(network.intersection(stops)), len(network)))
    joined, cut_off = [stop for stop in stops if stop in main], [stop for stop in stops if stop not in main]
    return Check(False, f"{listed(cut_off)} {'is' if len(cut_off) == 1 else 'are'} cut off from {listed(joined)}")


def _careful_route(town: TownMap, card: Card, connected: bool) -> Check:
    roads, faults = counted(len(town.roads), "road"), []
    if not connected:
        faults.append("it needs the CONNECTIONS point first")
    if len(town.roads) > card.limit:
        faults.append(f"{roads}, but the limit is {card.limit}")
    if trespassing := sorted(road for road in town.roads if card.closed in road):
        faults.append(
            f"{listed(trespassing)} {'enters' if len(trespassing) == 1 else 'enter'} the CLOSED cell, {card.closed}"
        )
    return Check(
        not faults,
        "; ".join(faults) or f"{roads}, within the limit of {card.limit}, and none in the CLOSED cell, {card.closed}",
    )


def score(town: TownMap, card: Card) -> Score:
    connections = _connections(town.roads, card)
    return Score(_landmarks(town, card), connections, _careful_route(town, card, connections.passed))
