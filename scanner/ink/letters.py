"""Read handwriting letter by letter, and say how well any given word fits what was read.

A strip becomes 32 frames, each a probability for every symbol (CTC). No word list is built in.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from typing import Literal, TypeAlias

import numpy as np

from scanner.arrays import Floats, Pixels
from scanner.ink.alphabet import BLANK, NOT_TEXT, SYMBOLS, spell
from scanner.ink.models import run_model, softmax
from scanner.ink.strips import strip_input

Reader: TypeAlias = Literal["letters", "words", "lines"]
"""The first model is the quickest, the second best at hard single words, and the third at phrases with numbers."""

_SLIP = 3e-4  # added to every symbol in every frame, so that a misspelling costs a letter, not the word
_NATS_A_LETTER, _NATS_A_WORD = 2.9, 2.0  # how surprising the reader's training texts are


def read_strips(strips: Sequence[Pixels], model: Reader = "letters") -> tuple[Floats, Floats]:
    """For N grey strips: N×32×symbols probabilities, and N framings for `TextBox.reframed`."""
    if not strips:
        return np.zeros((0, 32, len(SYMBOLS)), np.float32), np.zeros((0, 5), np.float32)
    scores, framings = run_model(model, np.stack([strip_input(strip) for strip in strips]))
    frames = softmax(scores)
    # Rounded as the store keeps them, so that a stored map is judged exactly as a fresh one.
    return np.where(frames > _SLIP / 3, frames, 0).astype(np.float16).astype(np.float32), framings


def free_text(frames: Floats) -> str:
    """The likeliest symbol of each frame, read as text."""
    symbols = (SYMBOLS[index] for index, _ in groupby(frames.argmax(1).tolist()))
    return "".join(symbol for symbol in symbols if symbol not in (BLANK, NOT_TEXT)).strip()


def text_chance(frames: Floats) -> Floats:
    """For ...×frames×symbols: the chance that a strip is writing, the right way up."""
    return (1 - frames[..., SYMBOLS.index(NOT_TEXT)]).prod(-1)


def clarity(frames: Floats) -> Floats:
    """For ...×frames×symbols: roughly the chance that `free_text` has every letter right."""
    letters = frames[..., 1:]
    return (1 - letters.sum(-1) + letters.max(-1)).prod(-1) * text_chance(frames)


def legibility(frames: Floats) -> Floats:
    """For ...×frames×symbols: about how many letters can be read."""
    return (frames[..., 1 : SYMBOLS.index(" ")] ** 2).sum((-1, -2)) * text_chance(frames)


@lru_cache(8)
def _chains(words: tuple[str, ...]) -> tuple[Floats, ...]:
    """Every word's states (blank, letter, blank, ...) end to end, so that one pass scores them all."""
    spellings = [spell(word) for word in words]
    symbols = np.array(
        [state for spelling in spellings for state in (0, *(s for letter in spelling for s in (letter, 0)))]
    )
    lengths = np.array([len(spelling) for spelling in spellings])
    lasts = np.cumsum(2 * lengths + 1) - 1
    firsts = lasts - 2 * lengths
    may_step, may_skip = np.ones(len(symbols)), (symbols > 0) & (symbols != np.roll(symbols, 2))
    may_step[firsts] = 0
    may_skip[firsts[lengths > 0] + 1] = False
    return symbols, may_step[1:, None], may_skip[2:, None].astype(float), firsts, lasts, lengths


def word_fits(frames: Floats, words: tuple[str, ...], after_anything: bool = False) -> Floats:
    """N×words: the log of how much likelier each of N strips is if it says the word than if it says anything.

    With `after_anything`, other writing may come before the word.
    """
    symbols, may_step, may_skip, firsts, lasts, lengths = _chains(words)
    paths = np.zeros((len(symbols), len(frames)))
    paths[firsts] = 1
    step, skip = (np.repeat(may, len(frames), 1) for may in (may_step, may_skip))  # short rows broadcast slowly
    for frame in np.ascontiguousarray(frames.transpose(1, 2, 0), float) + _SLIP:
        stepped, skipped = paths[:-1] * step, paths[:-2] * skip
        paths[1:] += stepped
        paths[2:] += skipped
        paths *= frame.take(symbols, 0)
        if after_anything:
            paths[firsts] = 1
    fits = np.log(paths[lasts] + paths[lasts - 1] + 1e-300).T + _NATS_A_LETTER * lengths + _NATS_A_WORD
    return np.where(lengths > 0, fits, 0)  # of a word in another script, nothing can be told
