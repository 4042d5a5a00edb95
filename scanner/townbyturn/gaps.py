"""Where stops are cut off: the roads that are likeliest to be there after all, and to join them."""

import heapq
import math
from collections.abc import Collection, Mapping

from scanner.graph import Graph
from scanner.townbyturn.rules import CELLS, LINKS, Cell, Link

_WAYS = {cell: [(link, link[link.first == cell]) for link in LINKS if cell in link] for cell in CELLS}


def _way_on(joined: frozenset[Cell], stops: Collection[Cell], costs: Mapping[Link, float]) -> tuple[Link, ...] | None:
    """The cheapest way from `joined` to another of the stops."""
    waiting, seen = [(0.0, cell, tuple[Link, ...]()) for cell in sorted(joined)], set()
    while waiting:
        cost, cell, way = heapq.heappop(waiting)
        if cell in stops and cell not in joined:
            return way
        if cell not in seen:
            seen.add(cell)
            for link, other in _WAYS[cell]:
                if link in costs and other not in seen:
                    heapq.heappush(waiting, (cost + costs[link], other, (*way, link)))
    return None


def likeliest_gap(stops: Collection[Cell], roads: frozenset[Link], chances: Mapping[Link, float]) -> list[Link]:
    """Links that would join all of `stops`, the likeliest first, or none if that takes a link with no chance.

    The nearest stop is joined first, which for three networks or more may not be the very best way.
    """
    costs = {link: -math.log(chance) for link, chance in chances.items() if chance} | dict.fromkeys(roads, 0)
    links = set(roads)
    while not (joined := Graph(links).network(min(stops))).issuperset(stops):
        if not (way := _way_on(joined, stops, costs)):
            return []
        links.update(way)
    return sorted(links - roads, key=lambda link: (costs[link], link))
