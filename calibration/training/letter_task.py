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
from calibration.training.examples import STRIP_SHAPE, Sampler, Shards, retoned
from scanner.arrays import Floats, Pixels
from scanner.ink.alphabet import NOT_TEXT, SYMBOLS, spell
from scanner.ink.strips import STRIP_HEIGHT, STRIP_WIDTH, strip_input

_BOX_ERROR = np.array([0.04, 0.1, 0.1, 0.19, 0.07])
"""The spread of the sheet model's boxes: right and down in shares of the window, log width and height, radians."""
_ERROR_SCALES = (0.35, 0.35, 0.35, 0.7, 1, 1, 1.3, 2)  # the least is what a reframed box keeps
_SIZE = np.array([STRIP_WIDTH, STRIP_HEIGHT])
_PLACES = np.dstack(np.meshgrid(*((np.arange(side, dtype=np.float32) + 0.5) / side - 0.5 for side in _SIZE.tolist())))


def misframed(rng: Rng, roomy: Pixels, window: Floats, scale: float, angle: float = 0) -> tuple[Pixels, Floats]:
    """A strip cut from an example, and the framing that would mend it: see `TextBox.reframed`."""
    right, down, wider, higher, turn = rng.normal(size=5) * _BOX_ERROR * scale + (0, 0, 0, 0, angle)
    middle, cut = window * (right, down), window * np.exp([wider, higher])
    axes = rotation(turn)
    lean = np.array([[1, 0], [rng.normal(0, 0.15) * STRIP_HEIGHT / STRIP_WIDTH, 1]])
    matrix = np.c_[(lean * cut @ axes / window * _SIZE).T, middle / window * _SIZE + np.flip(STRIP_SHAPE) / 2 - 0.5]
    map_x, map_y = cv2.split(cv2.transform(_PLACES, matrix))
    map_x, map_y = map_x + noise(rng, map_x.shape, 12), map_y + 0.8 * noise(rng, map_y.shape, 12)
    strip = cv2.remap(roomy, map_x, map_y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return strip, np.array([*(axes @ -middle / cut), -wider, -higher, -math.tan(turn) * cut[0] / cut[1]])


def letter_sampler(line_share: float, cache: Path) -> Sampler:
    """`line_share` of the examples are lines from boards, and the rest are from maps."""
    words, lines = (
        Shards([shard for kind in kinds for shard in cache.glob(f"{kind}-*")], "strip", "window", "label")
        for kinds in (("sheets", "unseen"), ("boards", "requests"))
    )

    def sample(rng: Rng) -> list[Floats]:
        is_line = bool(lines.shards) and chance(rng, line_share)  # its box is loose, so teaches no framing
        roomy, window, label = (lines if is_line else words).draw(rng)
        text, angle = label.item().decode(), 0.0
        if not is_line and len(text) > 2 and chance(rng, 0.03):  # a box that lies across a word, on what is beside it
            text, angle = NOT_TEXT, rng.normal(math.pi / 2, 0.2)
        scale = 0.5 if is_line else 2 if angle else pick(rng, _ERROR_SCALES)
        strip, framing = misframed(rng, roomy, window, scale, angle)
        is_framed = not is_line and text != NOT_TEXT
        if len(text) > 2 and chance(rng, 0.08):
            across, down = pick(rng, ((-1, -1), (-1, -1), (1, -1), (-1, 1)))
            strip, text = np.ascontiguousarray(strip[::down, ::across]), NOT_TEXT
            framing *= (across, down, 1, 1, across * down)
        symbols = [SYMBOLS.index(NOT_TEXT)] if text == NOT_TEXT else spell(text)
        return [
            strip_input(retoned(rng, strip)),
            np.array(symbols + [0] * (16 - len(symbols))),
            np.r_[framing, is_framed],
        ]

    return sample


def letter_losses(outputs: tuple[Tensor, Tensor], symbols: Tensor, framing: Tensor) -> dict[str, Tensor]:
    scores, found = outputs
    letters = functional.ctc_loss(
        scores.log_softmax(2).transpose(0, 1),
        symbols.long(),
        torch.full((len(scores),), scores.shape[1]),
        (symbols > 0).sum(1),
        reduction="sum",
        zero_infinity=True,
    )
    misses = ((found - framing[:, :5]).abs() * torch.tensor([2.5, 1.5, 1.5, 1, 0.6])).sum(1)
    return {"letters": letters / len(scores), "framing": 3 * (misses * framing[:, 5]).mean()}
