"""Photograph drawings on a sheet of paper that lies on a table."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from calibration.generator.camera import cover, expose, glare, lighting, obstacle
from calibration.generator.drawing import Drawing, Mark, Pen, Role
from calibration.generator.ink import Mapping, Shape, absorption, noise, pixels_per_cell
from calibration.generator.library import Library
from calibration.generator.paper import blemishes, relief, ruling
from calibration.generator.strokes import Rng, chance, log_uniform, pick, rectangle, resampled, ripple, rotation
from scanner.arrays import Floats, Pixels, Points


class Photo(NamedTuple):
    pixels: Pixels
    crossings: list[Points]  # for each drawing, (rows + 1)×(columns + 1)×2 pixels
    locate: Mapping  # from the first drawing to pixels
    obstacle: Points | None  # the outline, in pixels, of something that lies on the sheet

    def covered_share(self, centre: Points, reach: Points) -> float:
        """Of a box in the first drawing. The rows of `reach` lead from its centre to two of its sides."""
        if self.obstacle is None:
            return 0
        probes = self.locate(centre + np.array([(x, y) for x in (-1, -0.5, 0, 0.5, 1) for y in (-1, 0, 1)]) @ reach)
        outline = self.obstacle.astype(np.float32)
        return float(np.mean([cv2.pointPolygonTest(outline, tuple(probe), False) > 0 for probe in probes]))


def _by_hand(rng: Rng, drawing: Drawing, origin: Points) -> Mapping:
    """From a drawing's even cells to the paper, where lines lean and are unevenly spaced."""
    aspect = (1, log_uniform(rng, 0.7, 1.4) if chance(rng, 0.15) else 1)
    drawing.tags |= {"oblong-cells"} if abs(math.log(aspect[1])) > 0.15 else set()
    uneven = 0.07 if "freehand-grid" in drawing.tags else 0.02 if "ruled-grid" in drawing.tags else 0
    knots = np.arange(-20, 33)
    offsets, lean = (
        rng.normal(0, uneven * rng.uniform(0.3, 1), (2, len(knots))).clip(-0.14, 0.14),
        ripple(rng, uneven * rng.uniform(0.2, 1), 6),
    )

    def mapping(points: Points) -> Points:
        spaced = points + np.stack([np.interp(points[:, axis], knots, offsets[axis]) for axis in (0, 1)], 1)
        return lean(spaced) * aspect + origin

    return mapping


def _viewpoint(rng: Rng, subject: Points, shape: Shape, fill: float, square_on: bool) -> Mapping:
    """From paper to pixels, so that the points of `subject` take up `fill` of the frame."""
    middle, radius = subject.mean(0), np.ptp(subject, axis=0).max() / 2
    # People hold the phone the same way as an oblong page.
    oblong = np.ptp(subject, axis=0).min() < 1.65 * radius and chance(rng, 0.85)
    crosswise = (np.ptp(subject, axis=0).argmax() == 0) != (shape[1] > shape[0])
    lying = (crosswise + pick(rng, (0, 0, 0, 2)) if oblong else pick(rng, (0, 0, 0, 1, 2, 3))) * math.pi / 2
    turn = rotation(lying + (rng.normal(0, 0.01) if square_on else rng.normal(0, pick(rng, (0.05, 0.15, 0.5)))))
    tilt = np.zeros(2) if square_on else rng.normal(0, pick(rng, (0.03, 0.07, 0.11)), 2).clip(-0.2, 0.2)
    curl, squash = (
        ripple(rng, 0 if square_on else radius * log_uniform(rng, 0.002, 0.025), 3 * radius),
        1 - 1.2 * np.abs(tilt),
    )

    def view(points: Points) -> Points:
        flat = (curl(points) - middle) @ turn / radius
        return flat * squash / np.maximum(1 + flat @ tilt, 0.2)[:, None]

    seen, frame = view(subject), np.array(shape[::-1])
    zoom = fill * (frame / np.ptp(seen, axis=0)).min()
    shift = (frame - zoom * np.ptp(seen, axis=0)) * rng.beta(3, 3, 2) - zoom * seen.min(0)
    return lambda points: view(points) * zoom + shift


