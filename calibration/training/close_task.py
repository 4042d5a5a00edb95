"""Train the link model and the cell model on the places that `map_examples` found hard."""

from typing import Literal

import torch
from torch import Tensor
from torch.nn import functional

from calibration.training.crops import Crops, Jog
from calibration.training.device import DEVICE, chances, constant
from calibration.training.map_examples import PLACES
from calibration.training.sheet_task import map_losses
from calibration.training.supply import Batcher, Supply
from scanner.townbyturn.marks import SCALE

_JOG = Jog(0.034, 0.035)  # unmoved crops would be learnt by heart
_SIZES = {"link": (2.0, 1.25), "cell": (1.25, 1.25)}  # cells
_CELL_WEIGHTS = (6, 7, 3, 6, 18)  # hidden, picture, X, struck out, word: most doubts are about the last
_bce = functional.binary_cross_entropy_with_logits


def close_batcher(name: Literal["link", "cell"], supply: Supply) -> Batcher:
    maps, places = supply.maps, torch.from_numpy(PLACES[name].copy()).to(DEVICE)

    def batch(count: int) -> list[Tensor]:
        drawn = maps.draw_by(f"{name}_rates", count)
        rows, which = drawn // len(places), drawn % len(places)
        y, x = places[which].T
        transposed = y % 2 == 0 if name == "link" else chances(count, 0.5)
        crops = Crops(torch.stack([x, y], 1) / 2 - 2, _SIZES[name], transposed, _JOG, SCALE)
        return [
            crops.pixels(maps["sheet"][rows, None].float()),
            torch.cat([maps["lattice"][rows, :, y, x].float(), maps[f"{name}_weights"][rows, which, None]], 1),
            crops.maps(maps["text"][rows], maps["ink"][rows]),
        ]

    return batch


def link_losses(outputs: tuple[Tensor, Tensor], truth: Tensor, true_maps: Tensor) -> dict[str, Tensor]:
    """`truth` has the eight right answers, and then the example's weight."""
    (scores, maps), weights = outputs, truth[:, 8]
    return {
        "links": 3 * (weights * functional.cross_entropy(scores[:, :3], truth[:, :3], reduction="none")).mean(),
        "hidden": _bce(scores[:, 3], truth[:, 3], weights),
        "ink": map_losses(maps, true_maps)["ink"],
    }


def cell_losses(outputs: tuple[Tensor, Tensor], truth: Tensor, true_maps: Tensor) -> dict[str, Tensor]:
    scores, maps = outputs
    cells = _bce(scores[:, 3:], truth[:, 3:8], truth[:, 8:] * constant(_CELL_WEIGHTS))
    return {"cells": cells} | map_losses(maps, true_maps)
