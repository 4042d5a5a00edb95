"""Examples held in the memory of the device that trains on them."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor

from calibration.training.device import DEVICE


class Stock:
    """Named columns with a row for each example. Once `room` bytes are full, the newest replace the oldest."""

    def __init__(self, room: float) -> None:
        self.room, self.added = room, 0
        self._columns: dict[str, Tensor] = {}
        self._edges: dict[str, Tensor] = {}

    def __len__(self) -> int:
        return min([self.added, *map(len, self._columns.values())])

    def __getitem__(self, name: str) -> Tensor:
        return self._columns[name][: len(self)]

    def add(self, arrays: Mapping[str, Any]) -> None:
        rows = {name: torch.from_numpy(array) for name, array in arrays.items()}
        if not self._columns:
            most = int(self.room / sum(some[0].nbytes for some in rows.values()))
            self._columns = {
                name: some.new_empty((most, *some.shape[1:]), device=DEVICE) for name, some in rows.items()
            }
        for name, some in rows.items():
            column = self._columns[name]
            column[(self.added + torch.arange(len(some), device=DEVICE)) % len(column)] = some.to(DEVICE)
        self.added += len(some)
        self._edges.clear()

    def draw(self, count: int) -> Tensor:
        return torch.randint(len(self), (count,), device=DEVICE)

    def draw_by(self, rates: str, count: int) -> Tensor:
        """Places in the flattened column `rates`, each as often as it says."""
        if rates not in self._edges:
            self._edges[rates] = self[rates].flatten().double().cumsum(0)
        edges = self._edges[rates]
        return torch.searchsorted(edges, torch.rand(count, dtype=edges.dtype, device=DEVICE) * edges[-1])
