"""The paper under the ink: its ruling, creases and smudges."""

import cv2
import numpy as np

from calibration.generator.drawing import Drawing, Mark, Pen, Role
from calibration.generator.ink import Shape, noise
from calibration.generator.library import Library
from calibration.generator.strokes import Rng, chance, ellipse, pick, rotation, weighted
from scanner.arrays import Floats


def ruling(rng: Rng, library: Library, drawing: Drawing, reach: float) -> list[Mark]:
    """Printed lines, squares or dots, out to `reach` cells from the grid's middle."""
    kind = weighted(rng, {"plain": 66 / drawing.busy, "lined": 15, "squared": 19, "dotted": 4 * library.held_out})
    drawing.tags.add(f"{kind}-paper")
    if kind == "plain":
        return []
    followed = kind == "squared" and chance(rng, 0.35)
    pitch = 1 / int(rng.integers(2, 9)) if followed else rng.uniform(0.1, 0.3)
    steps = np.arange(-int(reach / pitch), int(reach / pitch) + 1) * pitch + (0 if followed else rng.uniform(0, pitch))
    along = np.linspace(-reach, reach, 24)
    lines = [np.stack([along, np.full(24, step)], 1) for step in steps]
    if kind == "squared":
        lines += [line[:, ::-1] for line in lines]
    elif kind == "dotted":
        lines = [np.array([[x, y], [x + 0.01, y]]) for x in steps[::2] for y in steps[::2]]
    turn = rotation(pick(rng, (0, np.pi / 2)) + (0 if followed else rng.normal(0, 0.025)))
    grid_ink = min((mark.pen.darkness for mark in drawing.marks if mark.role is Role.GRID), default=0.6)
    pen = Pen(
        "ruling", rng.uniform(0.006, 0.013), min(rng.uniform(0.07, 0.36), 0.55 * grid_ink), (1.3, 1, 0.5), grainy=False
    )
    marks = [Mark([line @ turn + 2 for line in lines], pen, Role.OTHER)]
    if chance(rng, 0.3):  # the margin line of an exercise book
        marks.append(
            Mark(
                [np.stack([np.full(24, rng.uniform(-3.2, -1.2)), along], 1) @ turn + 2],
                pen.scaled(1.2, 1.3),
                Role.OTHER,
            )
        )
    return marks


def blemishes(rng: Rng, drawing: Drawing) -> list[Mark]:
    """Folds that may run where a road would, smudges, and the other side showing through."""
    marks = []
    if chance(rng, 0.12):
        for axis in range(pick(rng, (1, 2))):
            fold = np.stack(
                [np.linspace(-3, 7, 24), rng.uniform(0.3, 3.7) + np.linspace(-1, 1, 24) * rng.normal(0, 0.08)], 1
            )
            pen = Pen("fold", rng.uniform(0.01, 0.05), rng.uniform(0.05, 0.2))
            marks.append(Mark([fold[:, :: 1 - 2 * axis]], pen, Role.OTHER))
        drawing.tags.add("folded")
    for _ in range(rng.poisson(0.2)):
        smudge = ellipse(rng.uniform(0, 4, 2), rng.uniform(0.03, 0.25, 2))
        marks.append(Mark([smudge], Pen("smudge", 0.01, rng.uniform(0.03, 0.12)), Role.OTHER, filled=True))
    if drawing.marks and drawing.has(rng, 0.07):
        shift, through = rng.normal(0, 0.5, 2) + (4, 0), rng.uniform(0.04, 0.13)
        faintest = min(mark.pen.darkness for mark in drawing.marks)
        for mark in drawing.marks:
            strokes = [stroke * (-1, 1) + shift for stroke in mark.strokes]
            marks.append(Mark(strokes, Pen("back", mark.pen.width * 1.8, faintest * through), Role.OTHER, mark.filled))
        drawing.tags.add("back-shows-through")
    return marks


def relief(rng: Rng, library: Library, shape: Shape, scale: float, tags: set[str]) -> Floats:
    """H×W, about 1: how the paper's fibres and crumples catch the light. `scale` is pixels a cell."""
    fibres = 1 + noise(rng, shape, rng.uniform(1.5, 6)) * np.float32(rng.uniform(0.002, 0.014))
    if not chance(rng, 0.3):
        return fibres
    tags.add("crumpled")
    if library.papers:
        photo = pick(rng, library.papers)
        matrix = cv2.getRotationMatrix2D(
            tuple(rng.uniform(0, 500, 2)), rng.uniform(0, 360), scale * rng.uniform(4, 12) / len(photo)
        )
        folds = cv2.warpAffine(photo, matrix, shape[::-1], borderMode=cv2.BORDER_REFLECT) * np.float32(1 / 255) - 0.6
    else:
        folds = np.abs(noise(rng, shape, scale * 0.8)).clip(0, 1) - 0.6
    return fibres * (1 + folds * np.float32(rng.uniform(0.08, 0.55)))
