"""Write words in somebody's hand."""

import math
import string
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from calibration.generator import fonts
from calibration.generator.drawing import Drawing, Pen, Role
from calibration.generator.library import Library
from calibration.generator.strokes import Rng, Strokes, bounds, chance, fitted, pick, rotation, weighted
from scanner.arrays import Points
from scanner.ink.strips import TextBox

_ENGLISH = "eeeeeeaaaaaooooiiitttrrrnnnlllsssccppbbmmuuhhddkkggffwwyvzxjq"


class Line(NamedTuple):
    """One line of writing, at any scale."""

    text: str
    strokes: Strokes
    filled: bool = False

    def size(self, letter_width: float, longest: float, tallest: float) -> Points:
        low, high = bounds(self.strokes)
        extent = np.maximum(high - low, (high - low).max() / 16)
        return extent * min(min(letter_width * (len(self.text) + 0.6), longest) / extent[0], tallest / extent[1])


@dataclass(frozen=True)
class Hand:
    library: Library
    writer: dict[str, list[Strokes]] | None
    font: str
    printed: bool
    case: str
    slant: float
    gap: float  # between letters, in x-heights
    joined: bool
    unsteady: float

    def _letter(self, rng: Rng, char: str) -> Strokes:
        if self.writer is None or char not in self.library.letters:
            return fonts.glyph(self.font, char, self.printed)
        return pick(rng, self.writer.get(char) or self.library.letters[char])

    def write(self, rng: Rng, text: str, keep_case: bool = False) -> Line:
        strokes: Strokes = []
        x, last = 0.0, None
        for char in text if keep_case else getattr(text, self.case)():
            if char == " ":
                x, last = x + rng.uniform(55, 110), None
                continue
            shake = rng.normal(0, self.unsteady, 5)
            matrix = np.diag(np.exp(shake[:2])) @ rotation(shake[2] * 0.7)
            letter = [stroke @ matrix for stroke in self._letter(rng, char)]
            low, high = bounds(letter)
            letter = [stroke + (x - low[0], 70 * shake[3]) for stroke in letter]
            if self.joined and last is not None and char.islower():
                start = letter[0][0] if self.writer else np.array([x + 10, -55])
                strokes.append(np.array([last, (last + start) / 2 + (0, 18), start]))
            strokes += letter
            x += high[0] - low[0] + 100 * (self.gap + shake[4])
            last = max(letter, key=len)[-1] if self.writer else np.array([x - 100 * self.gap - 5, -15])
        shear = np.array([[1, 0], [-self.slant, 1]])
        return Line(text, [stroke @ shear for stroke in strokes], self.printed)


def random_hand(rng: Rng, library: Library, printed: bool = False) -> Hand:
    case = weighted(rng, {"lower": 5, "upper": 3, "capitalize": 2})
    if printed:
        return Hand(library, None, pick(rng, library.print_fonts), True, case, 0, rng.uniform(0.14, 0.28), False, 0)
    writer = pick(rng, library.writers) if library.writers and chance(rng, 0.85) else None
    unsteady = rng.uniform(0.1, 0.17) if chance(rng, 0.1) else rng.uniform(0.02, 0.08)  # a child, or an adult
    font, slant, gap = pick(rng, library.hand_fonts), rng.normal(0.03, 0.14), rng.uniform(0.04, 0.42)
    return Hand(library, writer, font, False, case, slant, gap, chance(rng, 0.25), unsteady)


def random_text(rng: Rng, library: Library) -> str:
    """Anything but the deck's words, so that a home-made card is read as well as a printed one."""
    if library.names:
        return pick(rng, library.names)
    kind = weighted(rng, {"word": 4 if library.words else 0, "letters": 5, "number": 0.4})
    if kind == "word":
        return pick(rng, library.words)[0].lower()
    alphabet = _ENGLISH if kind == "letters" else string.digits
    text = "".join(pick(rng, alphabet) for _ in range(pick(rng, (3, 3, 4, 4, 4, 5, 5, 5, 6, 6, 7, 8, 9, 10, 11))))
    return f"{text[:3]} {text[3:]}" if len(text) > 5 and chance(rng, 0.08) else text


def put(drawing: Drawing, line: Line, size: Points, centre: Points, angle: float, pen: Pen) -> None:
    """Lay a line on the sheet and note where it went."""
    # People write larger with a broad pen, or press more lightly.
    pen = pen.scaled(width=min(1, max(0.012, min(0.2 * size[0] / len(line.text), 0.14 * size[1])) / pen.width))
    drawing.add(fitted(line.strokes, size, centre, angle), pen, Role.TEXT, line.filled)
    box = TextBox(centre[0], centre[1], max(size[0], 0.6 * size[1]), size[1], angle % math.tau)
    drawing.texts.append((line.text.lower(), box))
