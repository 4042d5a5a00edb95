"""The Muon optimiser (Jordan and others, 2024), which steps along orthogonalised momentum.

`torch.optim.Muon` orthogonalises each whole matrix in bfloat16, which on a CPU takes longer than the rest of a training
step. These matrices have few rows, so the same iteration is cheap on the products of their rows, many at a time.
"""

from collections import defaultdict
from typing import Any

import torch
from torch import Tensor

_MOMENTUM, _WEIGHT_DECAY = 0.93, 0.03
_DAMPING = 2e-5  # share of the strongest direction's square; weaker directions are mostly noise
_POLYNOMIAL, _ROUNDS = (3.4445, -4.775, 2.0315), 5  # Newton–Schulz; it takes all but weak singular values to about 1


def whitenings(products: Tensor) -> Tensor:
    """For a stack of some matrices times their transposes: what to multiply those by, to orthogonalise them."""
    products = products.double()  # a CPU may round float32 factors to bfloat16, at which this diverges
    same, (a, b, c) = torch.eye(products.shape[1], dtype=products.dtype, device=products.device), _POLYNOMIAL
    sizes = torch.linalg.matrix_norm(products, keepdim=True) + 1e-30
    products, whitening = products / sizes + _DAMPING * same, same * sizes.rsqrt()
    for _ in range(_ROUNDS):
        factor = torch.baddbmm(products, products, products, beta=b, alpha=c).add_(same, alpha=a)
        products, whitening = factor @ products @ factor, factor @ whitening
    return whitening.float()


class Muon(torch.optim.Optimizer):
    def __init__(self, matrices: list[torch.nn.Parameter]) -> None:
        super().__init__(matrices, {"lr": 0.0})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        (group,), by_rows = self.param_groups, defaultdict(list)
        for matrix in group["params"]:
            if not (state := self.state[matrix]):
                state["momentum"] = torch.zeros_like(matrix)
            direction = matrix.grad.lerp(state["momentum"].lerp_(matrix.grad, 1 - _MOMENTUM), _MOMENTUM)
            by_rows[len(matrix)].append((matrix, direction))
        for pairs in by_rows.values():
            products = torch.stack([direction @ direction.T for _, direction in pairs])
            for (matrix, direction), whitening in zip(pairs, whitenings(products), strict=True):
                matrix.addmm_(whitening, direction, beta=1 - group["lr"] * _WEIGHT_DECAY, alpha=-group["lr"])
