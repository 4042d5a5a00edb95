"""Folders of composed photos with their answers: held-out sets to measure on, and the samples."""

import json
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import numpy as np

from calibration.generator.library import Library, load_library
from calibration.generator.sheets import Sheet
from calibration.generator.strokes import Rng
from calibration.pool import all_cores

Composer = Callable[[Rng, Library], Sheet]
ANSWERS = "answers.jsonl"
_library = cache(load_library)


def save_sheet(sheet: Sheet, path: Path) -> list[str]:
    """Returns the lines for the answers file."""
    path.write_bytes(sheet.jpeg)
    return [json.dumps({"file": path.name} | answer) + "\n" for answer in sheet.answers]


def _compose(compose: Composer, data: Path | None, folder: Path, seed: int, number: int) -> list[str]:
    # Three numbers, so that no seed is ever one of training's.
    sheet = compose(np.random.default_rng([seed, number, 1]), _library(data, held_out=True))
    return save_sheet(sheet, folder / f"{number:05}.jpg")


def compose_set(compose: Composer, data: Path | None, folder: Path, count: int, seed: int) -> Path:
    """From the writers, doodles, fonts and paper that training never sees. Returns the answers file."""
    folder.mkdir(parents=True, exist_ok=True)
    with all_cores() as pool:
        lines = pool.map(partial(_compose, compose, data, folder, seed), range(count), chunksize=10)
        (folder / ANSWERS).write_text("".join(line for some in lines for line in some), "utf-8")
    return folder / ANSWERS
