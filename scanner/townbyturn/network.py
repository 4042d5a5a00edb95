"""What a link would do for the roads and landmarks around it, which tips the reading of doubtful ink.

Players draw roads to join things up, whatever their card. The tip is small and bounded: see `link_chances`.
"""

from functools import lru_cache
from itertools import compress

from scanner.arrays import Floats
from scanner.graph import Graph
from scanner.townbyturn.rules import CELLS, LINKS, Cell, Link

ROLES = ("stray", "ring", "joining")
"""A road there would lead to an empty cell, join what is joined already, or join two separate things."""


def link_roles(is_road: Floats, is_landmark: Floats) -> tuple[str, ...]:
    """For each of `LINKS`, given all the others. `is_landmark` is in the order of `CELLS`."""
    return _roles(tuple(compress(LINKS, is_road.tolist())), frozenset(compress(CELLS, is_landmark.tolist())))


@lru_cache(1)  # a sheet asks before its second look and after it, which seldom changes a road
def _roles(roads: tuple[Link, ...], landmarks: frozenset[Cell]) -> tuple[str, ...]:
    roles = []
    for link in LINKS:
        others = [road for road in roads if road != link]
        if not landmarks.union(*others).issuperset(link):
            roles.append("stray")
        else:
            roles.append("ring" if link.second in Graph(others).network(link.first) else "joining")
    return tuple(roles)
