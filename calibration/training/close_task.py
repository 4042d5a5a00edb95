"""Train the link model and the cell model on the examples of `close_examples`."""

from pathlib import Path
from typing import Literal

import cv2
import numpy as np
from torch import Tensor
from torch.nn import functional

from calibration.generator.strokes import Rng, chance, log_uniform, rotation
from calibration.training.examples import RatedShards, Sampler, Shards, retoned
from calibration.training.sheet_task import map_losses
from scanner.arrays import Floats, Pixels
from scanner.townbyturn.text_maps import mirrored_maps, transposed_maps
from scanner.townbyturn.views import close_input

_SHIFT, _TURN, _ZOOMS = 4.4, 0.03, (0.94, 1.1)  # pixels; radians. Unshifted crops would be learnt by heart
_CELL_WEIGHTS = Tensor([6, 7, 3, 6, 18])  # hidden, picture, X, struck out, word: most doubts are about the last
_CROWDING = Tensor([0, 0, 1.1, 0, -1.1])  # log odds that crowded maps add to each, beside the sheet model's maps
_bce = functional.binary_cross_entropy_with_logits


def _jogged(rng: Rng, crop: Pixels, maps: Floats) -> tuple[Pixels, Floats]:
    """Moved a little. The boxes keep their size and angle, which hardly change."""
    warp = (rotation(rng.normal(0, _TURN)) + rng.normal(0, 0.018, (2, 2))) * log_uniform(rng, *_ZOOMS)
    shift = rng.normal(0, _SHIFT, 2)

    def moved(picture: Floats, flags: int) -> Floats:
        middle = (np.array(picture.shape[1::-1]) - 1) / 2
        matrix = np.c_[warp, middle - warp @ middle + shift * len(picture) / len(crop)]
        return cv2.warpAffine(picture, matrix, picture.shape[1::-1], flags=flags, borderMode=cv2.BORDER_REPLICATE)

    # A box is known only where its heat is, so it is blended by that.
    maps[1:7] *= maps[0]
    maps = moved(np.ascontiguousarray(maps.transpose(1, 2, 0)), cv2.INTER_LINEAR).transpose(2, 0, 1)
    maps[1:7] /= np.maximum(maps[0], 1e-4)
    return moved(crop, cv2.INTER_CUBIC), maps


def close_sampler(name: Literal["link", "cell"], cache: Path) -> Sampler:
    stored = Shards(list(cache.glob("close-*")), name, f"{name}_truth", f"{name}_maps", f"{name}_rate")
    shards = RatedShards(stored, [shard[-1] for shard in stored.shards])

    def sample(rng: Rng) -> list[Floats]:
        crop, truth, maps, _ = shards.draw(rng)
        maps = maps.astype(np.float32)
        if name == "cell" and chance(rng, 0.5):
            crop, maps = crop.T, transposed_maps(maps)
        if chance(rng, 0.5):
            crop, maps = crop[:, ::-1], mirrored_maps(maps)
        if chance(rng, 0.5):
            crop, maps = crop[::-1], transposed_maps(mirrored_maps(transposed_maps(maps)))
        crop, maps = _jogged(rng, crop, maps)
        return [close_input(retoned(rng, crop)), truth, maps]

    return sample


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
    cells = _bce(scores[:, 3:] + _CROWDING, truth[:, 3:8], truth[:, 8:] * _CELL_WEIGHTS)
    return {"cells": cells} | map_losses(maps, true_maps)
