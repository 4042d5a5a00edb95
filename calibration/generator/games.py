"""Plan a map as a group would play it to a card, slips included, and say what is truly on it."""

import string

from calibration.generator.plan import Plan, PlannedLandmark, spare_links
from calibration.generator.strokes import Rng, chance, pick, weighted
from scanner.townbyturn.rules import CELLS, Card, Landmark, TownMap
from scanner.townbyturn.rules.routes import shortest_network
from scanner.townbyturn.rules.town import TURNS

SLIPS = {
    "road-missing": 5,
    "extra-roads": 5,
    "road-in-closed-cell": 2,
    "landmark-missing": 2,
    "landmark-unlabelled": 2,
    "landmark-moved": 2,
    "landmark-doubled": 1.5,
    "landmarks-swapped": 1,
}


def _misspelt(rng: Rng, word: str) -> str:
    at = int(rng.integers(1, len(word) - 1))
    return word[:at] + pick(rng, ("", 2 * word[at], pick(rng, string.ascii_lowercase))) + word[at + 1 :]


def _slip(rng: Rng, plan: Plan, kind: str) -> None:
    one, other = (plan.landmarks[index] for index in rng.permutation(len(plan.landmarks))[:2])
    free = [cell for cell in CELLS if cell != plan.closed and all(mark.cell != cell for mark in plan.landmarks)]
    if kind == "road-missing":
        plan.roads.remove(pick(rng, sorted(plan.roads)))
    elif kind == "extra-roads":
        plan.roads.update(spare_links(rng, plan, int(rng.integers(1, 4))))
    elif kind == "road-in-closed-cell":
        plan.roads.update([link for link in spare_links(rng, plan, 24) if plan.closed in link][:1])
    elif kind == "landmark-missing":
        plan.landmarks.remove(one)
    elif kind == "landmark-unlabelled":
        one.labelled = False
    elif kind == "landmark-moved":
        one.cell = min(free, key=lambda cell: rng.random() - 0.5 * cell.touches(one.cell))
    elif kind == "landmark-doubled":
        plan.landmarks.append(PlannedLandmark(one.word, pick(rng, free)))
    else:
        one.cell, other.cell = other.cell, one.cell
    plan.tags.add(kind)


def played_plan(rng: Rng, card: Card, slips: int | None = None) -> tuple[Plan, TownMap]:
    """The plan to draw, and the map that a careful person would read from it."""
    plan = Plan(set(), [PlannedLandmark(*landmark) for landmark in card.landmarks], card.visit, card.closed)
    # Favouring some links at random leads to one of the many networks within the limit.
    plan.roads = set(shortest_network(card.stops, {card.closed}, spare_links(rng, plan, 3), card.limit) or ())
    for _ in range(pick(rng, (0, 1, 1, 2)) if slips is None else slips):
        _slip(rng, plan, weighted(rng, SLIPS))
    while len(plan.roads) + len(plan.landmarks) > TURNS:
        plan.roads.remove(pick(rng, sorted(plan.roads)))
    plan.cancelled = set(spare_links(rng, plan, pick(rng, (0, 0, 0, 1, 1, 2))))
    town = TownMap(
        frozenset(plan.roads),
        tuple(Landmark(mark.word, mark.cell) for mark in plan.landmarks if mark.labelled),
        frozenset(plan.cancelled),
    )
    for mark in plan.landmarks:
        if len(mark.word) > 4 and chance(rng, 0.02):
            mark.word = _misspelt(rng, mark.word)
            plan.tags.add("misspelt")
    if chance(rng, 0.01):
        pick(rng, plan.landmarks).struck = True
        plan.tags.add("struck-out")
    return plan, town
