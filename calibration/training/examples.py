"""Labelled examples for the grid finder, the sheet model and the letter reader."""

import json
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.generator.drawing import Drawing, Role
from calibration.generator.flat import FlatRendering, render_flat
from calibration.generator.grids import draw_puzzle
from calibration.generator.ink import Mapping, trace
from calibration.generator.library import Library
from calibration.generator.photo import Photo, photograph
from calibration.generator.plan import CROWDED, USUAL, Plan, training_plan
from calibration.generator.strokes import Rng, bounds, chance, log_uniform, pick, rectangle, weighted
from calibration.generator.town import draw_town
from calibration.generator.writers import new_writers
from scanner.arrays import Floats, Pixels, Points
from scanner.ink.alphabet import NOT_TEXT
from scanner.ink.strips import STRIP_HEIGHT, STRIP_WIDTH, TextBox, cut_strip
from scanner.townbyturn.marks import MARGIN
from scanner.townbyturn.rules.cells import CELLS, LINKS

Examples: TypeAlias = dict[str, list[NDArray[np.generic]]]
Sampler: TypeAlias = Callable[[Rng], list[Floats]]

_BUSY = 2.5  # rare habits are this much commoner in training than in life
_MAPS_A_GROUP = 20  # that share as many writers, as making one up is slow
PHOTO_SHAPE = (336, 448)
MOST_CROSSINGS = 200
STRIP_SHAPE = (64, 192)  # a strip with room around it, for framing it badly
LONGEST_TEXT = 16
_SHEET_SIDE, _MAP_SIDE = 320, 40  # pixels of the net's input and of its maps
INK_ROLES = (Role.ROAD, Role.CANCEL, Role.PICTURE, Role.CROSS, Role.TEXT)


def lattice_truth(plan: Plan, drawing: Drawing, photo: Photo) -> Floats:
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


def text_truth(boxes: list[TextBox], shift: Points) -> Floats:
    """7×40×40: heat, then the nearest box as offset (2), log size (2) and doubled angle (2)."""
    truth = np.zeros((7, _MAP_SIDE, _MAP_SIDE), np.float32)
    at = (np.arange(_MAP_SIDE) + 0.5) / 8 - MARGIN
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


def ink_truth(drawing: Drawing, flat: FlatRendering) -> Pixels:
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


def visible_texts(drawing: Drawing, flat: FlatRendering) -> list[tuple[str, TextBox]]:
    return [
        (text, box)
        for text, box in drawing.texts
        if flat.photo.covered_share(np.array(box[:2]), box.axes() * [[box.length / 2], [0.02]]) < 0.3
    ]


def retoned(rng: Rng, grey: Pixels) -> Pixels:
    return cv2.LUT(grey, (255 * np.linspace(0, 1, 256) ** log_uniform(rng, 0.65, 1.5)).round().astype(np.uint8))


def add_strip(
    examples: Examples, grey: Pixels, mapping: Mapping, box: TextBox, text: str, tight: TextBox | None = None
) -> None:
    """`window` is the size of the box's window, then the middle and size of the `tight` one that the writing needs."""
    tight = tight or box
    height, width = STRIP_SHAPE
    window = box.window((width / STRIP_WIDTH, height / STRIP_HEIGHT))
    examples["strip"].append(cut_strip(grey, mapping(window), STRIP_SHAPE))
    examples["window"].append(
        np.r_[box.window_size(), box.axes() @ np.subtract(tight[:2], box[:2]), tight.window_size()]
    )
    examples["label"].append(np.array(text, f"S{LONGEST_TEXT}"))


def sheet_examples(rng: Rng, library: Library, count: int) -> Examples:
    """Flat sheets for the sheet model, and the lines of writing on them for the letter reader."""
    examples: Examples = defaultdict(list)
    for number in range(count):
        if number % _MAPS_A_GROUP == 0:
            hands = library if chance(rng, 0.5) else new_writers(rng, library, _MAPS_A_GROUP)
        plan = training_plan(rng, library, pick(rng, (USUAL, CROWDED)))
        drawing = draw_town(rng, hands, plan, _BUSY)
        shift = np.array(pick(rng, ((0, 1), (0, -1), (0, 1), (1, 0))) if chance(rng, 0.1) else (0, 0))
        flat = render_flat(rng, library, drawing, shift)
        visible = visible_texts(drawing, flat)
        examples["sheet"].append(cv2.resize(flat.grey, (_SHEET_SIDE, _SHEET_SIDE), interpolation=cv2.INTER_AREA))
        examples["lattice"].append(lattice_truth(plan, drawing, flat.photo) * (not shift.any()))
        examples["text"].append(text_truth([box for _, box in visible], shift))
        examples["ink"].append(ink_truth(drawing, flat))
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
    return examples


def _crossing_truth(lattices: list[Points]) -> Floats:
    """Rows of x, y and the number of the grid's edges that the crossing is on; spare rows hold -1 edges."""
    truth, count = np.full((MOST_CROSSINGS, 3), -1, np.float32), 0
    for lattice in lattices:
        edges = np.zeros(lattice.shape[:2])
        edges[[0, -1]] += 1
        edges[:, [0, -1]] += 1
        rows = np.dstack([lattice, edges]).reshape(-1, 3)[: MOST_CROSSINGS - count]
        truth[count : count + len(rows)] = rows
        count += len(rows)
    return truth


