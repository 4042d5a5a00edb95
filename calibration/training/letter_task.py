"""Train the letter model to read a line of writing that is badly framed, and to say how to frame it better."""

import math

import torch
from torch import Tensor
from torch.nn import functional

from calibration.training.crops import mesh, retoned, rotations
from calibration.training.device import chances, constant, normals, picks
from calibration.training.examples import STRIP_COLUMNS, STRIP_SHAPE
from calibration.training.stock import Stock
from calibration.training.supply import Batcher, Supply
from scanner.ink.alphabet import NOT_TEXT, SYMBOLS
from scanner.ink.strips import STRIP_HEIGHT, STRIP_WIDTH

_BOX_ERROR = (0.04, 0.1, 0.1, 0.19, 0.07)
"""The spread of the sheet model's boxes: right and down in shares of the window, log width and height, radians."""
_ERROR_SCALES = (0.35, 0.35, 0.35, 0.7, 1, 1, 1.3, 2)  # the least is what a reframed box keeps
_SMALL_ERROR_SCALES = (0.3, 0.3, 0.5, 0.5, 0.8, 1.2)
_CROSSWISE, _FLIPPED = 0.03, 0.08  # shares of the words
_FLIPS = (-1, -1, -1, 1), (-1, -1, 1, -1)  # across and down
_WOBBLE, _WOBBLE_KNOTS = (1.0, 0.8), (4, 12)  # pixels across and down; rows and columns
_DIGITS = slice(SYMBOLS.index("0"), SYMBOLS.index("9") + 1)
_SHAPE = STRIP_HEIGHT, STRIP_WIDTH


def misframed(roomy: Tensor, windows: Tensor, errors: Tensor) -> tuple[Tensor, Tensor]:
    """Strips cut with errors like `_BOX_ERROR`, and the framings that would mend them: see `TextBox.reframed`."""
    (window, true_middle, true_size), count = windows.float().chunk(3, 1), len(roomy)
    middle, cut, turn = window * errors[:, :2], window * errors[:, 2:4].exp(), errors[:, 4]
    axes, room = rotations(turn), constant(STRIP_SHAPE[::-1])
    sides, whole = cut[..., None] * axes, window * room / constant(_SHAPE[::-1])
    sides[:, 1] += 0.15 * normals(count, 1) * STRIP_HEIGHT / STRIP_WIDTH * sides[:, 0]  # a slant
    wobble = functional.interpolate(normals(count, 2, *_WOBBLE_KNOTS), _SHAPE, mode="bilinear").permute(0, 2, 3, 1)
    places = mesh(2 * middle / whole, sides / whole[:, None], _SHAPE) + 2 * wobble * constant(_WOBBLE) / room
    way = (axes * (true_middle - middle)[:, None]).sum(2) / cut
    framing = torch.cat([way, (true_size / cut).log(), (-turn.tan() * cut[:, 0] / cut[:, 1])[:, None]], 1)
    return functional.grid_sample(roomy[:, None].float(), places, "bilinear", "border", False), framing


def _examples(stock: Stock, rows: Tensor, scales: tuple[float, ...], crosswise: float) -> list[Tensor]:
    """`crosswise` is the chance of a box that lies across the word, on what is beside it."""
    (roomy, windows, symbols), count = (stock[name][rows] for name in STRIP_COLUMNS), len(rows)
    not_text = SYMBOLS.index(NOT_TEXT)
    is_long = symbols[:, 2] > 0
    is_across = is_long & chances(count, crosswise)
    errors = normals(count, 5) * constant(_BOX_ERROR) * torch.where(is_across, 2, picks(count, scales))[:, None]
    errors[:, 4] += is_across * (math.pi / 2 + 0.2 * normals(count))
    strips, framing = misframed(roomy, windows, errors)
    is_framed, is_flipped = ~is_across & (symbols[:, 0] != not_text), is_long & ~is_across & chances(count, _FLIPPED)
    flip = picks(count, range(4))
    across, down = (torch.where(is_flipped, constant(ways)[flip], 1) for ways in _FLIPS)
    for axis, way in ((3, across), (2, down)):
        strips = torch.where(way[:, None, None, None] < 0, strips.flip(axis), strips)
    framing *= torch.stack([across, down, across**2, down**2, across * down], 1)
    symbols = torch.where((is_across | is_flipped)[:, None], constant((not_text,) + (0,) * 15), symbols)
    return [retoned(strips), symbols, torch.cat([framing, is_framed[:, None]], 1)]


def letter_batcher(line_share: float, supply: Supply) -> Batcher:
    """`line_share` of the examples are lines from boards, and the rest are from maps."""

    def batch(count: int) -> list[Tensor]:
        some = round(line_share * count)
        lines = _examples(supply.lines, supply.lines.draw(some), _SMALL_ERROR_SCALES, 0)
        words = _examples(supply.words, supply.words.draw(count - some), _ERROR_SCALES, _CROSSWISE)
        return [torch.cat(pair) for pair in zip(lines, words, strict=True)]

    return batch


def hard_word_batcher(supply: Supply) -> Batcher:
    """The writing on maps, and mostly what is hard to read."""
    words = supply.words
    return lambda count: _examples(words, words.draw_by("strip_rate", count), _SMALL_ERROR_SCALES, _CROSSWISE)


def _spelling_loss(log_chances: Tensor, symbols: Tensor) -> Tensor:
    """Blanks among `symbols` are left out."""
    count, frames, _ = log_chances.shape
    spelt, lengths = symbols[symbols > 0].long(), (symbols > 0).sum(1)
    total = functional.ctc_loss(
        log_chances.transpose(0, 1), spelt, torch.full((count,), frames), lengths, reduction="sum", zero_infinity=True
    )
    return total / count


def letter_losses(outputs: tuple[Tensor, Tensor], symbols: Tensor, framing: Tensor) -> dict[str, Tensor]:
    scores, found = outputs
    misses = ((found - framing[:, :5]).abs() * constant((2.5, 1.5, 1.5, 1, 0.6))).sum(1)
    return {"letters": _spelling_loss(scores.log_softmax(2), symbols), "framing": 3 * (misses * framing[:, 5]).mean()}


def line_losses(outputs: tuple[Tensor, Tensor], symbols: Tensor, framing: Tensor) -> dict[str, Tensor]:
    """A word survives a misread letter, but a number is one digit. So the digits are marked again, by themselves."""
    scores = outputs[0]
    others = torch.cat([scores[..., : _DIGITS.start], scores[..., _DIGITS.stop :]], 2).logsumexp(2, keepdim=True)
    digits = torch.where((symbols >= _DIGITS.start) & (symbols < _DIGITS.stop), symbols - _DIGITS.start + 1, 0)
    alone = _spelling_loss(torch.cat([others, scores[..., _DIGITS]], 2).log_softmax(2), digits)
    return letter_losses(outputs, symbols, framing) | {"digits": 3 * alone}
