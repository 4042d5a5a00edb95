"""The layers that the models are made of."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from calibration.training.kernels import FACTORS, convolve, multiply


class Conv(nn.Module):
    """Convolution, batch norm and ReLU. The weights are a matrix, which is what the Muon optimiser takes."""

    def __init__(
        self,
        inputs: int,
        outputs: int,
        kernel: tuple[int, int] = (3, 3),
        stride: tuple[int, int] = (1, 1),
        residual: bool = False,
    ) -> None:
        super().__init__()
        self.kernel, self.stride, self.residual = kernel, stride, residual
        self.padding = ((kernel[0] - stride[0]) // 2, (kernel[1] - stride[1]) // 2)
        fan_in = inputs * kernel[0] * kernel[1]
        self.matrix = nn.Parameter(torch.randn(outputs, fan_in) / fan_in**0.5)
        self.norm = nn.BatchNorm2d(outputs, momentum=0.02)

    def _patches(self, inputs: Tensor) -> Tensor:
        (high, wide), (down, across) = self.kernel, self.stride
        pixels = inputs.permute(0, 2, 3, 1)
        if self.kernel == self.stride:
            return torch.unflatten(torch.unflatten(pixels, 2, (-1, wide)), 1, (-1, high)).transpose(2, 3).flatten(3)
        pixels = functional.pad(pixels, (0, 0, self.padding[1], self.padding[1], self.padding[0], self.padding[0]))
        return pixels.unfold(1, high, down).unfold(2, wide, across).permute(0, 1, 2, 4, 5, 3).flatten(3)

    def forward(self, inputs: Tensor, onto: Tensor | None = None) -> Tensor:
        """A residual layer adds its result to `onto`, or else to its inputs."""
        kernels = self.matrix.view(self.norm.num_features, *self.kernel, -1).permute(0, 3, 1, 2)
        if not self.training:
            mixed = functional.conv2d(inputs, kernels, stride=self.stride, padding=self.padding)
        elif inputs.is_cuda:
            mixed = functional.conv2d(inputs.bfloat16(), kernels.bfloat16(), stride=self.stride, padding=self.padding)
        elif self.stride == (1, 1) and self.kernel != (1, 1):
            mixed = convolve(inputs, kernels)
        else:
            mixed = multiply(self._patches(inputs.to(FACTORS)), self.matrix).permute(0, 3, 1, 2)
        normal = self.norm(mixed)
        return torch.relu_(normal + (inputs if onto is None else onto) if self.residual else normal)


class Head(nn.Linear):
    """A linear output at every place of a feature map."""

    def forward(self, input: Tensor) -> Tensor:
        if self.training:
            return super().forward(input.float().permute(0, 2, 3, 1)).permute(0, 3, 1, 2)
        return functional.conv2d(input, self.weight[..., None, None], self.bias)


def stage(inputs: int, outputs: int, depth: int, stride: tuple[int, int] = (2, 2)) -> nn.Sequential:
    """Shrink the map, then look around `depth` times."""
    return nn.Sequential(
        Conv(inputs, outputs, stride, stride), *(Conv(outputs, outputs, residual=True) for _ in range(depth))
    )


class Context(nn.Module):
    """Tell every place about its whole row, its column and the sheet: a crease runs on, and a group has its habits."""

    def __init__(self, channels: int, noticed: int = 32) -> None:
        super().__init__()
        self.notice, self.mix = Conv(channels, noticed, (1, 1)), Conv(3 * noticed, channels, (1, 1), residual=True)

    def forward(self, features: Tensor) -> Tensor:
        noticed = self.notice(features)
        means = [noticed.mean(axes, keepdim=True).expand_as(noticed) for axes in (2, 3, (2, 3))]
        mixed: Tensor = self.mix(torch.cat(means, 1), features)
        return mixed


class Rise(nn.Module):
    """Bring a coarse map's context back to the map of twice its size."""

    def __init__(self, coarse: int, fine: int) -> None:
        super().__init__()
        self.narrow, self.mix = Conv(coarse, fine, (1, 1)), Conv(fine, fine, residual=True)

    def forward(self, coarse: Tensor, fine: Tensor) -> Tensor:
        mixed: Tensor = self.mix(fine + functional.interpolate(self.narrow(coarse), scale_factor=2.0))
        return mixed
