"""What a link would do for the roads and landmarks around it, which tips the reading of doubtful ink.

Players draw roads to join things up, whatever their card. The tip is small and bounded: see `link_chances`.
"""

import math
from functools import lru_cache
from itertools import compress
from typing import NamedTuple

import numpy as np

from scanner.arrays import Floats
from scanner.graph import Graph
from scanner.townbyturn.rules import CELLS, LINKS, Cell, Link

_USUAL_ROADS, _MOST_SHORT = 7, 2
_USUAL_FAINTNESS, _LEAST_FAINTNESS = 0.007, 0.0003  # summed chances that a map's roads are bare paper


class Setting(NamedTuple):
    """A link among all the other roads. Each field has a fitted weight."""

    stray: bool
    """A road there would lead to an empty cell."""
    ring: bool
    """It would join what is joined already."""
    joining: bool
    """It would join two separate things."""
    landmarks: bool
    """Each of the two has a landmark."""
    rivals: float
    """The log of the number of links that would join the two."""
    junction: int
    """The roads that meet at its busier end."""
    short: int
    """By how many roads the map is short of a usual one."""


TIPS = (*Setting._fields, "faint")
"""The last is how pale the other roads are: a pen that left one faint line leaves more."""


def faintness(chances: Floats) -> Floats:
    """For each link, the log of how much paler than usual the other roads are."""
    pale = chances[:, 0] * (chances[:, 1] > 0.5)
    return np.log((pale.sum() - pale).clip(_LEAST_FAINTNESS, 1) / _USUAL_FAINTNESS)


def link_settings(chances: Floats, is_landmark: Floats) -> Floats:
    """`LINKS`×`TIPS`, from the links' chances by ink alone. `is_landmark` is in the order of `CELLS`."""
    is_road = chances[:, 1] > 0.5
    network = _settings(tuple(compress(LINKS, is_road.tolist())), frozenset(compress(CELLS, is_landmark.tolist())))
    return np.c_[network, faintness(chances)]


def _setting(link: Link, others: Graph[Cell], count: int, landmarks: frozenset[Cell]) -> Setting:
    meeting = [len(others.neighbours.get(cell, ())) for cell in link]
    around = max(meeting), min(max(_USUAL_ROADS - count, 0), _MOST_SHORT)
    if not all(roads or cell in landmarks for cell, roads in zip(link, meeting, strict=True)):
        return Setting(True, False, False, False, 0, *around)
    if link.second in (one := others.network(link.first)):
        return Setting(False, True, False, False, 0, *around)
    other = others.network(link.second)
    rivals = sum((a in one and b in other) or (b in one and a in other) for a, b in LINKS)
    return Setting(False, False, True, bool(one & landmarks and other & landmarks), math.log(rivals), *around)


@lru_cache(1)  # a sheet asks before its second look and after it, which seldom changes a road
def _settings(roads: tuple[Link, ...], landmarks: frozenset[Cell]) -> Floats:
    whole = Graph(roads)
    return np.array(
        [
            _setting(link, Graph(road for road in roads if road != link), len(roads) - 1, landmarks)
            if link in roads
            else _setting(link, whole, len(roads), landmarks)
            for link in LINKS
        ]
    )
