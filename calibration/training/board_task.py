"""Train the two models that find a board's track."""

from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from calibration.generator.strokes import Rng, chance, log_uniform, pick, rotation
from calibration.training.examples import Sampler, Shards, kept, retoned
from scanner.arrays import Floats, Points
from scanner.ink.models import run_model
from scanner.ink.track import CORE, board_input

_SIDE = 256  # pixels of a crop
_PLAINLY_HARD = 0.25  # a loss, over about half a square
_bce = functional.binary_cross_entropy_with_logits


def _truth(corners: Points, flags: Floats, links: Floats, shape: tuple[int, ...]) -> Floats:
    """Core, joint, track, written, crown and exit, at a quarter of the size."""
    truth = np.zeros((6, *shape), np.uint8)
    for square, kinds in zip(corners, flags, strict=True):
        cv2.fillConvexPoly(truth[2], square.round().astype(np.int32), (255,))
        core = (CORE * square + (1 - CORE) * square.mean(0)).round().astype(np.int32)
        for layer in (0, *(3 + np.flatnonzero(kinds))):
            cv2.fillConvexPoly(truth[layer], core, (255,))
    for one, other in np.argwhere(links):
        shared = corners[one][np.argsort(np.abs(corners[one][:, None] - corners[other]).sum(2).min(1))[:2]]
        ends = (0.6 * shared + 0.4 * shared.mean(0)).round().astype(int).tolist()
        cv2.line(truth[1], ends[0], ends[1], (255,), 9)
    small = [cv2.resize(layer, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA) for layer in truth]
    return np.stack(small) * np.float32(1 / 255)


def _unpacked(squares: Floats) -> tuple[Points, Floats]:
    squares = squares[~np.isnan(squares[:, 0])]
    return squares[:, :8].reshape(-1, 4, 2), squares[:, 8:]


def _plain_misses(scores: Tensor, truth: Tensor) -> Tensor:
    """The loss on cores and joints, away from their edges: what decides a board is a mark missed or made up."""
    marks = truth[:, :2]
    is_plain = (functional.max_pool2d(marks, 3, 1, 1) == 0) | (functional.avg_pool2d(marks, 3, 1, 1) > 0.8)
    return _bce(scores[:, :2], marks, reduction="none") * is_plain


def _worst_places(shard: Path) -> Floats:
    """For each board: x, y and the shipped model's loss there."""
    places = []
    for photo, squares, links in zip(*Shards([shard], "photo", "squares", "links").shards[0], strict=True):
        scores, truth = run_model("board", board_input(photo)[None])[0], _truth(*_unpacked(squares), links, photo.shape)
        misses = _plain_misses(torch.from_numpy(scores), torch.from_numpy(truth)[None])[0].sum(0).numpy()
        _, loss, _, (x, y) = cv2.minMaxLoc(cv2.blur(misses, (5, 5)))
        places.append((4 * x, 4 * y, loss))
    return np.array(places)


def board_sampler(hard_share: float, cache: Path) -> Sampler:
    """Nearly every square is easy, so `hard_share` of the crops are of places that fool the shipped `board`."""
    folders = sorted(cache.glob("boards-*"))
    shards = Shards(folders, "photo", "squares", "links")
    worst = np.stack([kept(_worst_places, folder) for folder in folders]) if hard_share else np.zeros((0, 0, 3))
    edges = np.cumsum(np.minimum(worst[..., 2] / _PLAINLY_HARD, 2))

    def sample(rng: Rng) -> list[Floats]:
        if chance(rng, hard_share):
            shard, board = np.unravel_index(np.searchsorted(edges, rng.random() * edges[-1]), worst.shape[:2])
            photo, squares, links = (column[board] for column in shards.shards[shard])
            places = worst[shard, board, None, :2]
        else:
            photo, squares, links = shards.draw(rng)
            places = np.vstack([_unpacked(squares)[0].mean(1), (240, 320)])
        turn = (
            # A board that lies askew is small in its photo, so only turning shows it askew and large.
            rotation(int(rng.integers(4)) * np.pi / 2 + rng.normal(0, pick(rng, (0.1, 0.1, 1))))
            * (1, pick(rng, (-1, 1)))
            * log_uniform(rng, 0.78, 1.22)
        )
        shift = _SIDE / 2 - (rng.choice(places) + rng.normal(0, 30, 2)) @ turn
        crop = cv2.warpAffine(photo, np.c_[turn.T, shift], (_SIDE, _SIDE), borderMode=cv2.BORDER_REPLICATE)
        corners, flags = _unpacked(squares)
        return [board_input(retoned(rng, crop)), _truth(corners @ turn + shift, flags, links, crop.shape)]

    return sample


def board_losses(scores: Tensor, truth: Tensor) -> dict[str, Tensor]:
    core = truth[:, :1]
    kinds = (_bce(scores[:, 3:], truth[:, 3:] / core.clamp(min=1e-4), reduction="none") * core).mean((0, 2, 3))
    shapes = _bce(scores[:, :3], truth[:, :3], reduction="none").mean((0, 2, 3))
    return {
        "plain": 80 * _plain_misses(scores, truth).mean(),
        "core": 8 * shapes[0],
        "joint": 8 * shapes[1],
        "track": 3 * shapes[2],
        "written": 4 * kinds[0],
        "crown": 6 * kinds[1],
        "exit": 6 * kinds[2],
    }
