"""Turn a plan into a drawn map."""

import math

import numpy as np

from calibration.generator.doodles import doodle
from calibration.generator.drawing import Drawing, Pen, Role, printer, random_pen
from calibration.generator.grids import draw_grid
from calibration.generator.handwriting import Hand, put, random_hand
from calibration.generator.landmarks import draw_landmark
from calibration.generator.library import Library
from calibration.generator.margins import draw_margins
from calibration.generator.plan import Plan
from calibration.generator.roads import RoadCrew
from calibration.generator.strokes import Rng, chance, cross, pick, weighted
from scanner.townbyturn.rules.cells import CELLS, Cell


def _note(rng: Rng, drawing: Drawing, text: str, cell: Cell, hand: Hand, pen: Pen) -> None:
    line = hand.write(rng, text)
    size = line.size(rng.uniform(0.08, 0.13), 0.85, 0.24)
    put(drawing, line, size, np.add(cell, (0.5 + rng.normal(0, 0.05), pick(rng, (0.2, 0.8)))), rng.normal(0, 0.06), pen)
    drawing.tags.add("note-in-cell")


def _closed_cross(rng: Rng, drawing: Drawing, cell: Cell, pen: Pen) -> None:
    place = weighted(rng, {"centre": 5, "corner": 4, "fills": 1})
    offset = rng.choice((-1, 1), 2) * rng.uniform(0.18, 0.33, 2) if place == "corner" else rng.normal(0, 0.04, 2)
    size = rng.uniform(0.6, 0.92) if place == "fills" else rng.uniform(0.13, 0.3 if place == "corner" else 0.42)
    drawing.add(cross(rng, np.add(cell, 0.5) + offset, size, rng.normal(0, 0.1)), pen, Role.CROSS)
    drawing.tags |= {"large-x"} if place == "fills" else set()


def draw_town(rng: Rng, library: Library, plan: Plan, busy: float = 1) -> Drawing:
    drawing = Drawing(tags=set(plan.tags), busy=busy)
    table_pen = min((random_pen(rng) for _ in range(round(busy**0.5))), key=lambda pen: pen.darkness)
    pens = [table_pen, *(random_pen(rng) for _ in range(3 * drawing.has(rng, 0.25)))]
    drawing.tags.add(table_pen.name if len(pens) == 1 else "several-pens")

    def pen() -> Pen:
        return pick(rng, pens).scaled(rng.uniform(0.85, 1.2), rng.uniform(0.75, 1.15))

    kind = weighted(rng, {"printed": 3, "ruled": 2.5, "freehand": 4.5})
    draw_grid(rng, drawing, kind, printer(rng) if kind == "printed" else table_pen)
    scribe = random_hand(rng, library)
    draw_margins(rng, drawing, plan, scribe, table_pen, kind == "printed")

    seated, labels = chance(rng, 0.35), chance(rng, 0.04)
    drawing.tags |= {"words-face-the-seats"} if seated else set()
    pictures = {}
    for landmark in plan.landmarks:
        facing = seated * (int(rng.integers(4)) * math.pi / 2 + (rng.uniform(-0.7, 0.7) if chance(rng, 0.08) else 0))
        pictures[landmark.cell] = draw_landmark(
            rng, drawing, landmark, random_hand(rng, library, labels), pen(), facing
        )
    RoadCrew(rng, library, drawing, pen, pictures).draw(plan)

    for cell in (plan.closed, *plan.also_closed):
        if chance(rng, 0.9):
            _closed_cross(rng, drawing, cell, pen())
    for text, cell in (("closed", plan.closed), (pick(rng, ("visit", "v")), plan.visit)):
        if cell not in pictures and drawing.has(rng, 0.05):
            _note(rng, drawing, text, cell, scribe, pen())
    if drawing.has(rng, 0.025):
        corner = rng.choice((0.16, 0.84), 2)
        for cell in CELLS:
            line = scribe.write(rng, str(cell), keep_case=True)
            put(drawing, line, line.size(0.08, 0.22, 0.14), corner + cell, 0, table_pen)
        drawing.tags.add("coordinates-in-cells")
    if drawing.has(rng, 0.25):
        crayon = pick(rng, (random_pen(rng), table_pen))
        wordless = {landmark.cell for landmark in plan.landmarks if not landmark.pictured}
        for _ in range(rng.integers(1, round(7 * busy**0.5))):
            cell = pick(rng, [cell for cell in CELLS if cell not in wordless])
            centre = np.add(cell, 0.5) + rng.choice((-1, 1), 2) * rng.uniform(0.1, 0.34, 2)
            drawing.add(doodle(rng, library, rng.uniform(0.14, 0.38), centre, 0), crayon, Role.PICTURE)
        drawing.tags.add("decorated")
    return drawing
