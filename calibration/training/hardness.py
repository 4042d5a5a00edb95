"""How often each link, cell and word is shown in training: the more the shipped models doubt it, the more often.

How much one counts hangs on their doubt alone, never on the answer, so the odds that are learnt stay honest. A place
that they read rightly is shown less often than it counts, and weighs more to make up for that.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from calibration.training.examples import STRIP_SHAPE
from scanner.arrays import Floats
from scanner.ink.letters import read_strips
from scanner.ink.models import sigmoid, softmax
from scanner.ink.strips import STRIP_HEIGHT, STRIP_WIDTH

_HARD_PLACE, _LEAST_PLACE_RATE = 0.15, 0.003  # a doubt, from which the rate is 1
_HARD_STRIP, _LEAST_STRIP_RATE = 0.5, 0.15  # nats of doubt a letter
_MOST_WEIGHT = 6  # so that the rare errors of which the models are sure count for more


def _doubts(name: str, scores: Floats) -> Floats:
    """Most pictures have a word, so a doubt of that counts threefold."""
    hidden, picture, _, struck, word = sigmoid(-np.abs(scores[:, 3:])).T
    if name == "link":
        return 1 - softmax(scores[:, :3]).max(1) + hidden
    return hidden + 3 * word + sigmoid(scores[:, 7]) * (picture + struck)


def _misread(name: str, scores: Floats, truth: Floats) -> Floats:
    if name == "link":
        return scores[:, :3].argmax(1) != truth[:, :3].argmax(1)
    return ((scores[:, 3:] > 0) != truth[:, 3:]).any(1)


def place_rates(name: str, scores: Floats, truth: Floats) -> tuple[Floats, Floats]:
    """For rows of the sheet model's eight scores: how often each place is to be shown, and its weight then."""
    rates = np.minimum(_doubts(name, scores) / _HARD_PLACE + _LEAST_PLACE_RATE, 1)
    counts = np.minimum(_MOST_WEIGHT * rates, 1)
    rates = np.where(_misread(name, scores, truth), counts, rates)
    return rates, counts / rates


def strip_rates(roomy: Sequence[Any]) -> Floats:
    top, left = (np.array(STRIP_SHAPE) - (STRIP_HEIGHT, STRIP_WIDTH)) // 2
    frames, _ = read_strips([strip[top:-top, left:-left] for strip in roomy])
    doubts = -np.log(frames[..., 0] + frames[..., 1:].max(2)).sum(1) / (1 + frames[..., 1:].sum((1, 2)))
    return (doubts / _HARD_STRIP).clip(_LEAST_STRIP_RATE, 1)