def _table(rng: Rng, shape: Shape, colour: bool) -> Floats:
    """Wood, cloth or a plain top, with other things lying about."""
    stretch = pick(rng, (1, 1, 12))
    grain = cv2.resize(noise(rng, (shape[0], shape[1] // stretch), log_uniform(rng, 1.5, 30)), shape[::-1])
    table = np.float32(rng.uniform(0.08, 0.85)) * (1 + grain * np.float32(rng.uniform(0.02, 0.25)))
    for _ in range(rng.integers(6)):
        thing = (
            rectangle(-0.5, 0.5) * (rng.uniform(0.2, 1.5), log_uniform(rng, 0.01, 0.7)) @ rotation(rng.uniform(0, 7))
        )
        cv2.fillPoly(table, [((thing + rng.random(2)) * max(shape)).astype(np.int32)], rng.uniform(0.05, 1))
    return table[..., None] * np.array([1.15, 0.9, 0.65] if colour else [1], np.float32)


def photograph(
    rng: Rng,
    library: Library,
    drawings: list[Drawing],
    shape: Shape,
    fill: float,
    colour: bool = False,
    obstacles: float = 0.05,
) -> Photo:
    """The drawings lie side by side and take up `fill` of the frame; the photo's tags go to the first."""
    first, tags, square_on = drawings[0], drawings[0].tags, chance(rng, 0.12)
    step = np.array([1, 0] if shape[1] > shape[0] else [0, 1]) * (first.columns * 1.4 + rng.uniform(1, 2))
    layouts = [_by_hand(rng, drawing, index * step) for index, drawing in enumerate(drawings)]
    nodes = [np.dstack(np.meshgrid(np.arange(d.columns + 1.0), np.arange(d.rows + 1.0))) for d in drawings]
    subject = np.concatenate([layout(lattice.reshape(-1, 2)) for layout, lattice in zip(layouts, nodes, strict=True)])
    view = _viewpoint(rng, subject, shape, fill, square_on)
    scale = pixels_per_cell(view)

    low, high = subject.min(0) - rng.uniform(*first.paper, 2) - 0.1, subject.max(0) + rng.uniform(*first.paper, 2)
    marks = ruling(rng, library, first, np.abs([low - 2, high - 2]).max()) if first.columns == 4 else []
    marks += blemishes(rng, first)
    for drawing, layout in zip(drawings, layouts, strict=True):
        for mark in drawing.marks:
            ends = np.cumsum([len(stroke) for stroke in mark.strokes[:-1]], dtype=int)
            marks.append(mark._replace(strokes=np.split(layout(np.concatenate(mark.strokes)), ends)))
    if chance(rng, 0.15):  # punched holes
        marks.append(
            Mark([rectangle(0, 0.15) + (low[0] + 0.2, y) for y in (1, 3)], Pen("hole", 0.01, 0.7), Role.OTHER, True)
        )
    ink = absorption(rng, marks, view, shape, colour)
    if first.has(rng, 0.08):
        ink *= glare(rng, shape, scale)[..., None]
        tags.add("glare")
    scene = (1 - ink) * relief(rng, library, shape, scale, tags)[..., None]
    if not square_on:
        sheet = np.zeros(shape, np.uint8)
        cv2.fillPoly(sheet, [view(resampled(rectangle(low, high), 0.2)).astype(np.int32)], 1)
        scene = np.where(sheet[..., None], scene, _table(rng, shape, colour))
    outline = None
    if not square_on and chance(rng, obstacles):
        tip = rng.uniform(0, first.columns, 2)
        cover(rng, scene, outline := view(obstacle(rng, tip, first.columns / 2 - tip)))
        tags.add("something-on-the-sheet")
    if square_on:
        tags.add("scan")
    else:
        scene *= lighting(rng, shape, scale, tags)[..., None]
    blur = max(0.4, scale * log_uniform(rng, 0.002, first.most_blur))
    crossings = [
        view(layout(lattice.reshape(-1, 2))).reshape(lattice.shape)
        for layout, lattice in zip(layouts, nodes, strict=True)
    ]
    return Photo(expose(rng, scene, blur, tags), crossings, lambda points: view(layouts[0](points)), outline)


def photograph_page(rng: Rng, page: Pixels, marks: list[Mark], on_page: Mapping, shape: Shape) -> Pixels:
    """Draw on a printed page, given as grey pixels, and photograph it. `on_page` takes the marks to its pixels."""
    inked = page * np.float32(1 / 255) * (1 - absorption(rng, marks, on_page, page.shape[:2], False)[..., 0])
    corners = rectangle(0, np.array(page.shape[::-1]))[:4]
    seen = _viewpoint(rng, corners, shape, 0.92, False)(corners)
    matrix = cv2.getPerspectiveTransform(corners.astype(np.float32), seen.astype(np.float32))
    scene = _table(rng, shape, False)[..., 0].copy()
    cv2.warpPerspective(cv2.blur(inked, (2, 2)), matrix, shape[::-1], scene, borderMode=cv2.BORDER_TRANSPARENT)
    return expose(rng, (scene * lighting(rng, shape, max(shape) / 10, set()))[..., None], 0.6, set())
