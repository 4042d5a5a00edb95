"""Train the sheet model on whole flat maps."""

from pathlib import Path

import numpy as np
from torch import Tensor
from torch.nn import functional

from calibration.generator.strokes import Rng, chance
from calibration.training.examples import Sampler, Shards, retoned
from scanner.arrays import Floats
from scanner.townbyturn.text_maps import mirrored_maps, transposed_maps
from scanner.townbyturn.views import sheet_input

_bce = functional.binary_cross_entropy_with_logits


def sheet_sampler(cache: Path) -> Sampler:
    shards = Shards(list(cache.glob("sheets-*")), "sheet", "lattice", "text", "ink")

    def sample(rng: Rng) -> list[Floats]:
        sheet, lattice, text, ink = shards.draw(rng)
        maps = np.r_[text, ink * np.float32(1 / 255)]
        for _ in range(2):  # a mirroring and a transposing, each perhaps, twice over, give all eight symmetries
            if chance(rng, 0.5):
                sheet, lattice, maps = sheet[:, ::-1], lattice[..., ::-1], mirrored_maps(maps)
            if chance(rng, 0.5):
                sheet, lattice, maps = sheet.T, lattice.swapaxes(1, 2), transposed_maps(maps)
        return [sheet_input(retoned(rng, np.ascontiguousarray(sheet))), lattice, maps]

    return sample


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
