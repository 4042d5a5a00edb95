"""Train the link model and the cell model on the places that the shipped models doubt.

They are chosen by the doubt alone, never by the answer, so the new model's odds stay honest.
"""

from pathlib import Path
from typing import Literal

import cv2
import numpy as np
from torch import Tensor
from torch.nn import functional

from calibration.generator.strokes import Rng, chance, log_uniform, rotation
from calibration.training.examples import Sampler, Shards, kept, retoned
from calibration.training.sheet_task import map_losses
from scanner.arrays import Floats, Pixels
from scanner.ink.models import run_model, sigmoid, softmax
from scanner.townbyturn.marks import CELL_PLACES, LINK_PLACES
from scanner.townbyturn.text_maps import mirrored_maps, transposed_maps
from scanner.townbyturn.views import View, close_crop, run_view, sheet_input

_PLACES = {"link": LINK_PLACES, "cell": CELL_PLACES}
_CLEAR, _PLAINLY_HARD = 0.01, 0.06  # doubts
_FIRST_WEIGHT, _LEAST_WEIGHT = 0.3, 0.004  # of a place that only the sheet model doubts, and of any; a hard one has 1
_FIRST_SHARE = 0.3  # of the sheet model's scores, beside the closer model's
_SHIFT, _TURN, _ZOOMS = 2.2, 0.03, (0.94, 1.1)  # pixels; radians. Unshifted crops would be learnt by heart
_bce = functional.binary_cross_entropy_with_logits


def _doubts(name: str, scores: Floats) -> Floats:
    """For rows of the sheet model's eight scores. Most pictures have a word, so a doubt of that counts threefold."""
    hidden, picture, _, struck, word = sigmoid(-np.abs(scores[:, 3:])).T
    if name == "link":
        return 1 - softmax(scores[:, :3]).max(1) + hidden
    return hidden + 3 * word + sigmoid(scores[:, 7]) * (picture + struck)


def _weights(shard: Path) -> Floats:
    """Sheets×places: the links, then the cells. Sheets moved to show their margin have no labels, and no weight."""
    rows = []
    for sheet in np.load(shard / "sheet.npy"):
        lattice, row = run_model("sheet", sheet_input(sheet)[None])[0][0], []
        for name, places in _PLACES.items():
            scores = lattice[:, *places.T].T
            first = _doubts(name, scores)
            if (asked := first > _CLEAR).any():
                scores[asked] = _FIRST_SHARE * scores[asked] + run_view(name, sheet, places[asked], View())[0]
            row.append([_FIRST_WEIGHT, 1] @ np.minimum(np.array([first, _doubts(name, scores)]) / _PLAINLY_HARD, 1))
        rows.append(np.concatenate(row) + _LEAST_WEIGHT)
    return np.array(rows) * np.load(shard / "lattice.npy")[:, :3, 1, 2].any(1)[:, None]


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
    folders = sorted(cache.glob("unseen-*"))
    shards = Shards(folders, "sheet", "lattice", "text", "ink").shards
    weights = np.split(np.stack([kept(_weights, folder) for folder in folders]), [len(LINK_PLACES)], 2)[name == "cell"]
    edges = np.cumsum(weights)

    def sample(rng: Rng) -> list[Floats]:
        shard, number, index = np.unravel_index(np.searchsorted(edges, rng.random() * edges[-1]), weights.shape)
        sheet, lattice, text, ink = (column[number] for column in shards[shard])
        y, x = _PLACES[name][index]
        upright = bool(x % 2 and (y % 2 == 0 or chance(rng, 0.5)))
        crop, text, ink = (close_crop(whole, y, x, upright) for whole in (sheet, text, ink))
        maps = np.r_[text, ink * np.float32(1 / 255)]
        if upright:  # the crop is transposed, but not yet the directions in it
            maps = transposed_maps(maps.swapaxes(1, 2))
        if chance(rng, 0.5):
            crop, maps = crop[:, ::-1], mirrored_maps(maps)
        if chance(rng, 0.5):
            crop, maps = crop[::-1], transposed_maps(mirrored_maps(transposed_maps(maps)))
        crop, maps = _jogged(rng, crop, maps)
        return [sheet_input(retoned(rng, crop)), lattice[:, y, x], maps]

    return sample


def link_losses(outputs: tuple[Tensor, Tensor], truth: Tensor, true_maps: Tensor) -> dict[str, Tensor]:
    scores, maps = outputs
    return {
        "links": 4 * functional.cross_entropy(scores[:, :3], truth[:, :3]),
        "hidden": 2 * _bce(scores[:, 3], truth[:, 3]),
        "ink": map_losses(maps, true_maps)["ink"],
    }


def cell_losses(outputs: tuple[Tensor, Tensor], truth: Tensor, true_maps: Tensor) -> dict[str, Tensor]:
    scores, maps = outputs
    return {"cells": 10 * _bce(scores[:, 3:], truth[:, 3:])} | map_losses(maps, true_maps)
