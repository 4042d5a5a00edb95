"""Labelled Squaretown boards for the board model, and their lines of writing for the letter reader."""

from collections import defaultdict

import cv2
import numpy as np

from calibration.generator.boards import draw_board
from calibration.generator.decoys import add_decoys
from calibration.generator.library import Library
from calibration.generator.photo import photograph
from calibration.generator.plan import training_plan
from calibration.generator.strokes import Rng, chance, pick
from calibration.generator.town import draw_town
from calibration.training.examples import Examples
from calibration.training.line_examples import add_line

BOARD_SHAPE = (640, 480)
MOST_SQUARES = 80
_DENSE_SHARE = 0.3


def board_examples(rng: Rng, library: Library, count: int) -> Examples:
    """`squares` has rows of eight coordinates and whether it is written, the crown, an exit; `links` is a matrix."""
    examples: Examples = defaultdict(list)
    for _ in range(count):
        squares, links = np.full((MOST_SQUARES, 11), np.nan, np.float32), np.zeros((MOST_SQUARES,) * 2, bool)
        legible, fill = chance(rng, 0.35), rng.uniform(0.68, 1)
        zoom = pick(rng, (2.2, 2.8)) if legible else 1.4
        shape = (round(BOARD_SHAPE[0] * zoom), round(BOARD_SHAPE[1] * zoom))
        if chance(rng, 0.04):  # the other game's maps hold no track
            photo = photograph(rng, library, [draw_town(rng, library, training_plan(rng, library))], shape, fill)
        else:
            drawing, track, _, written = board = draw_board(rng, library, chance(rng, _DENSE_SHARE))
            add_decoys(rng, library, board)
            photo = photograph(rng, library, [drawing], shape, fill, obstacles=0)
            for at, square in enumerate(track.squares):
                squares[at] = (
                    *((photo.locate(square) + 0.5) / zoom - 0.5).ravel(),
                    at in written,
                    at == track.crown,
                    at in track.exits,
                )
            links[tuple(np.transpose(list(track.links)))] = True
            for text, box in drawing.texts if legible else ():
                add_line(rng, examples, photo, box, text)
        examples["photo"].append(cv2.resize(photo.pixels, BOARD_SHAPE[::-1], interpolation=cv2.INTER_AREA))
        examples["squares"].append(squares)
        examples["links"].append(links)
    return examples
