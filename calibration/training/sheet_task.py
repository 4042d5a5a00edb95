"""Train the sheet model on whole flat maps."""

import torch
from torch import Tensor
from torch.nn import functional

from calibration.training.crops import SIDE, Crops, Jog
from calibration.training.device import DEVICE, chances
from calibration.training.inputs import halved
from calibration.training.supply import Batcher, Supply
from scanner.townbyturn.marks import SCALE

_JOG = Jog(0.018, 0.004)
_bce = functional.binary_cross_entropy_with_logits


def sheet_batcher(supply: Supply) -> Batcher:
    def batch(count: int) -> list[Tensor]:
        rows = supply.maps.draw(count)
        sheets, lattice, text, ink = (supply.maps[name][rows] for name in ("sheet", "lattice", "text", "ink"))
        middles, grey = torch.zeros(count, 2, device=DEVICE), sheets[:, None].float()
        crops = Crops(middles, (SIDE, SIDE), chances(count, 0.5), _JOG, SCALE // 2)
        return [crops.pixels(halved(grey)), crops.lattice(lattice), crops.maps(text, ink)]

    return batch


def map_losses(maps: Tensor, truth: Tensor) -> dict[str, Tensor]:
    heat = truth[:, :1]
    misses = functional.smooth_l1_loss(maps[:, 1:7], truth[:, 1:7], reduction="none", beta=0.1)
    return {
        "heat": 12 * _bce(maps[:, :1], heat),
        "boxes": 64 * (misses * heat).mean(),
        "ink": 6 * _bce(maps[:, 7:], truth[:, 7:]),
    }


def sheet_losses(outputs: tuple[Tensor, Tensor], lattice: Tensor, truth: Tensor) -> dict[str, Tensor]:
    places, maps = outputs
    is_link = lattice[:, :3].sum(1)
    labelled = is_link.amax((1, 2))[:, None, None, None]  # sheets moved to show their margin carry no lattice
    cells = (slice(None), slice(3, None), slice(1, None, 2), slice(1, None, 2))
    return {
        "links": -25 * (places[:, :3].log_softmax(1) * lattice[:, :3]).sum(1).mean(),
        "hidden": 4 * (_bce(places[:, 3], lattice[:, 3], reduction="none") * is_link).mean(),
        "cells": 10 * (_bce(places[cells], lattice[cells], reduction="none") * labelled).mean(),
    } | map_losses(maps, truth)
