"""The Muon optimiser (Jordan and others, 2024), which steps along orthogonalised momentum.

`torch.optim.Muon` orthogonalises in bfloat16, which on a CPU takes longer than the rest of a training step.
These matrices have few rows, so an exact eigendecomposition is cheap.
"""

from typing import Any

import torch

_MOMENTUM, _WEIGHT_DECAY = 0.93, 0.03
_DAMPING = 1e-4  # share of the largest eigenvalue; weaker directions are mostly noise


class Muon(torch.optim.Optimizer):
    def __init__(self, matrices: list[torch.nn.Parameter]) -> None:
        super().__init__(matrices, {"lr": 0.0})

    def step(self, closure: Any = None) -> Any:
        (group,) = self.param_groups
        for matrix in group["params"]:
            momentum = self.state[matrix].setdefault("momentum", torch.zeros_like(matrix))
            direction = matrix.grad.lerp(momentum.lerp_(matrix.grad, 1 - _MOMENTUM), _MOMENTUM)
            strengths, axes = torch.linalg.eigh(direction @ direction.T)
            whitening = axes * (strengths.clamp(min=0) + _DAMPING * strengths[-1] + 1e-30).rsqrt() @ axes.T
            matrix.data.mul_(1 - group["lr"] * _WEIGHT_DECAY).sub_(whitening @ direction, alpha=group["lr"])
