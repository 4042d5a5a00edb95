"""How likely a score is to be right, from its doubts and from how often such doubts come true on held-out sheets.

Players draw to win, so a doubt comes true more often if that would win a check than if it would lose one. This weighs
only whether to ask. It never changes what is read.
"""

import math
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from scanner.arrays import Floats
from scanner.ink.models import FITTED
from scanner.townbyturn.doubts import Doubt, LinkReading
from scanner.townbyturn.gaps import likeliest_gap
from scanner.townbyturn.network import faintness
from scanner.townbyturn.rules import Card, Link, Score, TownMap, score
from scanner.townbyturn.stakes import weigh_stakes

KINDS = (*(f"{check}_{way}" for check in Score._fields for way in ("won", "lost")), "copied")
"""Of doubts: the check that one would overturn, and how that check stands; or a second copy of a landmark."""
GAP_MEASURES = ("likeliest", "others", "faint")
LEAST_SHARE = 0.4  # of the ink's own odds against a check, so that wanting a road cannot make doubtful ink sure
_LEAST_CHANCE = 1e-6  # of a road, below which the models' chances say nothing more
_USUAL_CHANCE, _USUAL_OTHER = 0.01, 1e-4  # of a doubt, and of each road in a gap but the likeliest


class Risks(NamedTuple):
    """What may be wrong with a score, by the ink alone."""

    weights: Mapping[str, Mapping[Doubt, float]]
    """See `Stakes.weights`: for each of `KINDS`, and under 'open' for what no reader could settle."""
    unweighed: float
    gap: Doubt | None
    """If the stops are not joined: the likeliest of the roads that would join them."""
    measures: Floats
    """The odds of each of `KINDS`; the number of links in the gap; and `GAP_MEASURES`."""


def _gap(ink: Floats, town: TownMap, card: Card, links: dict[Link, LinkReading]) -> tuple[Doubt | None, list[float]]:
    """A faint pen loses several roads at once, and each alone then seems to change nothing."""
    chances = {link: max(read.road_chance, _LEAST_CHANCE) for link, read in links.items() if not read.ruled}
    if not (gap := likeliest_gap(card.stops, town.roads, chances)):
        return None, [0] * (1 + len(GAP_MEASURES))
    likeliest, *others = (chances[link] for link in gap)
    measures = math.log(likeliest / _USUAL_CHANCE), sum(math.log(other / _USUAL_OTHER) for other in others)
    doubt = Doubt(likeliest, gap[0], cause="hidden" if links[gap[0]].hidden else "")
    return doubt, [len(gap), *measures, float(faintness(ink).max())]


def _kind(doubt: Doubt, passes: tuple[bool, ...], outcome: tuple[bool, ...]) -> str:
    if doubt.is_open or len(doubt.cells) > 1:
        return "open" if doubt.is_open else "copied"
    check = 0 if doubt.word else 1 if outcome[1] != passes[1] else 2
    return KINDS[2 * check + (not passes[check])]


def find_risks(ink: Floats, town: TownMap, card: Card, links: dict[Link, LinkReading], doubts: list[Doubt]) -> Risks:
    """`ink` has the chances of `Marks.links`, and zeros for a link that the players ruled is no road."""
    passes = score(town, card).passes
    stakes = weigh_stakes(town, doubts, lambda town: score(town, card).passes)
    weights = {name: defaultdict[Doubt, float](float) for name in (*KINDS, "open")}
    for (doubt, outcome), weight in stakes.weights.items():
        weights[_kind(doubt, passes, outcome)][doubt] += weight
    chances = [sum(weights[name].values()) for name in KINDS]
    gap, measures = _gap(ink, town, card, links)
    unweighed = max(1 - stakes.holds - sum(stakes.weights.values()), 0)
    return Risks(weights, unweighed, gap, np.array([*(p / max(1 - p, 1e-3) for p in chances), *measures]))


def fitted_odds(measures: Floats) -> Floats:
    """For `Risks.measures`, or rows of them: the odds of each of `KINDS`, and those that the gap is filled."""
    against, (count,), gap = np.split(measures.T, [len(KINDS), len(KINDS) + 1])
    biases = np.exp([FITTED[f"{name}_bias"] for name in KINDS])
    shares = (biases * (against.T / _USUAL_CHANCE + 1e-9) ** (FITTED["doubt_power"] - 1)).clip(LEAST_SHARE)
    powers = [FITTED[f"gap_{name}_power"] for name in GAP_MEASURES]
    filled = (count > 0) * np.exp(FITTED["gap_bias"] + FITTED["long_gap_bias"] * (count - 1) + powers @ gap)
    return np.array([*(shares.T * against), filled])


def weigh_risks(risks: Risks) -> tuple[float, dict[Doubt, float]]:
    """The chance that all three checks are right, and each doubt's part of the rest."""
    *against, filled = odds = fitted_odds(risks.measures).tolist()
    weights = defaultdict(float, risks.weights["open"])
    holds = max(1 - sum(weights.values()) - risks.unweighed, 0) / (1 + sum(odds))
    for name, one in zip(KINDS, against, strict=True):
        total = sum(risks.weights[name].values())
        for doubt, weight in risks.weights[name].items():
            weights[doubt] += holds * one * weight / total
    if risks.gap:
        weights[next((doubt for doubt in weights if doubt.link == risks.gap.link), risks.gap)] += holds * filled
    return holds, weights
