"""Whole photo files of Squaretown boards, with their answers."""

import math

import numpy as np

from calibration.generator.boards import DrawnBoard, draw_board
from calibration.generator.library import Library
from calibration.generator.photo import photograph
from calibration.generator.sheets import Sheet, as_jpeg
from calibration.generator.strokes import Rng


def photograph_board(rng: Rng, library: Library, board: DrawnBoard, longest: int = 2000, colour: bool = False) -> Sheet:
    drawing, track, bring, written = board
    photo = photograph(rng, library, [drawing], (longest, longest * 3 // 4), rng.uniform(0.68, 0.98), colour, 0)
    outlines = [photo.locate(square) for square in track.squares]
    answer = {
        "squares": [{"centre": outline.mean(0).round(1).tolist()} for outline in outlines],
        "links": sorted(track.links),
        "exits": track.exits,
        "crown": track.crown,
        "bring": bring,
        "written": written,
        "square_width": round(float(np.median([math.dist(*outline[:2]) for outline in outlines])), 1),
        "tags": sorted(drawing.tags),
    }
    return Sheet(as_jpeg(photo.pixels), [answer])


def compose_board(rng: Rng, library: Library, longest: int = 2000, colour: bool = False) -> Sheet:
    return photograph_board(rng, library, draw_board(rng, library), longest, colour)
