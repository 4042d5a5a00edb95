"""Whole photo files of Squaretown boards, with their answers."""

import math

import numpy as np

from calibration.generator.boards import DrawnBoard, draw_board
from calibration.generator.library import Library
from calibration.generator.photo import Photo, photograph
from calibration.generator.sheets import Sheet, as_jpeg
from calibration.generator.strokes import Rng


def board_sheet(board: DrawnBoard, photo: Photo, quality: int = 88) -> Sheet:
    drawing, track, bring, written = board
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
    return Sheet(as_jpeg(photo.pixels, quality), [answer])


def compose_board(rng: Rng, library: Library) -> Sheet:
    board = draw_board(rng, library)
    return board_sheet(
        board, photograph(rng, library, [board.drawing], (2000, 1500), rng.uniform(0.68, 0.98), obstacles=0)
    )
