"""Lines of writing from Squaretown boards, for the letter readers."""

import string
from collections import defaultdict

from calibration.generator.boards import KINDS, draw_board, slant_of, some_tokens, write_square
from calibration.generator.drawing import random_pen
from calibration.generator.handwriting import random_hand
from calibration.generator.library import Library
from calibration.generator.photo import Photo, photograph
from calibration.generator.strokes import Rng, chance, pick
from calibration.generator.writers import new_writers
from calibration.training.examples import LONGEST_TEXT, Examples, add_strip
from scanner.ink.alphabet import NOT_TEXT
from scanner.ink.strips import TextBox

_COUNTS = (*range(1, 7), *range(1, 7), *range(1, 11))
_WRITERS_A_BOARD = 14
_LINES_AN_EXAMPLE = 12  # so that a shard is as large as one of boards


def add_line(rng: Rng, examples: Examples, photo: Photo, tight: TextBox, text: str) -> None:
    """Half are in a loose box, as the board reader's first ones are; some of those are as wide as the square."""
    box = tight
    if chance(rng, 0.5):
        spare = rng.random() * (max(0.15, 1 - tight.length) if chance(rng, 0.4) else 0.15)
        x, y = tight.axes()[0] * spare * rng.uniform(-0.5, 0.5) + tight[:2]
        height = rng.uniform(0.95, 1.25) * max(tight.height, rng.uniform(0.1, 0.17))
        box = TextBox(x, y, tight.length + spare, height, tight.angle)
    if chance(rng, 0.05):  # halfway between two lines
        x, y = box.axes()[1] * box.height * pick(rng, (-0.65, 0.65)) + box[:2]
        text, box = NOT_TEXT, box._replace(x=x, y=y)
    if len(text) <= LONGEST_TEXT:
        add_strip(examples, photo.pixels, photo.locate, box, text, tight)


def request_examples(rng: Rng, library: Library, count: int) -> Examples:
    """Boards with a request in every blank square. One to six are equally likely, so only the ink can tell."""
    examples: Examples = defaultdict(list)
    while len(examples["symbols"]) < count * _LINES_AN_EXAMPLE:
        hands = new_writers(rng, library, _WRITERS_A_BOARD)
        drawing, track, _, written = draw_board(rng, hands)
        for square in (square for at, square in enumerate(track.squares) if at not in written):
            counts, in_words = [pick(rng, _COUNTS) for _ in range(pick(rng, (1, 2, 2)))], chance(rng, 0.15)
            parts = [some_tokens(count, pick(rng, KINDS), in_words and count < 7) for count in counts]
            text = "bring " + pick(rng, (" and ", " and ", " ")).join(parts)
            write_square(rng, drawing, square, text, random_hand(rng, hands), random_pen(rng), slant_of(square), True)
        photo = photograph(rng, library, [drawing], (1800, 1350), rng.uniform(0.7, 1), obstacles=0)
        for text, box in drawing.texts:
            if set(text) & set(string.digits) or chance(rng, 0.4):
                add_line(rng, examples, photo, box, text)
    return examples
