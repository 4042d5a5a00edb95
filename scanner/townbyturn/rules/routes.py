"""The fewest roads that join some cells."""

from collections.abc import Collection, Iterable
from itertools import combinations

from scanner.graph import Graph
from scanner.townbyturn.rules.cards import Card
from scanner.townbyturn.rules.cells import CELLS, LINKS, Cell, Link


def shortest_network(stops: Iterable[Cell], avoid: Collection[Cell] = ()) -> frozenset[Link] | None:
    """A network of fewest roads through all of `stops`, or None if `avoid` walls one of them in.

    A tree has one road fewer than it has cells, so this looks for the fewest extra cells that connect the stops.
    """
    needed = sorted(set(stops))
    spare = [cell for cell in CELLS if cell not in needed and cell not in avoid]
    for count in range(len(spare) + 1):
        for extra in combinations(spare, count):
            cells = {*needed, *extra}
            graph = Graph(link for link in LINKS if cells.issuperset(link))
            if graph.network(needed[0]) == cells:
                routes = [graph.route(cell, needed[0]) or [] for cell in cells]
                return frozenset(Link.between(*route[:2]) for route in routes if len(route) > 1)
    return None


def best_network(card: Card) -> frozenset[Link] | None:
    """A shortest network for the card that stays out of its CLOSED cell."""
    return shortest_network(card.stops, {card.closed})
