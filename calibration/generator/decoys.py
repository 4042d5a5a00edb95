"""What passes for a square or a side and is not, or disguises one. Training boards have more of it than life has."""

import math

import numpy as np

from calibration.generator.boards import DrawnBoard
from calibration.generator.doodles import doodle
from calibration.generator.drawing import Drawing, Pen, Role, random_pen
from calibration.generator.library import Library
from calibration.generator.strokes import (
    Rng,
    Strokes,
    chance,
    ellipse,
    pick,
    rectangle,
    resampled,
    rotation,
    shaky,
    zigzag,
)
from calibration.generator.tracks import Track
from scanner.arrays import Points


def _boxy(rng: Rng, library: Library, size: float, centre: Points, angle: float) -> Strokes:
    if chance(rng, 0.45):
        return doodle(rng, library, size, centre, angle)
    box = rectangle(-0.5, 0.5) * (1, rng.uniform(0.6, 1))
    outline = pick(rng, (box, box, box, box[[0, 1, 2, 0]], ellipse(np.zeros(2), 0.5)))
    return [shaky(rng, outline * size @ rotation(angle) + centre, rng.uniform(0.005, 0.03))]


def _add_neighbours(rng: Rng, library: Library, drawing: Drawing, track: Track) -> None:
    """Drawings right beside the track. They lie askew or apart, as nobody could tell a flush box from a square."""
    taken = [square.mean(0) for square in track.squares]
    for _ in range(12):
        square, side, size = pick(rng, track.squares), int(rng.integers(4)), rng.uniform(0.5, 1.15)
        one, two = square[side], square[(side + 1) % 4]
        along = (two - one) / math.dist(one, two)
        gap, aside, turn = rng.uniform(-0.03, 0.25), rng.normal(0, 0.2), rng.normal(0, 0.2)
        centre = (one + two) / 2 + np.array([aside, -size / 2 - gap]) @ (along, along @ rotation(math.pi / 2))
        misfit = math.hypot(gap / 0.14, aside / 0.25, turn / 0.2, (1 - size) / 0.35)
        on_page = (centre > size / 2).all() and (centre < track.page - size / 2).all()
        if misfit > 1 and on_page and np.hypot(*(taken - centre).T).min() > 0.42 + size / 2:
            angle = math.atan2(*along[::-1]) + turn
            drawing.add(_boxy(rng, library, size, centre, angle), random_pen(rng), Role.PICTURE)
            taken.append(centre)


def _add_creases(rng: Rng, drawing: Drawing, page: Points) -> None:
    for axis in rng.integers(2, size=rng.integers(1, 4)).tolist():
        across = page[1 - axis] * (rng.uniform(0.05, 0.95) + np.linspace(-1, 1, 24) * rng.normal(0, 0.015))
        crease = np.stack([np.linspace(-1, page[axis] + 1, 24), across], 1)[:, :: 1 - 2 * axis]
        drawing.add([crease], Pen("fold", rng.uniform(0.01, 0.05), rng.uniform(0.05, 0.22)))


def _add_pictures_in_squares(rng: Rng, library: Library, board: DrawnBoard) -> None:
    """Not in one with track all round it: there a picture is how people show a gap."""
    links = np.bincount(np.ravel(list(board.track.links)))
    for at, square in enumerate(board.track.squares):
        if links[at] < 3 and at not in board.written and chance(rng, 0.2):
            picture = doodle(rng, library, rng.uniform(0.3, 0.7), square.mean(0) + rng.normal(0, 0.07, 2), 0)
            board.drawing.add(picture, random_pen(rng), Role.PICTURE)


def _add_crayoned_ground(rng: Rng, drawing: Drawing, track: Track) -> None:
    """Patches of to-and-fro strokes, which stop near the track."""
    centres, pen = np.mean(track.squares, axis=1), random_pen(rng).scaled(rng.uniform(1, 3), rng.uniform(0.3, 0.8))
    for _ in range(rng.integers(2, 9)):
        start = rng.random(2) * track.page
        path = resampled(zigzag(rng, start, start + rng.normal(0, 2, 2), rng.uniform(0.8, 2.5), 40), 0.08)
        is_clear = np.abs(path[:, None] - centres).max(2).min(1) > rng.uniform(0.5, 0.65)
        pieces = np.split(np.arange(len(path)), 1 + np.flatnonzero(np.diff(is_clear)))
        drawing.add([path[piece] for piece in pieces if len(piece) > 1 and is_clear[piece[0]]], pen)


def add_decoys(rng: Rng, library: Library, board: DrawnBoard) -> None:
    if chance(rng, 0.5):
        _add_neighbours(rng, library, board.drawing, board.track)
    if chance(rng, 0.3):
        _add_creases(rng, board.drawing, board.track.page)
    if chance(rng, 0.2):
        _add_pictures_in_squares(rng, library, board)
    if chance(rng, 0.15):
        _add_crayoned_ground(rng, board.drawing, board.track)
