"""What each model is shown in training, and what it is marked on."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeAlias

import cv2
import numpy as np
from torch import Tensor, nn
from torch.nn import functional

from calibration.generator.strokes import Rng, chance, log_uniform, pick, rotation
from calibration.training.board_task import board_losses, board_sampler
from calibration.training.close_task import cell_losses, close_sampler, link_losses
from calibration.training.examples import Sampler, Shards, retoned
from calibration.training.letter_task import hard_word_sampler, letter_losses, letter_sampler, line_losses
from calibration.training.nets import CloseNet, LetterNet, MapNet, SheetNet
from calibration.training.sheet_task import sheet_losses, sheet_sampler
from scanner.arrays import Floats
from scanner.ink.crossings import crossing_input
from scanner.ink.strips import STRIP_HEIGHT, STRIP_WIDTH

Losses: TypeAlias = dict[str, Tensor]
_bce = functional.binary_cross_entropy_with_logits


@dataclass(frozen=True)
class Task:
    net: Callable[[], nn.Module]
    sampler: Callable[[Path], Sampler]
    losses: Callable[..., Losses]
    batch: int
    steps: int
    input_shape: tuple[int, ...]
    """One picture stands for any size, and two crops for any number of that size."""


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


_PAGE, _STRIPS = (1, 3, 640, 480), (2, 1, STRIP_HEIGHT, STRIP_WIDTH)
_LINKS, _CELLS = (2, 6, 80, 128), (2, 6, 80, 80)
TASKS = {
    "board": Task(partial(MapNet, 3, 6, depths=(2, 3, 5)), partial(board_sampler, 0), board_losses, 12, 21_000, _PAGE),
    "track": Task(
        partial(MapNet, 3, 6, (24, 40, 64, 80), (2, 4, 5)), partial(board_sampler, 0.5), board_losses, 12, 16_000, _PAGE
    ),
    "crossings": Task(partial(MapNet, 1, 3), _crossing_sampler, _crossing_losses, 16, 12_000, (1, 1, 352, 448)),
    "sheet": Task(SheetNet, sheet_sampler, sheet_losses, 12, 20_000, (1, 3, 320, 320)),
    "link": Task(
        partial(CloseNet, (24, 40), (5, 8), False), partial(close_sampler, "link"), link_losses, 48, 11_500, _LINKS
    ),
    "cell": Task(
        partial(CloseNet, (32, 48), (5, 5), True), partial(close_sampler, "cell"), cell_losses, 48, 15_000, _CELLS
    ),
    "letters": Task(LetterNet, partial(letter_sampler, 0.3), letter_losses, 64, 31_000, _STRIPS),
    "lines": Task(
        partial(LetterNet, (56, 96, 160), 1), partial(letter_sampler, 0.92), line_losses, 64, 19_500, _STRIPS
    ),
    "words": Task(partial(LetterNet, (56, 96, 160), 1), hard_word_sampler, letter_losses, 64, 15_000, _STRIPS),
}
QUEUES = (("sheet", "link", "cell", "track"), ("letters", "words", "lines", "board", "crossings"))
"""One for each core."""
