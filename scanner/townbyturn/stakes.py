"""Which doubts matter: rescore the map with each likely combination of them come true."""

from typing import NamedTuple

from scanner.townbyturn.doubts import Doubt
from scanner.townbyturn.rules import Card, TownMap, score

_LEAST_CHANCE = 1e-4  # of a combination that is worth scoring
_MOST_COMBINATIONS = 200


class Stakes(NamedTuple):
    holds: float
    """The chance that all three checks are as they are on the likeliest map."""
    weights: dict[Doubt, float]
    """For each doubt, the chance that it comes true and so changes a check."""


def _combinations(doubts: list[Doubt]) -> dict[tuple[Doubt, ...], float]:
    """Taking the doubts as independent, but for two about the same word."""
    chances = {tuple[Doubt, ...](): 1.0}
    for doubt in doubts:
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


def weigh_stakes(town: TownMap, card: Card, doubts: list[Doubt]) -> Stakes:
    """Combinations too unlikely to score count against `holds`."""
    outcomes: dict[tuple[Doubt, ...], tuple[bool, ...]] = {}

    def outcome(true: tuple[Doubt, ...]) -> tuple[bool, ...]:
        if true not in outcomes:
            changed = town
            for doubt in true:
                changed = doubt.applied(changed)
            outcomes[true] = score(changed, card).passes
        return outcomes[true]

    holds, weights = 0.0, dict[Doubt, float]()
    for true, chance in _combinations(doubts).items():
        if outcome(true) == outcome(()):
            holds += chance
            continue
        pivotal = [doubt for doubt in true if outcome(tuple(other for other in true if other != doubt)) == outcome(())]
        for doubt in pivotal or true:
            weights[doubt] = weights.get(doubt, 0) + chance / len(pivotal or true)
    return Stakes(holds, weights)
