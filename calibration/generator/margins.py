"""What people write around a grid: axis labels, the VISIT note, a title, names, a tally and the score."""

import math

import numpy as np

from calibration.generator.drawing import Drawing, Pen, printer
from calibration.generator.handwriting import Hand, put, random_hand, random_text
from calibration.generator.plan import Plan
from calibration.generator.strokes import Rng, chance, pick, rotation, shaky, weighted
from scanner.townbyturn.rules.cells import COLUMNS, SIZE


def _axis_labels(rng: Rng, drawing: Drawing, hand: Hand, pen: Pen) -> None:
    sides = weighted(
        rng,
        {((-1,), (-1,)): 80, ((1,), (-1,)): 5, ((-1,), (1,)): 5, ((1,), (1,)): 2, ((-1, 1), (-1, 1)): 3, ((), ()): 12},
    )
    height, away, lower = rng.uniform(0.12, 0.3), rng.uniform(0.06, 0.24), chance(rng, 0.08)
    drawing.tags |= set() if sides[0] else {"no-axis-labels"}
    for axis, names in enumerate((COLUMNS.lower() if lower else COLUMNS, "1234")):
        for side in sides[axis]:
            for index, name in enumerate(names):
                line = hand.write(rng, name, keep_case=True)
                centre = np.array([index + 0.5, SIZE / 2 + side * (SIZE / 2 + away + height / 2)])[:: 1 - 2 * axis]
                put(
                    drawing,
                    line,
                    line.size(1, 0.35, height),
                    centre + rng.normal(0, 0 if hand.printed else 0.03, 2),
                    0,
                    pen,
                )


def draw_margins(rng: Rng, drawing: Drawing, plan: Plan, hand: Hand, pen: Pen, printed: bool) -> None:
    press, ink = random_hand(rng, hand.library, printed=True), printer(rng)
    _axis_labels(rng, drawing, *((press, ink) if printed else (hand, pen)))
    notes = []
    if chance(rng, 0.8):
        notes.append((pick(rng, ("visit {}", "visit {}", "visit {}", "v {}", "{}")).format(plan.visit), hand, pen))
    if chance(rng, 0.25):
        notes.append((f"{rng.integers(4)} points", hand, pen))
    if chance(rng, 0.2):
        notes.append((random_text(rng, hand.library), *((press, ink) if printed else (hand, pen))))
    if plan.landmarks and chance(rng, 0.1):
        notes += [(f"{landmark.word[:9]} {landmark.cell}", hand, pen) for landmark in plan.landmarks[:3]]
        drawing.tags.add("card-in-margin")
    slots = [(x, side) for x in (0.9, 3.1) for side in (0, 2)] + [(2, 1), (2, 3)]
    for (text, writer, ink), slot in zip(
        notes, sorted(slots, key=lambda s: rng.random() + 0.6 * (s[1] % 2)), strict=False
    ):
        line = writer.write(rng, text)
        size = line.size(rng.uniform(0.09, 0.2), 1.7, 0.34)
        turn = slot[1] * math.pi / 2
        centre = (
            np.array([slot[0] - 2 + rng.normal(0, 0.2), -2 - rng.uniform(0.3 if slot[1] in (1, 2) else 0.65, 1.2)])
            @ rotation(turn)
            + 2
        )
        put(drawing, line, size, centre, (turn if slot[1] % 2 else 0) + rng.normal(0, 0.05), ink)
    if chance(rng, 0.06):
        start = np.array([rng.uniform(0, 2), rng.uniform(4.25, 5)])
        drawing.add([shaky(rng, start + np.array([[x, 0], [x, 0.25]]), 0.006) for x in np.arange(16) * 0.08], pen)
