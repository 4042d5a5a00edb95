"""Train the close model on the links and cells that the sheet model doubts.

They are chosen by the doubt alone, never by the answer, so the close model's odds stay honest.
"""

from functools import cache
from pathlib import Path

import cv2
import numpy as np
import onnxruntime
from torch import Tensor
from torch.nn import functional

from calibration.generator.strokes import Rng, chance
from calibration.training.examples import Sampler, retoned
from calibration.training.sheet_task import map_losses
from scanner.arrays import Floats
from scanner.ink.models import sigmoid
from scanner.townbyturn.marks import CELL_PLACES, LINK_PLACES, close_crop, link_doubts, sheet_input
from scanner.townbyturn.text_maps import mirrored_maps, transposed_maps

_PLACES = np.r_[LINK_PLACES, CELL_PLACES]
_PLAINLY_HARD, _LEAST_WEIGHT = 0.08, 0.004  # a doubt; the weight of a place with none, against a hard one's 1
_CELL_SHARE = 0.36  # of the examples
_bce = functional.binary_cross_entropy_with_logits


def _cell_doubts(scores: Floats) -> Floats:
    """How likely it is that a cell's word is not that of a plain landmark."""
    hidden, picture, _, struck, word = sigmoid(scores[:, 3:]).T
    return hidden + word * np.maximum.reduce([1 - word, 1 - picture, struck])


@cache
def _weights(shard: Path) -> Floats:
    """Sheets×places, by the sheet model beside the shard. They are kept for the next run."""
    if not (kept := shard / "weights.npy").exists():
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        model = onnxruntime.InferenceSession(shard.with_name("sheet.onnx"), options)
        doubts = []
        for sheet in np.load(shard / "sheet.npy"):
            scores = model.run(None, {"input": sheet_input(sheet)[None]})[0][0].transpose(1, 2, 0)
            doubts.append(np.r_[link_doubts(scores[*LINK_PLACES.T]), _cell_doubts(scores[*CELL_PLACES.T])])
        labelled = np.load(shard / "lattice.npy")[:, :3, 1, 2].any(1)[:, None]
        np.save(
            draft := shard / "draft.npy", (np.minimum(np.array(doubts) / _PLAINLY_HARD, 1) + _LEAST_WEIGHT) * labelled
        )
        draft.replace(kept)
    return np.load(kept)


def close_sampler(cache: Path) -> Sampler:
    shards = sorted(cache.glob("unseen-*"))
    sheets, lattices, texts, inks = (
        [np.load(shard / f"{name}.npy", "r") for shard in shards] for name in ("sheet", "lattice", "text", "ink")
    )
    weights = np.stack(list(map(_weights, shards))).astype(float)
    links, cells = np.split(weights, [len(LINK_PLACES)], axis=2)
    cells *= _CELL_SHARE / (1 - _CELL_SHARE) * links.sum() / cells.sum()
    edges = np.cumsum(weights)

    def sample(rng: Rng) -> list[Floats]:
        shard, sheet, index = np.unravel_index(np.searchsorted(edges, rng.random() * edges[-1]), weights.shape)
        y, x = _PLACES[index]
        truth, upright = lattices[shard][sheet, :, y, x], bool(x % 2 and (y % 2 == 0 or chance(rng, 0.5)))
        crop, text, ink = (close_crop(whole[shard][sheet], y, x, upright) for whole in (sheets, texts, inks))
        maps = np.r_[text, ink * np.float32(1 / 255)]
        if upright:  # the crop is transposed, but not yet the directions in it
            maps = transposed_maps(maps.swapaxes(1, 2))
        if chance(rng, 0.5):
            crop, maps = crop[:, ::-1], mirrored_maps(maps)
        if chance(rng, 0.5):
            crop, maps = crop[::-1], transposed_maps(mirrored_maps(transposed_maps(maps)))
        warp = np.eye(2) + rng.normal(0, 0.018, (2, 2))
        middle = np.array(crop.shape[::-1]) / 2
        matrix = np.c_[warp, middle - warp @ middle + rng.normal(0, 0.7, 2)]
        crop = cv2.warpAffine(crop, matrix, crop.shape[::-1], flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
        return [sheet_input(retoned(rng, crop)), truth, maps]

    return sample


def close_losses(outputs: tuple[Tensor, Tensor], truth: Tensor, true_maps: Tensor) -> dict[str, Tensor]:
    scores, maps = outputs
    is_cell = 1 - truth[:, :3].sum(1, keepdim=True)
    return {
        "links": 5 * functional.cross_entropy(scores[:, :3], truth[:, :3]),
        "hidden": 2 * _bce(scores[:, 3], truth[:, 3]),
        "cells": 8 * (_bce(scores[:, 4:], truth[:, 4:], reduction="none") * is_cell).mean(),
    } | {name: 0.6 * loss for name, loss in map_losses(maps, true_maps).items()}
