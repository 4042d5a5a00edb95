"""Labelled examples for the grid finder and the letter readers, and the shards on disk that hold examples."""

import json
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.generator.drawing import Role
from calibration.generator.grids import draw_puzzle
from calibration.generator.ink import Mapping
from calibration.generator.library import Library
from calibration.generator.photo import photograph
from calibration.generator.plan import training_plan
from calibration.generator.strokes import Rng, chance, log_uniform, pick, rectangle, weighted
from calibration.generator.town import draw_town
from scanner.arrays import Floats, Pixels, Points
from scanner.ink.alphabet import NOT_TEXT, SYMBOLS, spell
from scanner.ink.strips import STRIP_HEIGHT, STRIP_WIDTH, TextBox, cut_strip

Examples: TypeAlias = dict[str, list[NDArray[np.generic]]]
Sampler: TypeAlias = Callable[[Rng], list[Floats]]

PHOTO_SHAPE = (336, 448)
MOST_CROSSINGS = 200
STRIP_SHAPE = (64, 192)  # a strip with room around it, for framing it badly
LONGEST_TEXT = 16
STRIP_COLUMNS = ("strip", "window", "symbols")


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
    symbols = [SYMBOLS.index(NOT_TEXT)] if text == NOT_TEXT else spell(text)
    examples["symbols"].append(np.array(symbols + [0] * (LONGEST_TEXT - len(symbols)), np.uint8))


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
