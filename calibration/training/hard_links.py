"""Train the link model on the links that the sheet model doubts.

They are chosen by the doubt alone, never by the answer, so the link model's odds stay honest.
"""

from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from calibration.generator.strokes import Rng, chance
from calibration.training.examples import retoned
from calibration.training.nets import SheetNet
from scanner.arrays import Floats
from scanner.townbyturn.marks import LINK_XS, LINK_YS, link_crop, sheet_input

_PLAINLY_HARD, _LEAST_WEIGHT = 0.08, 0.006  # a doubt; the weight of a link with none, against a hard one's 1


def _doubts(shard: Path) -> Floats:
    """Sheets×24, by the sheet model's checkpoint beside the shard. They are kept for the next call."""
    if not (kept := shard / "doubts.npy").exists():
        net, sheets = SheetNet().eval(), np.load(shard / "sheet.npy")
        net.load_state_dict(torch.load(shard.with_name("sheet.pt"))[1][0])
        with torch.no_grad():
            batches = torch.split(torch.from_numpy(np.stack(list(map(sheet_input, sheets)))), 10)
            scores = torch.cat([net(batch.contiguous(memory_format=torch.channels_last))[0] for batch in batches])
        links = scores[:, :, LINK_YS, LINK_XS]
        np.save(draft := shard / "draft.npy", (1 - links[:, :3].softmax(1).amax(1) + links[:, 3].sigmoid()).numpy())
        draft.replace(kept)
    return np.load(kept)


def link_sampler(cache: Path) -> Callable[[Rng], list[Floats]]:
    shards = sorted(cache.glob("sheets-*"))
    sheets, lattices = ([np.load(shard / f"{name}.npy", "r") for shard in shards] for name in ("sheet", "lattice"))
    labelled = np.stack([lattice[:, :3, 1, 2].any(1) for lattice in lattices])[..., None]
    weights = (np.minimum(np.stack(list(map(_doubts, shards))) / _PLAINLY_HARD, 1) + _LEAST_WEIGHT) * labelled
    edges = np.cumsum(weights, dtype=float)

    def sample(rng: Rng) -> list[Floats]:
        shard, sheet, link = np.unravel_index(np.searchsorted(edges, rng.random() * edges[-1]), weights.shape)
        crop = link_crop(sheets[shard][sheet], int(link))[:: 1 - 2 * chance(rng, 0.5), :: 1 - 2 * chance(rng, 0.5)]
        warp = np.eye(2) + rng.normal(0, 0.025, (2, 2))
        middle = np.array(crop.shape[::-1]) / 2
        matrix = np.c_[warp, middle - warp @ middle + rng.normal(0, (0.7, 1.5))]
        crop = cv2.warpAffine(crop, matrix, crop.shape[::-1], flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
        return [sheet_input(retoned(rng, crop)), lattices[shard][sheet, :4, LINK_YS[link], LINK_XS[link]]]

    return sample


def link_losses(scores: Tensor, truth: Tensor) -> dict[str, Tensor]:
    return {
        "links": 5 * functional.cross_entropy(scores[:, :3], truth[:, :3]),
        "hidden": 2 * functional.binary_cross_entropy_with_logits(scores[:, 3], truth[:, 3]),
    }
