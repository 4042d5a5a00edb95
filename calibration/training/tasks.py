"""What each model is shown in training, and what it is marked on."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeAlias

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from calibration.generator.strokes import Rng, chance, log_uniform, pick, rotation
from calibration.training.board_task import board_losses, board_sampler
from calibration.training.close_task import cell_losses, close_batcher, link_losses
from calibration.training.device import DEVICE
from calibration.training.examples import Sampler, Shards, retoned
from calibration.training.inputs import close_input, sheet_input, strip_input
from calibration.training.letter_task import hard_word_batcher, letter_batcher, letter_losses, line_losses
from calibration.training.nets import CloseNet, LetterNet, MapNet, SheetNet
from calibration.training.sheet_task import sheet_batcher, sheet_losses
from calibration.training.supply import Batcher, Supply
from scanner.arrays import Floats
from scanner.ink.crossings import crossing_input
from scanner.ink.strips import STRIP_HEIGHT, STRIP_WIDTH

Losses: TypeAlias = dict[str, Tensor]
_bce = functional.binary_cross_entropy_with_logits


class Task(NamedTuple):
    net: Callable[[], nn.Module]
    batcher: Callable[[Supply], Batcher]
    see: Callable[[Tensor], Tensor]
    """From a batch's pictures to the net's input."""
    losses: Callable[..., Losses]
    batch: int
    steps: int
    input_shape: tuple[int, ...]
    """One picture stands for any size, and two crops for any number of that size."""
    needs: tuple[str, ...] = ("maps",)
    """Fresh maps, or kinds of `SHARDS`."""


def _one_by_one(sampler: Callable[[Path], Sampler], supply: Supply) -> Batcher:
    sample, rng = sampler(supply.work), np.random.default_rng()

    def batch(count: int) -> list[Tensor]:
        parts = zip(*(sample(rng) for _ in range(count)), strict=True)
        return [torch.from_numpy(np.stack(part)).to(DEVICE, torch.float32) for part in parts]

    return batch


def _crossing_sampler(cache: Path) -> Sampler:
    drawn, real = (Shards(list(cache.glob(f"{kind}-*")), "photo", "crossings") for kind in ("photos", "real"))
    side = 256
    at = np.arange(side // 4) * 4 + 1.5

    def sample(rng: Rng) -> list[Floats]:
        is_real = bool(real.shards) and chance(rng, 0.1)
        photo, crossings = (real if is_real else drawn).draw(rng)
        crossings = crossings[crossings[:, 2] >= 0]
        centre = (crossings[:, :2].mean(0) if len(crossings) else (224, 168)) + rng.normal(0, 35, 2)
        turn = rotation(int(rng.integers(4)) * np.pi / 2 + rng.normal(0, 0.2 if is_real else 0.05)) * (
            1,
            pick(rng, (-1, 1)),
        )
        turn *= log_uniform(rng, 0.75, 1.7 if is_real else 1.15)
        shift = side / 2 - centre @ turn
        crop = cv2.warpAffine(photo, np.c_[turn.T, shift], (side, side), borderMode=cv2.BORDER_REPLICATE)
        if is_real and chance(rng, 0.5):
            crop = cv2.GaussianBlur(crop, (0, 0), rng.uniform(0.5, 2.2))
        truth = np.zeros((3, len(at), len(at)), np.float32)
        points = crossings[:, :2] @ turn + shift
        across, down = (np.exp(-0.5 * ((at - points[:, axis, None]) / 3.6) ** 2) for axis in (0, 1))
        for edges in range(3):
            truth[edges] = down[crossings[:, 2] >= edges].T @ across[crossings[:, 2] >= edges]
        return [crossing_input(retoned(rng, crop)), truth.clip(0, 1)]

    return sample


def _crossing_losses(scores: Tensor, truth: Tensor) -> Losses:
    heat = truth[:, :1]
    kinds = _bce(scores[:, 1:], truth[:, 1:] / heat.clamp(min=1e-4), reduction="none")
    return {"heat": 30 * _bce(scores[:, :1], heat), "edges": 10 * (kinds * heat).mean()}


def _track_task(net: Callable[[], nn.Module], hard_share: float, steps: int) -> Task:
    batcher = partial(_one_by_one, partial(board_sampler, hard_share))
    return Task(net, batcher, nn.Identity(), board_losses, 12, steps, (1, 3, 640, 480), ("boards",))


def _reader_task(net: Callable[[], nn.Module], line_share: float, losses: Callable[..., Losses], steps: int) -> Task:
    needs = "maps", "boards", "requests"
    return Task(net, partial(letter_batcher, line_share), strip_input, losses, 64, steps, _STRIPS, needs)


_STRIPS, _LARGE_READER = (2, 1, STRIP_HEIGHT, STRIP_WIDTH), partial(LetterNet, (56, 96, 160), 1)
TASKS = {
    "board": _track_task(partial(MapNet, 3, 6, depths=(2, 3, 5)), 0, 21_000),
    "track": _track_task(partial(MapNet, 3, 6, (24, 40, 64, 80), (2, 4, 5)), 0.5, 16_000),
    "crossings": Task(
        partial(MapNet, 1, 3),
        partial(_one_by_one, _crossing_sampler),
        nn.Identity(),
        _crossing_losses,
        16,
        12_000,
        (1, 1, 352, 448),
        ("photos", "real"),
    ),
    "sheet": Task(SheetNet, sheet_batcher, sheet_input, sheet_losses, 12, 20_000, (1, 3, 320, 320)),
    "link": Task(
        partial(CloseNet, (24, 40), (5, 8), False),
        partial(close_batcher, "link"),
        close_input,
        link_losses,
        48,
        11_500,
        (2, 6, 80, 128),
    ),
    "cell": Task(
        partial(CloseNet, (32, 48), (5, 5), True),
        partial(close_batcher, "cell"),
        close_input,
        cell_losses,
        48,
        15_000,
        (2, 6, 80, 80),
    ),
    "letters": _reader_task(LetterNet, 0.3, letter_losses, 31_000),
    "lines": _reader_task(_LARGE_READER, 0.92, line_losses, 19_500),
    "words": Task(_LARGE_READER, hard_word_batcher, strip_input, letter_losses, 64, 15_000, _STRIPS),
}
