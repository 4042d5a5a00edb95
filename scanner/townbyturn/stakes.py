"""Which doubts matter: rescore the map with each likely combination of them come true."""

from collections.abc import Callable
from typing import NamedTuple

from scanner.townbyturn.doubts import Doubt
from scanner.townbyturn.rules import TownMap

_LEAST_CHANCE = 1e-4  # of a combination that is worth scoring
_MOST_COMBINATIONS = 200


class Stakes(NamedTuple):
    holds: float
    """The chance that the outcome is as it is on the likeliest map."""
    weights: dict[Doubt, float]
    """For each doubt, the chance that it comes true and so changes the outcome."""


def _combinations(doubts: list[Doubt]) -> dict[tuple[Doubt, ...], float]:
    """Taking the doubts as independent, but for two about the same word."""
    chances = {tuple[Doubt, ...](): 1.0}
    for doubt in sorted(doubts, key=lambda doubt: -doubt.chance):
        if doubt.chance < _LEAST_CHANCE:
            break
        onward = {}
        for true, chance in chances.items():
            possible = not (doubt.word and any(other.word == doubt.word for other in true))
            onward[true] = chance * (1 - doubt.chance * possible)
            if possible and chance * doubt.chance > _LEAST_CHANCE:
                onward[*true, doubt] = chance * doubt.chance
        chances = dict(sorted(onward.items(), key=lambda item: (bool(item[0]), -item[1]))[:_MOST_COMBINATIONS])
    return chances


def weigh_stakes(town: TownMap, doubts: list[Doubt], judge: Callable[[TownMap], object]) -> Stakes:
    """`judge` gives the outcome that matters. Combinations too unlikely to score count against `holds`."""
    outcomes: dict[tuple[Doubt, ...], object] = {}

    def outcome(true: tuple[Doubt, ...]) -> object:
        if true not in outcomes:
            changed = town
            for doubt in true:
                changed = doubt.applied(changed)
            outcomes[true] = judge(changed)
        return outcomes[true]

    holds, weights = 0.0, dict[Doubt, float]()
    for true, chance in _combinations(doubts).items():
        if outcome(true) == outcome(()):
            holds += chance
            continue
        pivotal = [doubt for doubt in true if outcome(tuple(other for other in true if other != doubt)) == outcome(())]
        for doubt in pivotal or true:
            weights[doubt] = weights.get(doubt, 0) + chance / len(pivotal or true)
    return Stakes(float(holds), {doubt: float(weight) for doubt, weight in weights.items()})
