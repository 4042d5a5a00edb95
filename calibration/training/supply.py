"""What the models are shown. Maps are drawn afresh all through training, on the cores that it leaves free."""

import shutil
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias

import loky
import numpy as np
import torch
from torch import Tensor

from calibration.pool import all_cores
from calibration.training.device import ON_GPU
from calibration.training.examples import STRIP_COLUMNS
from calibration.training.shards import draw_maps
from calibration.training.stock import Stock

Batcher: TypeAlias = Callable[[int], list[Tensor]]
"""Gives so many pictures, and then their answers."""

_ROOM = 0.7 * torch.cuda.mem_get_info()[1] if ON_GPU else 8e9  # bytes, for maps and their words
_LINES_ROOM = 6e9
_MAPS_A_SHARD = 200
_AHEAD = 10  # shards that each core may draw before training takes them in


def _loaded(shard: Path) -> dict[str, Any]:
    return {file.stem: np.load(file) for file in shard.glob("*.npy")}


class Supply:
    def __init__(self, work: Path) -> None:
        self.work, self.maps, self.words = work, Stock(0.8 * _ROOM), Stock(0.2 * _ROOM)

    @cached_property
    def lines(self) -> Stock:
        """The writing on the boards in `work`."""
        lines = Stock(_LINES_ROOM)
        for shard in sorted((*self.work.glob("boards-*"), *self.work.glob("requests-*"))):
            lines.add({name: np.load(shard / f"{name}.npy") for name in STRIP_COLUMNS})
        return lines

    def take(self, maps: dict[str, Any]) -> None:
        """The columns of `map_examples`."""
        self.words.add({name: maps.pop(name) for name in (*STRIP_COLUMNS, "strip_rate")})
        self.maps.add(maps)

    @contextmanager
    def drawing(self, data: Path | None, size: int = _MAPS_A_SHARD) -> Iterator[Callable[[], None]]:
        """Waits for the first maps. The function that it gives takes in any that were drawn since."""
        cores = max(1, loky.cpu_count() - 1)
        with (
            TemporaryDirectory(dir=self.work) as scratch,
            all_cores(cores) as pool,
            ThreadPoolExecutor(cores) as loaders,
        ):

            def fetched() -> dict[str, Any]:
                # Through files, as a pipe this full would hold up the training thread.
                maps = _loaded(shard := pool.submit(draw_maps, data, Path(scratch), size).result())
                shutil.rmtree(shard)
                return maps

            coming: list[Future[dict[str, Any]]] = [loaders.submit(fetched) for _ in range(_AHEAD * cores)]

            def restock() -> None:
                while coming[0].done() or not len(self.maps):
                    self.take(coming.pop(0).result())
                    coming.append(loaders.submit(fetched))

            try:
                restock()
                yield restock
            finally:
                loaders.shutdown(cancel_futures=True)
