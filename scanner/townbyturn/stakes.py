"""Which doubts matter: rescore the map with each likely combination of them come true."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import Generic, NamedTuple, TypeVar

from scanner.townbyturn.doubts import Doubt
from scanner.townbyturn.rules import TownMap

_LEAST_CHANCE = 1e-4  # of a combination that is worth scoring
_MOST_COMBINATIONS = 200
_SAME_PEN = 8  # times the odds of a missed road, once another is missed: a faint pen seldom draws only one

Outcome = TypeVar("Outcome", bound=Hashable)


class Stakes(NamedTuple, Generic[Outcome]):
    holds: float
    """The chance that the outcome is as it is on the likeliest map."""
    weights: dict[tuple[Doubt, Outcome], float]
    """The chance that a doubt comes true, and so leads to that other outcome."""


def _is_missed_road(doubt: Doubt, town: TownMap) -> bool:
    return doubt.link is not None and doubt.link not in town.roads


def _chance_given(doubt: Doubt, true: tuple[Doubt, ...], town: TownMap) -> float:
    """Doubts are independent, but for two about the same word, and for missed roads."""
    if doubt.word and any(other.word == doubt.word for other in true):
        return 0
    if _is_missed_road(doubt, town) and any(_is_missed_road(other, town) for other in true):
        return _SAME_PEN * doubt.chance / (1 + (_SAME_PEN - 1) * doubt.chance)
    return doubt.chance


def _combinations(doubts: list[Doubt], town: TownMap) -> dict[tuple[Doubt, ...], float]:
    chances = {tuple[Doubt, ...](): 1.0}
    for doubt in sorted(doubts, key=lambda doubt: -doubt.chance):
        if doubt.chance < _LEAST_CHANCE:
            break
        onward = {}
        for true, chance in chances.items():
            both = chance * _chance_given(doubt, true, town)
            onward[true] = chance - both
            if both > _LEAST_CHANCE:
                onward[*true, doubt] = both
        chances = dict(sorted(onward.items(), key=lambda item: (bool(item[0]), -item[1]))[:_MOST_COMBINATIONS])
    return chances


def weigh_stakes(town: TownMap, doubts: list[Doubt], judge: Callable[[TownMap], Outcome]) -> Stakes[Outcome]:
    """`judge` gives the outcome that matters. Combinations too unlikely to score count against `holds`."""
    outcomes: dict[tuple[Doubt, ...], Outcome] = {}

    def outcome(true: tuple[Doubt, ...]) -> Outcome:
        if true not in outcomes:
            changed = town
            for doubt in true:
                changed = doubt.applied(changed)
            outcomes[true] = judge(changed)
        return outcomes[true]

    holds, weights = 0.0, defaultdict[tuple[Doubt, Outcome], float](float)
    for true, chance in _combinations(doubts, town).items():
        if outcome(true) == outcome(()):
            holds += chance
            continue
        pivotal = [doubt for doubt in true if outcome(tuple(other for other in true if other != doubt)) == outcome(())]
        for doubt in pivotal or true:
            weights[doubt, outcome(true)] += float(chance) / len(pivotal or true)
    return Stakes(float(holds), weights)
