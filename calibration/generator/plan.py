"""What a group meant to draw, before any ink."""

from dataclasses import dataclass, field
from typing import NamedTuple

from calibration.generator.handwriting import Line, random_text
from calibration.generator.library import Library
from calibration.generator.strokes import Rng, chance, pick, weighted
from scanner.townbyturn.rules.cells import CELLS, LINKS, Cell, Link


@dataclass
class PlannedLandmark:
    word: str
    cell: Cell
    labelled: bool = True
    pictured: bool = True
    struck: bool = False
    line: Line | None = None  # a whole word as somebody really wrote it


@dataclass
class Plan:
    roads: set[Link]
    landmarks: list[PlannedLandmark]
    visit: Cell
    closed: Cell
    cancelled: set[Link] = field(default_factory=set)
    barely: set[Link] = field(default_factory=set)  # lines that only just enter the next cell
    also_closed: list[Cell] = field(default_factory=list)
    tags: set[str] = field(default_factory=set)


class Crowding(NamedTuple):
    """How much a training map holds. Pairs are the fewest and one more than the most."""

    roads: tuple[int, int] = (5, 13)
    landmarks: tuple[int, int] = (4, 10)
    unlabelled: float = 7  # landmarks in a hundred
    cancelled: tuple[int, ...] = (0, 1, 1, 2, 2, 3, 4)  # one is picked
    crosses: int = 1


USUAL = Crowding()
CROWDED = Crowding(roads=(10, 17), landmarks=(9, 14), unlabelled=25, cancelled=(1, 2, 3, 3, 4, 5), crosses=3)
"""Most of the models' trouble is ink over ink."""


def spare_links(rng: Rng, plan: Plan, count: int) -> list[Link]:
    """Unused links, most of them beside a road, as mistakes are."""
    used = plan.roads | plan.cancelled | plan.barely
    reached = {cell for link in plan.roads for cell in link}
    free = [link for link in LINKS if link not in used]
    return sorted(free, key=lambda link: rng.random() * (1 if reached & set(link) else 3))[:count]


def training_plan(rng: Rng, library: Library, crowding: Crowding = USUAL) -> Plan:
    """A busy map that follows no card, so that no model can learn where roads or words ought to be."""
    reached, roads = {pick(rng, CELLS)}, set[Link]()
    for _ in range(int(rng.integers(0, 3) if chance(rng, 0.04) else rng.integers(*crowding.roads))):
        touching = (1, 2) if chance(rng, 0.15) else (0, 1) if chance(rng, 0.12) else (1,)
        link = pick(
            rng, [link for link in LINKS if link not in roads and len(reached & set(link)) in touching] or LINKS
        )
        roads.add(link)
        reached |= set(link)
    plan = Plan(roads, [], pick(rng, CELLS), pick(rng, CELLS))
    plan.cancelled = set(spare_links(rng, plan, pick(rng, crowding.cancelled)))
    plan.barely = set(spare_links(rng, plan, chance(rng, 0.08)))
    plan.also_closed = [pick(rng, CELLS) for _ in range(crowding.crosses - 1)]
    cells = sorted(CELLS, key=lambda cell: rng.random() * (1 if cell in reached else 1.7))
    for cell in cells[: int(rng.integers(*crowding.landmarks)) if roads else 0]:
        landmark = PlannedLandmark(random_text(rng, library), cell)
        if library.words and chance(rng, 0.42):
            landmark.line = Line(*pick(rng, library.words))
        oddity = weighted(
            rng, {"none": 92 - crowding.unlabelled, "unlabelled": crowding.unlabelled, "unpictured": 4.5, "struck": 3.5}
        )
        landmark.labelled, landmark.pictured, landmark.struck = (
            oddity != "unlabelled",
            oddity != "unpictured",
            oddity == "struck",
        )
        plan.landmarks.append(landmark)
    return plan
