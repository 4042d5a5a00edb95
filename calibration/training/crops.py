"""Cut a batch out of flat maps: flipped, moved a little and retoned, with the truth moved to match."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from calibration.training.device import DEVICE, chances, constant, log_uniforms, normals, picks
from scanner.townbyturn.marks import MARGIN
from scanner.townbyturn.rules.cells import SIZE
from scanner.townbyturn.text_maps import MAP_SCALE

SIDE = SIZE + 2 * MARGIN  # of a flat map, in cells
_UNBENT = 0.4  # share of crops that are moved by whole pixels only, and so are as sharp as the product's
_NOISY, _NOISE = 0.3, (0.5, 2.0)  # a share of crops; grey levels


class Jog(NamedTuple):
    """The spread of a crop's shift, in cells, and of each entry in its matrix."""

    shift: float
    bend: float


def rotations(angles: Tensor) -> Tensor:
    """N×2×2, whose rows are the turned x and y axes."""
    cos, sin = angles.cos(), angles.sin()
    return torch.stack([cos, sin, -sin, cos], 1).view(-1, 2, 2)


def mesh(middles: Tensor, axes: Tensor, shape: tuple[int, int]) -> Tensor:
    """N×H×W×2 places for `grid_sample`. The rows of `axes` lead from a crop's middle to its right and bottom sides."""
    down, across = ((2 * torch.arange(side, device=DEVICE) + 1) / side - 1 for side in shape)
    rows = middles[:, None] + down[:, None] * axes[:, None, 1]
    return rows[:, :, None] + (across[:, None] * axes[:, None, 0])[:, None]


def retoned(grey: Tensor) -> Tensor:
    """N×1×H×W grey levels as another camera might give them."""
    count = len(grey)
    power, noise = log_uniforms(count, 0.65, 1.5), log_uniforms(count, *_NOISE) * chances(count, _NOISY)
    toned = (grey / 255).clamp_(0, 1).pow_(power[:, None, None, None]).mul_(255)
    return toned.addcmul_(torch.randn_like(grey), noise[:, None, None, None]).round_().clamp_(0, 255)


class Crops:
    """Where each crop lies on its map. `middles` are in cells from the map's middle, and `size` is width and height."""

    def __init__(self, middles: Tensor, size: tuple[float, float], transposed: Tensor, jog: Jog, scale: int) -> None:
        count, same = len(middles), torch.eye(2, device=DEVICE)
        self.size, self.scale, self.transposed = size, scale, transposed
        self.flips = picks(2 * count, (-1.0, 1.0)).view(count, 2)
        self.symmetries = self.flips[..., None] * torch.where(transposed[:, None, None], 1 - same, same)
        bent, shifts = ~chances(count, _UNBENT), jog.shift * normals(count, 2)
        turns = self.symmetries + jog.bend * normals(count, 2, 2) * bent[:, None, None]
        self.axes = turns * constant(size)[:, None] / SIDE
        self.middles = 2 * (middles + torch.where(bent[:, None], shifts, (shifts * scale).round() / scale)) / SIDE

    def _cut(self, layers: Tensor, scale: int, mode: str) -> Tensor:
        places = mesh(self.middles, self.axes, (round(self.size[1] * scale), round(self.size[0] * scale)))
        return functional.grid_sample(layers, places, mode, "border", False)

    def pixels(self, grey: Tensor) -> Tensor:
        return retoned(self._cut(grey, self.scale, "bicubic"))

    def maps(self, text: Tensor, ink: Tensor) -> Tensor:
        """See `scanner.townbyturn.text_maps`. The boxes ignore the bend, which hardly changes them."""
        heat, boxes = torch.split(text.float(), [1, 6], 1)
        # A box is known only where its heat is, so it is blended by that.
        moved = self._cut(torch.cat([heat, boxes * heat, ink / 255], 1), MAP_SCALE, "bilinear")
        heat, boxes, ink = torch.split(moved, [1, 6, 5], 1)
        ways, sizes, angles = (boxes / heat.clamp(min=1e-4)).chunk(3, 1)
        signs = torch.stack([1 - 2.0 * self.transposed, self.flips.prod(1)], 1)
        ways = (self.symmetries[..., None, None] * ways[:, None]).sum(2)
        return torch.cat([heat, ways, sizes, angles * signs[..., None, None], ink], 1)

    def lattice(self, truth: Tensor) -> Tensor:
        """For crops of whole maps."""
        places = mesh(0 * self.middles, self.symmetries, (truth.shape[2], truth.shape[3]))
        return functional.grid_sample(truth.float(), places, "nearest", "border", False)
