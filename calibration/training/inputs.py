"""The models' inputs for a whole batch at once: OpenCV, a picture at a time, could not feed a GPU.

Each function takes N×1×H×W whole grey levels. A test holds it equal to its namesake in `scanner`.
"""

import math

import torch
from torch import Tensor
from torch.nn import functional

from scanner.ink.contrast import FAINTEST_INK, INKED_SHARE, USUAL_INK
from scanner.ink.strips import WIDEST_LETTER_STROKE
from scanner.townbyturn.views import WIDEST_STROKE


def halved(grey: Tensor) -> Tensor:
    return (functional.avg_pool2d(grey, 2) + 0.5).floor()


def _lightest(grey: Tensor, side: int) -> Tensor:
    """Within each square of `side` pixels. By doubling the reach, which is many times quicker than `max_pool2d`."""
    grey = functional.pad(grey, (side // 2,) * 4)
    for axis in (2, 3):
        reach = 1
        while step := min(reach, side - reach):
            length, reach = grey.shape[axis] - step, reach + step
            grey = torch.maximum(grey.narrow(axis, 0, length), grey.narrow(axis, step, length))
    return grey


def _bare_paper(grey: Tensor, side: int) -> Tensor:
    soft = functional.avg_pool2d(functional.pad(grey, (1, 1, 1, 1), "reflect"), 3, 1).round().byte()
    return 255.0 - _lightest(255 - _lightest(soft, side), side)


def _darkness(grey: Tensor, paper: Tensor) -> Tensor:
    return 255 - (255 * grey / paper.clamp(min=1)).round().clamp(max=255)


def _curve(strength: Tensor) -> Tensor:
    return (strength.clamp(0, 2) + 0.04).sqrt() - 0.2


def _ink_strength(grey: Tensor, paper: Tensor) -> Tensor:
    darkness = _darkness(grey, paper)
    darkest = darkness.flatten(1).topk(math.ceil(INKED_SHARE * math.prod(grey.shape[1:])), sorted=False).values
    return _curve(darkness / darkest.amin(1).clamp(min=int(255 * FAINTEST_INK))[:, None, None, None])


def _ink_and_shade(grey: Tensor, paper: Tensor) -> list[Tensor]:
    return [_ink_strength(grey, paper), 0.5 * paper / (paper.mean((2, 3), keepdim=True) + 1) - 0.5]


def sheet_input(grey: Tensor) -> Tensor:
    paper = _bare_paper(grey, WIDEST_STROKE)
    return torch.cat([*_ink_and_shade(grey, paper), _curve(_darkness(grey, paper) / USUAL_INK)], 1)


def close_input(grey: Tensor) -> Tensor:
    paper = _bare_paper(half := halved(grey), WIDEST_STROKE)
    a, b, c, d = _curve(_darkness(functional.pixel_unshuffle(grey, 2), paper) / USUAL_INK).chunk(4, 1)
    fine = (a + b + c + d) / 4, a - b + c - d, a + b - c - d, a - b - c + d
    return torch.cat([*_ink_and_shade(half, paper), *fine], 1)


def strip_input(grey: Tensor) -> Tensor:
    return _ink_strength(grey, _bare_paper(grey, WIDEST_LETTER_STROKE))
