"""Draw training examples into shards on disk."""

from functools import cache
from pathlib import Path
from uuid import uuid4

import cv2
import numpy as np

from calibration.generator.library import load_library
from calibration.training.board_examples import board_examples
from calibration.training.examples import photo_examples, real_photo_examples, save_shard
from calibration.training.line_examples import request_examples
from calibration.training.map_examples import map_examples

SHARD_SIZE = 500
SHARDS = {"photos": 30, "boards": 36, "requests": 40, "real": 1}
"""Those that are drawn once, before training."""
_DRAWERS = {"photos": photo_examples, "boards": board_examples, "requests": request_examples}
_library = cache(load_library)


def draw_shard(kind: str, number: int, data: Path, folder: Path, size: int = SHARD_SIZE) -> None:
    """Does nothing if the shard is already in `folder`."""
    if (shard := folder / f"{kind}-{number:03}").exists():
        return
    cv2.setNumThreads(1)
    if kind == "real":
        save_shard(real_photo_examples(data / "training/grids"), shard)
    else:
        rng = np.random.default_rng([number, list(_DRAWERS).index(kind)])
        save_shard(_DRAWERS[kind](rng, _library(data), size), shard)


def draw_maps(data: Path | None, folder: Path, size: int) -> Path:
    """A shard of maps that no earlier round has seen."""
    cv2.setNumThreads(1)
    save_shard(map_examples(np.random.default_rng(), _library(data), size), shard := folder / uuid4().hex)
    return shard
