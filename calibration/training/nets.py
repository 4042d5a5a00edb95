"""The models. Their outputs are described where the product reads them."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from calibration.training.layers import Context, Conv, Head, Rise, stage
from scanner.ink.alphabet import SYMBOLS


class MapNet(nn.Module):
    """Maps at a quarter of a photo's size: of crossings for `scanner.ink.crossings`, or of a board's track."""

    def __init__(
        self, inputs: int, maps: int, widths: tuple[int, ...] = (16, 32, 48, 64), depths: tuple[int, ...] = (1, 2, 3)
    ) -> None:
        super().__init__()
        stem, fine, middle, coarse = widths
        self.eighth = nn.Sequential(Conv(inputs, stem, (6, 6), (4, 4)), stage(stem, fine, depths[0]))
        self.sixteenth, self.coarsest = stage(fine, middle, depths[1]), stage(middle, coarse, depths[2])
        self.rise, self.rise_again, self.head = Rise(coarse, middle), Rise(middle, fine), Head(fine, 4 * maps)
        nn.init.constant_(self.head.bias[:4], -4)

    def forward(self, ink: Tensor) -> Tensor:
        eighth = self.eighth(ink)
        sixteenth = self.sixteenth(eighth)
        return functional.pixel_shuffle(
            self.head(self.rise_again(self.rise(self.coarsest(sixteenth), sixteenth), eighth)), 2
        )


class SheetNet(nn.Module):
    """Links, marks and where the writing is: see `scanner.townbyturn.marks`."""

    def __init__(self) -> None:
        super().__init__()
        self.eighth = nn.Sequential(Conv(3, 24, (6, 6), (4, 4)), stage(24, 40, 2))
        self.sixteenth, self.coarsest = stage(40, 64, 3), stage(64, 96, 4)
        self.sixteenth.extend([Context(64), Conv(64, 64, residual=True)])
        self.coarsest.insert(3, Context(96))
        self.rise, self.rise_again, self.maps = Rise(96, 64), Rise(64, 40), Head(40, 12)
        self.gather, self.think, self.lattice = Conv(64, 96, (2, 2), (2, 2)), Conv(4 * 96, 96, (1, 1)), Head(96, 8)
        nn.init.constant_(self.maps.bias[:1], -3)

    def forward(self, sheet: Tensor) -> tuple[Tensor, Tensor]:
        eighth = self.eighth(sheet)
        sixteenth = self.sixteenth(eighth)
        coarsest = self.coarsest(sixteenth)
        sixteenth = self.rise(coarsest, sixteenth)
        # Link middles and cell centres lie where four places of the coarsest map meet.
        quarters = coarsest + self.gather(sixteenth)
        around = torch.cat(
            [quarters[:, :, y, x] for y in (slice(-1), slice(1, None)) for x in (slice(-1), slice(1, None))], 1
        )
        return self.lattice(self.think(around)), self.maps(self.rise_again(sixteenth, eighth))


class CloseNet(nn.Module):
    """A second opinion on one link or cell, from a finer look: see `scanner.townbyturn.marks`.

    `places` is the size of a crop in sixteens of its input's pixels. Unless `mapped`, only training asks for its maps.
    """

    def __init__(self, widths: tuple[int, int], places: tuple[int, int], mapped: bool) -> None:
        super().__init__()
        self.mapped, (stem, fine) = mapped, widths
        self.layers = nn.Sequential(
            Conv(6, stem, (4, 4), (2, 2)),
            stage(stem, fine, 3),
            stage(fine, 64, 4),
            stage(64, 96, 3),
            Conv(96, 24, (1, 1)),
            Conv(24, 96, places, places),
            Head(96, 8),
        )
        self.finer = Conv(stem, stem, residual=True)
        self.rise, self.maps = Rise(96, 64), Head(64, 12)
        nn.init.constant_(self.maps.bias[:1], -3)

    def forward(self, crops: Tensor) -> tuple[Tensor, ...]:
        half, quarter, eighth, sixteenth, narrow, gather, head = self.layers
        fine = eighth(quarter(self.finer(half(crops))))
        coarse = sixteenth(fine)
        scores = head(gather(narrow(coarse)))[:, :, 0, 0]
        return (scores, self.maps(self.rise(coarse, fine))) if self.mapped or self.training else (scores,)


class LetterNet(nn.Module):
    """A line of writing as 32 frames of letter scores, and a better frame for it: see `scanner.ink.letters`."""

    def __init__(self, widths: tuple[int, int, int] = (40, 64, 128), deeper: int = 0) -> None:
        super().__init__()
        fine, middle, wide = widths
        self.layers = nn.Sequential(
            Conv(1, fine, (8, 8), (4, 4)),
            Conv(fine, fine, residual=True),
            stage(fine, middle, 2 + deeper, (2, 1)),
            Conv(middle, wide, (4, 1), (4, 1)),
            *(Conv(wide, wide, (1, 3), residual=True) for _ in range(3)),
            Head(wide, len(SYMBOLS)),
        )
        self.finer = nn.Sequential(*(Conv(fine, fine, residual=True) for _ in range(deeper)))
        self.last = Conv(wide, wide, (1, 3), residual=True)
        self.framing = nn.Sequential(Conv(wide, 32, (1, 2), (1, 2)), Conv(32, 64, (1, 16), (1, 16)), Head(64, 5))

    def forward(self, strips: Tensor) -> tuple[Tensor, Tensor]:
        stem, *trunk, head = self.layers
        for layer in (stem, self.finer, *trunk):
            strips = layer(strips)
        return head(self.last(strips))[:, :, 0].transpose(1, 2), self.framing(strips)[:, :, 0, 0] / 4
