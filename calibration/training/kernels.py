"""Products and convolutions that train quickly on a CPU.

On Arm, PyTorch's own gradient kernels run at a third of the speed of its forward ones, or less, and so does a product
with a transposed left side. Here every gradient is a forward convolution or a plain product. The factors are bfloat16
where the processor has it; everything else stays float32, as element-wise work is slower in bfloat16.
"""

from collections.abc import Callable
from typing import Any

import cv2
import torch
from torch import Tensor
from torch.nn import functional

FACTORS = torch.bfloat16 if torch.ops.mkldnn._is_mkldnn_bf16_supported() else torch.float32


def _transposed(matrix: Tensor) -> Tensor:
    bits = matrix.contiguous().view(torch.int16 if FACTORS.itemsize == 2 else torch.int32)
    return torch.from_numpy(cv2.transpose(bits.numpy())).view(FACTORS)


def _factor(maps: Tensor) -> Tensor:
    return maps.to(FACTORS, memory_format=torch.channels_last)


def _same_size(maps: Tensor, kernels: Tensor) -> Tensor:
    return functional.conv2d(maps, _factor(kernels), padding=[side // 2 for side in kernels.shape[2:]]).float()


def _in_one_row(maps: Tensor, gap: tuple[int, int], ends: int) -> Tensor:
    """places×channels, with zeros after each row and picture, so that a neighbour is a fixed number of places on."""
    count, channels, height, width = maps.shape
    spaced = count, height + gap[0], width + gap[1], channels
    row = torch.zeros(spaced[0] * spaced[1] * spaced[2] + 2 * ends, channels, dtype=FACTORS)
    row[ends : len(row) - ends].view(spaced)[:, :height, :width] = maps.permute(0, 2, 3, 1)
    return row


def _kernel_gradient(inputs: Tensor, gradient: Tensor, high: int, wide: int) -> Tensor:
    """One product: the gradient moved up and down, times the inputs moved left and right."""
    gap, channels = (high // 2, wide // 2), inputs.shape[1]
    line = inputs.shape[3] + gap[1]
    across, down = _in_one_row(inputs, gap, gap[1]), _transposed(_in_one_row(gradient, gap, gap[0] * line))
    places = len(across) - 2 * gap[1]
    rows = torch.cat([down[:, shift * line :][:, :places] for shift in reversed(range(high))])
    product = rows @ across.as_strided((places, wide * channels), (channels, 1)).contiguous()
    return product.float().view(high, -1, wide, channels).permute(1, 3, 0, 2)


class _Convolution(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, inputs: Tensor, kernels: Tensor) -> Tensor:
        ctx.save_for_backward(inputs := _factor(inputs), kernels)
        return _same_size(inputs, kernels)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, Tensor]:
        (inputs, kernels), gradient = ctx.saved_tensors, _factor(gradients[0])
        to_inputs = _same_size(gradient, kernels.flip(2, 3).transpose(0, 1))
        return to_inputs, _kernel_gradient(inputs, gradient, *kernels.shape[2:])


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, inputs: Tensor, matrix: Tensor) -> Tensor:
        ctx.save_for_backward(inputs := inputs.contiguous(), matrix := matrix.to(FACTORS))
        return (inputs @ _transposed(matrix)).float()

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, Tensor]:
        (inputs, matrix), gradient = ctx.saved_tensors, gradients[0].to(FACTORS).contiguous()
        to_matrix = _transposed(gradient.flatten(0, -2)) @ inputs.flatten(0, -2)
        return gradient @ matrix if ctx.needs_input_grad[0] else None, to_matrix.float()


convolve: Callable[[Tensor, Tensor], Tensor] = _Convolution.apply
"""Maps and kernels of odd sides, to maps of the same size."""
multiply: Callable[[Tensor, Tensor], Tensor] = _Product.apply
"""...×inputs of type `FACTORS` and an outputs×inputs matrix, to ...×outputs."""
