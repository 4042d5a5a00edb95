"""Where training runs, and random numbers drawn there."""

import math
import os
from collections.abc import Sequence
from functools import cache

import torch
from torch import Tensor

DEVICE = torch.device(os.environ.get("TRAINING_DEVICE", "cpu"))
ON_GPU = DEVICE.type == "cuda"


@cache
def constant(values: Sequence[float]) -> Tensor:
    """Made once, as a GPU stops its work for each copy."""
    return torch.tensor(values, device=DEVICE)


def chances(count: int, share: float) -> Tensor:
    return torch.rand(count, device=DEVICE) < share


def normals(*shape: int) -> Tensor:
    return torch.randn(shape, device=DEVICE)


def log_uniforms(count: int, low: float, high: float) -> Tensor:
    return torch.empty(count, device=DEVICE).uniform_(math.log(low), math.log(high)).exp()


def picks(count: int, values: Sequence[float]) -> Tensor:
    return constant(values)[torch.randint(len(values), (count,), device=DEVICE)]
