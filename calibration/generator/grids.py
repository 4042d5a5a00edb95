"""Draw an empty grid of any size, and number puzzles for the grid finder to learn from."""

import numpy as np

from calibration.generator.drawing import Drawing, Pen, Role, printer, random_pen
from calibration.generator.handwriting import put, random_hand, random_text
from calibration.generator.library import Library
from calibration.generator.strokes import Rng, chance, log_uniform, pick, rectangle, tremor


def draw_grid(rng: Rng, drawing: Drawing, kind: str, pen: Pen, bold_every: int = 0) -> None:
    """Lines of a `printed`, `ruled` or `freehand` grid. They wander, but pass through the whole-number crossings."""
    shake = {"printed": 0, "ruled": 0.002, "freehand": log_uniform(rng, 0.008, 0.05)}[kind]
    overshoot = 0 if kind == "printed" else log_uniform(rng, 0.01, 0.1)
    borderless = not bold_every and chance(rng, 0.04)
    bold = rng.uniform(1.3, 3.5) if bold_every or (kind == "printed" and chance(rng, 0.3)) else 1
    drawing.tags |= {f"{kind}-grid"} | ({"no-outer-border"} if borderless else set())
    for axis, (count, length) in enumerate([(drawing.rows, drawing.columns), (drawing.columns, drawing.rows)]):
        for index in range(borderless, count + 1 - borderless):
            before, after = rng.normal(0.4 * overshoot, overshoot, 2).clip(-0.1, 0.3)
            along = np.linspace(-before, length + after, 12 * length)
            off, nodes = shake * tremor(rng, len(along), 0.35 * length), np.arange(length + 1)
            off -= np.interp(along, nodes, np.interp(nodes, along, off))
            line = np.stack([along, index + off], 1)[:, :: 1 - 2 * axis]
            heavy = index % (bold_every or count) == 0
            pressure = 1 if kind == "printed" else rng.uniform(0.8, 1.15)
            drawing.add(
                [line], pen.scaled(bold, 1.4 if bold_every else 1) if heavy else pen.scaled(1, pressure), Role.GRID
            )
            if kind == "freehand" and chance(rng, 0.04):
                drawing.add([line + 0.015 * tremor(rng, len(line), 1)[:, None]], pen, Role.GRID)


def draw_puzzle(rng: Rng, library: Library) -> Drawing:
    """A table or number puzzle among lines of print, as in a newspaper."""
    size = pick(rng, (3, 4, 5, 6, 6, 7, 8, 9, 9, 9, 9, 9, 9, 10, 12))
    drawing = Drawing(
        size, size if chance(rng, 0.85) else int(rng.integers(2, 11)), most_blur=0.06 if size != 4 else 0.01
    )
    kind = "printed" if chance(rng, 0.85) else "freehand"
    pen = (printer(rng) if kind == "printed" else random_pen(rng)).scaled(1.8, rng.uniform(0.45, 1))
    draw_grid(rng, drawing, kind, pen, {6: 3, 9: 3, 12: 4}.get(size, 0))
    type_, hand, ink, biro = (
        random_hand(rng, library, True),
        random_hand(rng, library),
        printer(rng),
        random_pen(rng).scaled(3),
    )
    given, solved, height = rng.uniform(0.15, 0.5), pick(rng, (0, 0, 0.3, 1)), rng.uniform(0.4, 0.68)
    digits = [type_.write(rng, digit) for digit in "123456789"]
    for cell in np.ndindex(drawing.columns, drawing.rows):
        if chance(rng, given):
            line = pick(rng, digits)
            put(drawing, line, line.size(1, 1, height), np.add(cell, 0.5), 0, ink)
        elif chance(rng, solved):
            line = hand.write(rng, pick(rng, "123456789"))
            put(drawing, line, line.size(1, 0.8, 0.65), rng.normal(0.5, 0.06, 2) + cell, 0, biro)
        if chance(rng, 0.01):
            drawing.add([rectangle(0, 1) + cell], ink.scaled(darkness=0.3), filled=True)
    lines = [type_.write(rng, " ".join(random_text(rng, library) for _ in range(4))) for _ in range(2)]
    for edge, side in ((0, -1), (drawing.rows, 1)):
        pitch, gap = rng.uniform(0.4, 0.9), rng.uniform(0.3, 1)
        for row in range(pick(rng, (0, 1, 3, 5))):
            centre = np.array([size / 2, edge + side * (gap + row * pitch)])
            put(drawing, pick(rng, lines), np.array([size * rng.uniform(0.7, 1), pitch * 0.65]), centre, 0, ink)
    if chance(rng, 0.4):
        drawing.add([rectangle(-rng.uniform(0.25, 2, 2), rng.uniform(0.25, 2, 2) + (size, drawing.rows))], pen)
    if chance(rng, 0.3):
        drawing.add([rectangle(np.array([-4, -2]), np.array([-rng.uniform(0.3, 1), size + 2]))], ink, filled=True)
    return drawing
