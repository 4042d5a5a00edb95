"""Train the letter model to read a line of writing that is badly framed, and to say how to frame it better."""

import math
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from calibration.generator.ink import noise
from calibration.generator.strokes import Rng, chance, pick, rotation
from calibration.training.examples import STRIP_SHAPE, RatedShards, Sampler, Shards, kept, retoned
from scanner.arrays import Floats, Pixels
from scanner.ink.alphabet import NOT_TEXT, SYMBOLS, spell
from scanner.ink.letters import read_strips
from scanner.ink.strips import STRIP_HEIGHT, STRIP_WIDTH, strip_input

_BOX_ERROR = np.array([0.04, 0.1, 0.1, 0.19, 0.07])
"""The spread of the sheet model's boxes: right and down in shares of the window, log width and height, radians."""
_ERROR_SCALES = (0.35, 0.35, 0.35, 0.7, 1, 1, 1.3, 2)  # the least is what a reframed box keeps
_SMALL_ERROR_SCALES = (0.3, 0.3, 0.5, 0.5, 0.8, 1.2)
_CROSSWISE = 0.03
_PLAINLY_HARD, _LEAST_RATE = 0.5, 0.15  # nats of doubt a letter; of showing one, where a hard one has 1
_COLUMNS = ("strip", "window", "label")
_DIGITS = slice(SYMBOLS.index("0"), SYMBOLS.index("9") + 1)
_SIZE = np.array([STRIP_WIDTH, STRIP_HEIGHT])
_PLACES = np.dstack(np.meshgrid(*((np.arange(side, dtype=np.float32) + 0.5) / side - 0.5 for side in _SIZE.tolist())))


def misframed(rng: Rng, roomy: Pixels, windows: Floats, scale: float, angle: float = 0) -> tuple[Pixels, Floats]:
    """A strip cut from an example, and the framing that would mend it: see `TextBox.reframed`."""
    window, true_middle, true_size = windows.reshape(3, 2)
    right, down, wider, higher, turn = rng.normal(size=5) * _BOX_ERROR * scale + (0, 0, 0, 0, angle)
    middle, cut = window * (right, down), window * np.exp([wider, higher])
    axes = rotation(turn)
    lean = np.array([[1, 0], [rng.normal(0, 0.15) * STRIP_HEIGHT / STRIP_WIDTH, 1]])
    matrix = np.c_[(lean * cut @ axes / window * _SIZE).T, middle / window * _SIZE + np.flip(STRIP_SHAPE) / 2 - 0.5]
    map_x, map_y = cv2.split(cv2.transform(_PLACES, matrix))
    map_x, map_y = map_x + noise(rng, map_x.shape, 12), map_y + 0.8 * noise(rng, map_y.shape, 12)
    strip = cv2.remap(roomy, map_x, map_y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return strip, np.r_[axes @ (true_middle - middle) / cut, np.log(true_size / cut), -math.tan(turn) * cut[0] / cut[1]]


def _example(rng: Rng, stored: list[Floats], scales: tuple[float, ...], crosswise: float) -> list[Floats]:
    """`crosswise` is the chance of a box that lies across the word, on what is beside it."""
    roomy, window, label = stored
    text, angle = label.item().decode(), 0.0
    if len(text) > 2 and chance(rng, crosswise):
        text, angle = NOT_TEXT, rng.normal(math.pi / 2, 0.2)
    strip, framing = misframed(rng, roomy, window, 2 if angle else pick(rng, scales), angle)
    is_framed = text != NOT_TEXT
    if len(text) > 2 and chance(rng, 0.08):
        across, down = pick(rng, ((-1, -1), (-1, -1), (1, -1), (-1, 1)))
        strip, text = np.ascontiguousarray(strip[::down, ::across]), NOT_TEXT
        framing *= (across, down, 1, 1, across * down)
    symbols = [SYMBOLS.index(NOT_TEXT)] if text == NOT_TEXT else spell(text)
    return [strip_input(retoned(rng, strip)), np.array(symbols + [0] * (16 - len(symbols))), np.r_[framing, is_framed]]


def letter_sampler(line_share: float, cache: Path) -> Sampler:
    """`line_share` of the examples are lines from boards, and the rest are from maps."""
    words, lines = (
        Shards([shard for kind in kinds for shard in cache.glob(f"{kind}-*")], *_COLUMNS)
        for kinds in (("sheets",), ("boards", "requests"))
    )

    def sample(rng: Rng) -> list[Floats]:
        if lines.shards and chance(rng, line_share):
            return _example(rng, lines.draw(rng), _SMALL_ERROR_SCALES, 0)
        return _example(rng, words.draw(rng), _ERROR_SCALES, _CROSSWISE)

    return sample


def _strip_doubts(shard: Path) -> Floats:
    """The shipped `letters`' doubt of each strip. It never hangs on the answer, so the odds learnt stay honest."""
    rng, doubts = np.random.default_rng(0), []
    for roomy, window, _ in zip(*Shards([shard], *_COLUMNS).shards[0], strict=True):
        (frames,), _ = read_strips([misframed(rng, roomy, window, 0)[0]])
        doubts.append(-np.log(frames[:, 0] + frames[:, 1:].max(1)).sum() / (1 + frames[:, 1:].sum()))
    return np.array(doubts)


def hard_word_sampler(cache: Path) -> Sampler:
    """The writing on maps, and mostly what is hard to read."""
    folders = sorted(cache.glob("sheets-*"))
    rates = [(kept(_strip_doubts, folder) / _PLAINLY_HARD).clip(_LEAST_RATE, 1) for folder in folders]
    words = RatedShards(Shards(folders, *_COLUMNS), rates)
    return lambda rng: _example(rng, words.draw(rng), _SMALL_ERROR_SCALES, _CROSSWISE)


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
    misses = ((found - framing[:, :5]).abs() * torch.tensor([2.5, 1.5, 1.5, 1, 0.6])).sum(1)
    return {"letters": _spelling_loss(scores.log_softmax(2), symbols), "framing": 3 * (misses * framing[:, 5]).mean()}


def line_losses(outputs: tuple[Tensor, Tensor], symbols: Tensor, framing: Tensor) -> dict[str, Tensor]:
    """A word survives a misread letter, but a number is one digit. So the digits are marked again, by themselves."""
    scores = outputs[0]
    others = torch.cat([scores[..., : _DIGITS.start], scores[..., _DIGITS.stop :]], 2).logsumexp(2, keepdim=True)
    digits = torch.where((symbols >= _DIGITS.start) & (symbols < _DIGITS.stop), symbols - _DIGITS.start + 1, 0)
    alone = _spelling_loss(torch.cat([others, scores[..., _DIGITS]], 2).log_softmax(2), digits)
    return letter_losses(outputs, symbols, framing) | {"digits": 3 * alone}
