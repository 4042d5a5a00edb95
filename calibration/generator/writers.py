"""Made-up writers. Each real one gave only a few of each digit, and a reader soon knows those by heart."""

import string
from dataclasses import replace

import numpy as np

from calibration.generator import fonts
from calibration.generator.library import Library
from calibration.generator.strokes import Rng, Strokes, chance, log_uniform, pick, resampled, ripple

_BEND, _BEND_LENGTH = 11, 260  # of a glyph whose x-height is 100
_FROM_FONTS, _CONTINENTAL_ONES = 0.12, 0.25  # shares of the digits, and of the ones


def _flagged_one(rng: Rng) -> Strokes:
    """With an upstroke, and often a foot. The recorded writers nearly all make a plain stroke."""
    top = np.array([rng.normal(8, 10), -rng.uniform(120, 170)])
    stem = resampled(np.array([top + (-rng.uniform(15, 60), rng.uniform(15, 80)), top, (0, 0)]), 6)
    foot = resampled(np.array([[-1, 0], [1, 0]]) * rng.uniform(22, 50) + rng.normal(0, 5, (2, 2)), 6)
    return [stem, foot] if chance(rng, 0.55) else [stem]


def _digit(rng: Rng, library: Library, digit: str) -> Strokes:
    if digit == "1" and chance(rng, _CONTINENTAL_ONES):
        glyph = _flagged_one(rng)
    elif digit not in library.letters or chance(rng, _FROM_FONTS):
        glyph = fonts.glyph(pick(rng, library.hand_fonts), digit, False)
    else:
        glyph = pick(rng, library.letters[digit])
    size = np.array([log_uniform(rng, 0.8, 1.25), 1]) * log_uniform(rng, 0.75, 1.15)
    return [stroke * size for stroke in glyph]


def new_writers(rng: Rng, library: Library, count: int) -> Library:
    """Each has one real writer's letters and other people's digits, all bent a little."""

    def bent(glyph: Strokes) -> list[Strokes]:
        return [list(map(ripple(rng, _BEND * rng.random(), _BEND_LENGTH), glyph))]

    def writer(real: dict[str, list[Strokes]]) -> dict[str, list[Strokes]]:
        letters = {char: bent(pick(rng, glyphs)) for char, glyphs in real.items()}
        return letters | {digit: bent(_digit(rng, library, digit)) for digit in string.digits}

    return replace(library, writers=[writer(pick(rng, library.writers)) for _ in range(count) if library.writers])
