"""Lines of writing from Squaretown boards, for the letter readers."""

import string
from collections import defaultdict
from dataclasses import replace

from calibration.generator.boards import KINDS, draw_board, slant_of, some_tokens, write_square
from calibration.generator.drawing import random_pen
from calibration.generator.flat import ripple
from calibration.generator.handwriting import random_hand
from calibration.generator.library import Library
from calibration.generator.paper import ruling
from calibration.generator.photo import Photo, photograph
from calibration.generator.strokes import Rng, Strokes, chance, pick
from calibration.training.examples import LONGEST_TEXT, Examples, add_strip
from scanner.ink.alphabet import NOT_TEXT
from scanner.ink.strips import TextBox

_COUNTS = (*range(1, 7), *range(1, 7), *range(1, 11))
_BEND, _BEND_LENGTH = 11, 260  # of a digit, whose x-height is 100
_LINES_AN_EXAMPLE = 12  # so that a shard is as large as one of boards


def add_line(rng: Rng, examples: Examples, photo: Photo, box: TextBox, text: str) -> None:
    """In a loose box, as the board reader's are."""
    height = rng.uniform(0.95, 1.2) * max(box.height, rng.uniform(0.1, 0.17))
    box = box._replace(length=box.length + rng.uniform(0, 0.15), height=height)
    if chance(rng, 0.08):  # halfway between two lines
        x, y = box.axes()[1] * height * pick(rng, (-0.65, 0.65)) + box[:2]
        text, box = NOT_TEXT, box._replace(x=x, y=y)
    if len(text) <= LONGEST_TEXT:
        add_strip(examples, photo.pixels, photo.locate, box, text)


def _with_other_digits(rng: Rng, library: Library) -> Library:
    """Each writer gave only a few of each digit, and a reader soon knows those by heart."""

    def bent(glyph: Strokes) -> list[Strokes]:
        return [list(map(ripple(rng, _BEND * rng.random(), _BEND_LENGTH), glyph))]

    known = [digit for digit in string.digits if digit in library.letters]
    writers = [hand | {digit: bent(pick(rng, library.letters[digit])) for digit in known} for hand in library.writers]
    return replace(library, writers=writers)


def request_examples(rng: Rng, library: Library, count: int) -> Examples:
    """Boards with a request in every blank square. One to six are equally likely, so only the ink can tell."""
    examples: Examples = defaultdict(list)
    while len(examples["label"]) < count * _LINES_AN_EXAMPLE:
        hands = _with_other_digits(rng, library)
        drawing, track, _, written = draw_board(rng, hands)
        for square in (square for at, square in enumerate(track.squares) if at not in written):
            parts = [some_tokens(pick(rng, _COUNTS), pick(rng, KINDS), False) for _ in range(pick(rng, (1, 2, 2)))]
            text = "bring " + pick(rng, (" and ", " and ", " ")).join(parts)
            write_square(rng, drawing, square, text, random_hand(rng, hands), random_pen(rng), slant_of(square), True)
        drawing.marks += ruling(rng, library, drawing, track.page.max())
        photo = photograph(rng, library, [drawing], (1800, 1350), rng.uniform(0.7, 1), obstacles=0)
        for text, box in drawing.texts:
            if set(text) & set(string.digits) or chance(rng, 0.3):
                add_line(rng, examples, photo, box, text)
    return examples