def photo_examples(rng: Rng, library: Library, count: int) -> Examples:
    """Whole photos for the grid finder: maps, puzzles, and pages with no grid."""
    examples: Examples = defaultdict(list)
    for _ in range(count):
        kind = weighted(rng, {"map": 62, "maps": 5, "puzzle": 26, "gridless": 7})
        drawings = [
            draw_puzzle(rng, library) if kind == "puzzle" else draw_town(rng, library, training_plan(rng, library))
            for _ in range(2 if kind == "maps" else 1)
        ]
        if kind == "gridless":
            kept = pick(rng, ((), (Role.TEXT,), (Role.TEXT, Role.PICTURE, Role.ROAD)))
            drawings[0].marks = [mark for mark in drawings[0].marks if mark.role in kept]
        fill = log_uniform(rng, 0.25, 0.5) if kind == "map" and chance(rng, 0.15) else rng.uniform(0.5, 1.02)
        photo = photograph(rng, library, drawings, (504, 672), fill)
        examples["photo"].append(cv2.resize(photo.pixels, PHOTO_SHAPE[::-1], interpolation=cv2.INTER_AREA))
        examples["crossings"].append(
            _crossing_truth([(lattice + 0.5) / 1.5 - 0.5 for lattice in photo.crossings if kind != "gridless"])
        )
    return examples


def _snapped_crossings(grey: Pixels, corners: Points, size: int) -> Points:
    """A real grid's crossings: evenly spaced between its corners, then moved onto the nearest lines, as pages curl."""
    cell, reach = 40, 7
    to_flat = cv2.getPerspectiveTransform(
        corners.astype(np.float32), rectangle(cell, cell * (size + 1))[:4].astype(np.float32)
    )
    dark = cv2.morphologyEx(
        cv2.warpPerspective(grey, to_flat, (cell * (size + 2),) * 2), cv2.MORPH_BLACKHAT, np.ones((9, 9), np.uint8)
    )
    crossings = cell * (1.0 + np.dstack(np.meshgrid(range(size + 1), range(size + 1))))
    for crossing in crossings.reshape(-1, 2):
        x, y = crossing.astype(int)
        crossing[0] += dark[y - 30 : y + 30, x - reach : x + reach + 1].sum(0).argmax() - reach
        crossing[1] += dark[y - reach : y + reach + 1, x - 30 : x + 30].sum(1).argmax() - reach
    return cv2.perspectiveTransform(crossings, np.linalg.inv(to_flat))


def real_photo_examples(folder: Path) -> Examples:
    """Real puzzle photos, with their corners in `truth.jsonl`."""
    examples: Examples = defaultdict(list)
    for truth in map(json.loads, (folder / "truth.jsonl").read_text("utf-8").splitlines()):
        grey = np.asarray(cv2.imread(str(folder / truth["file"]), cv2.IMREAD_GRAYSCALE))
        lattices = [_snapped_crossings(grey, np.array(corners), truth["size"]) for corners in truth["grids"]]
        if grey.shape[0] > grey.shape[1]:
            grey, lattices = np.ascontiguousarray(grey.T), [lattice[..., ::-1] for lattice in lattices]
        scale = np.divide(PHOTO_SHAPE, grey.shape)[::-1]
        examples["photo"].append(cv2.resize(grey, PHOTO_SHAPE[::-1], interpolation=cv2.INTER_AREA))
        examples["crossings"].append(_crossing_truth([(lattice + 0.5) * scale - 0.5 for lattice in lattices]))
    return examples


def save_shard(examples: Examples, folder: Path) -> None:
    """The folder appears only when it is whole, so an interrupted run leaves no half shard."""
    partial = folder.with_name(f".{folder.name}")
    partial.mkdir(parents=True, exist_ok=True)
    for name, rows in examples.items():
        np.save(partial / f"{name}.npy", np.stack(rows))
    partial.rename(folder)


def kept(work_out: Callable[[Path], Floats], shard: Path) -> Floats:
    """Something slow to work out about a shard, saved in it for the next call or run."""
    if not (saved := shard / f"{work_out.__name__}.npy").exists():
        np.save(draft := saved.with_suffix(".draft.npy"), work_out(shard))
        draft.replace(saved)
    return np.load(saved)


class Shards:
    """Random access to the examples in some shards, left on disk."""

    def __init__(self, folders: list[Path], *names: str) -> None:
        self.shards = [[np.load(folder / f"{name}.npy", mmap_mode="r") for name in names] for folder in sorted(folders)]

    def draw(self, rng: Rng) -> list[Floats]:
        shard = pick(rng, self.shards)
        index = rng.integers(len(shard[0]))
        return [np.array(column[index]) for column in shard]


class RatedShards:
    """The same, where some examples are drawn more often than others. `rates` has an array for each shard."""

    def __init__(self, shards: Shards, rates: list[Floats]) -> None:
        self.shards, self.edges = shards.shards, np.cumsum(np.concatenate(rates))
        self.starts = np.cumsum([0, *map(len, rates)])

    def draw(self, rng: Rng) -> list[Floats]:
        index = np.searchsorted(self.edges, rng.random() * self.edges[-1])
        number = np.searchsorted(self.starts, index, "right") - 1
        return [np.array(column[index - self.starts[number]]) for column in self.shards[number]]
