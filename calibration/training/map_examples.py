"""Flat maps with their truth, for the models that read maps."""

from collections import defaultdict

import numpy as np

from calibration.generator.drawing import Drawing, Role
from calibration.generator.flat import FlatRendering, render_flat
from calibration.generator.ink import trace
from calibration.generator.library import Library
from calibration.generator.photo import Photo
from calibration.generator.plan import CROWDED, USUAL, Plan, training_plan
from calibration.generator.strokes import Rng, bounds, chance, pick
from calibration.generator.town import draw_town
from calibration.generator.writers import new_writers
from calibration.training.examples import LONGEST_TEXT, Examples, add_strip
from calibration.training.hardness import place_rates, strip_rates
from scanner.arrays import Floats, Pixels, Points
from scanner.ink.alphabet import NOT_TEXT
from scanner.ink.flatten import FlatSheet
from scanner.ink.strips import TextBox
from scanner.townbyturn.marks import CELL_PLACES, LINK_PLACES, MARGIN, SCALE, survey
from scanner.townbyturn.rules.cells import CELLS, LINKS
from scanner.townbyturn.text_maps import MAP_SCALE

PLACES = {"link": LINK_PLACES, "cell": CELL_PLACES}
INK_ROLES = (Role.ROAD, Role.CANCEL, Role.PICTURE, Role.CROSS, Role.TEXT)
_BUSY = 3  # see `Drawing.busy`
_MAPS_A_GROUP = 20  # that share as many writers, as making one up is slow
_MAP_SIDE = 5 * MAP_SCALE


def _lattice_truth(plan: Plan, drawing: Drawing, photo: Photo) -> Floats:
    """8×9×9 on the half-cell lattice: blank, road, cancelled, hidden, picture, X, struck out, word."""
    truth = np.zeros((8, 9, 9), np.float16)
    for link in LINKS:
        x, y = np.add(link.first, link.second) + 1
        road = 0.5 if link in plan.barely else link in plan.roads
        truth[:3, y, x] = (1 - road - (link in plan.cancelled), road, link in plan.cancelled)
        along = np.subtract(link.second, link.first)
        truth[3, y, x] = photo.covered_share(np.array([x, y]) / 2, np.array([0.3 * along, 0.1 * along[::-1]])) > 0.55
    for cell in CELLS:
        truth[3, 2 * cell.row + 1, 2 * cell.column + 1] = photo.covered_share(np.add(cell, 0.5), 0.36 * np.eye(2)) > 0.4
    for mark in drawing.marks:
        if mark.role in (Role.PICTURE, Role.CROSS):
            x, y = 2 * np.mean(bounds(mark.strokes), axis=0).astype(int).clip(0, 3) + 1
            truth[4 if mark.role is Role.PICTURE else 5, y, x] = 1
    for landmark in plan.landmarks:
        truth[6:, 2 * landmark.cell.row + 1, 2 * landmark.cell.column + 1] = landmark.struck, landmark.labelled
    return truth


def _text_truth(boxes: list[TextBox], shift: Points) -> Floats:
    """7×40×40: heat, then the nearest box as offset (2), log size (2) and doubled angle (2)."""
    truth = np.zeros((7, _MAP_SIDE, _MAP_SIDE), np.float32)
    at = (np.arange(_MAP_SIDE) + 0.5) / MAP_SCALE - MARGIN
    places = np.dstack(np.meshgrid(at, at)) - shift
    for box in boxes:
        offset, axes = (box.x, box.y) - places, box.axes()
        heat = np.exp(-0.5 * ((offset @ axes.T / (0.13 * box.length + 0.05, 0.12 * box.height + 0.05)) ** 2).sum(2))
        if heat.max() > 0.25:
            heat /= heat.max()
            nearest = heat > np.maximum(truth[0], 0.02)
            truth[0][nearest], truth[1:3, nearest] = heat[nearest], 4 * offset[nearest].T
            rest = (
                np.log(box.length / 0.5),
                np.log(box.height / 0.2),
                np.cos(2 * box.angle),
                np.sin(2 * box.angle),
            )
            truth[3:, nearest] = np.array(rest)[:, None]
    return truth.astype(np.float16)


def _ink_truth(drawing: Drawing, flat: FlatRendering) -> Pixels:
    """5×40×40: where each kind of ink lies. Only training asks for it: it teaches the early layers quickly."""
    masks = np.zeros((len(INK_ROLES), _MAP_SIDE, _MAP_SIDE), np.uint8)
    for mark in drawing.marks:
        if mark.role in INK_ROLES:
            trace(
                masks[mark.role.value],
                mark,
                lambda points: (flat.mapping(points) + 0.5) * _MAP_SIDE / len(flat.grey) - 0.5,
                1,
                (255,),
            )
    return masks


def _visible_texts(drawing: Drawing, flat: FlatRendering) -> list[tuple[str, TextBox]]:
    return [
        (text, box)
        for text, box in drawing.texts
        if flat.photo.covered_share(np.array(box[:2]), box.axes() * [[box.length / 2], [0.02]]) < 0.3
    ]


def map_examples(rng: Rng, library: Library, count: int) -> Examples:
    """Flat maps, and the lines of writing on them."""
    examples: Examples = defaultdict(list)
    for number in range(count):
        if number % _MAPS_A_GROUP == 0:
            hands = library if chance(rng, 0.5) else new_writers(rng, library, _MAPS_A_GROUP)
        plan = training_plan(rng, library, pick(rng, (USUAL, CROWDED)))
        drawing = draw_town(rng, hands, plan, _BUSY)
        shift = np.array(pick(rng, ((0, 1), (0, -1), (0, 1), (1, 0))) if chance(rng, 0.06) else (0, 0))
        flat = render_flat(rng, library, drawing, shift)
        visible = _visible_texts(drawing, flat)
        examples["sheet"].append(flat.grey)
        examples["lattice"].append(truth := _lattice_truth(plan, drawing, flat.photo) * (not shift.any()))
        examples["text"].append(_text_truth([box for _, box in visible], shift))
        examples["ink"].append(_ink_truth(drawing, flat))
        seen = survey(FlatSheet(flat.grey, SCALE, MARGIN)).lattice
        for name, places in PLACES.items():
            rates, weights = place_rates(name, seen[:, *places.T].T, truth[:, *places.T].T)
            examples[f"{name}_rates"].append(rates * (not shift.any()))
            examples[f"{name}_weights"].append(weights)
        pictures = [np.mean(bounds(mark.strokes), axis=0) for mark in drawing.marks if mark.role is Role.PICTURE]
        if pictures and chance(rng, 0.5):
            visible.append(
                (
                    NOT_TEXT,
                    TextBox(*pick(rng, pictures), *rng.uniform((0.2, 0.15, 0), (0.6, 0.3, 7))),
                )
            )
        for text, box in visible:
            inside = np.abs(box.window((0.8, 0.7)) + shift - 2).max() < 2 + MARGIN
            if (
                inside
                and len(text) <= LONGEST_TEXT
                and chance(rng, {1: 0.09, 2: 0.4}.get(len(text), 1) + (text == NOT_TEXT))
            ):
                add_strip(examples, flat.grey, flat.mapping, box, text)
    examples["strip_rate"] = list(strip_rates(examples["strip"]))
    return examples
