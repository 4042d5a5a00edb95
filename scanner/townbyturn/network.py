"""What a link would do for the roads and landmarks around it, which tips the reading of doubtful ink.

Players draw roads to join things up, whatever their card. The tip is small and bounded: see `link_chances`.
"""

from itertools import compress

from scanner.arrays import Floats
from scanner.graph import Graph
from scanner.townbyturn.rules import CELLS, LINKS

ROLES = ("stray", "ring", "joining")
"""A road there would lead to an empty cell, join what is joined already, or join two separate things."""


def link_roles(is_road: Floats, is_landmark: Floats) -> list[str]:
    """For each of `LINKS`, given all the others. `is_landmark` is in the order of `CELLS`."""
    roads, landmarks = list(compress(LINKS, is_road.tolist())), set(compress(CELLS, is_landmark.tolist()))
    roles = []
    for link in LINKS:
        others = [road for road in roads if road != link]
        if not landmarks.union(*others).issuperset(link):
            roles.append("stray")
        else:
            roles.append("ring" if link.second in Graph(others).network(link.first) else "joining")
    return roles
