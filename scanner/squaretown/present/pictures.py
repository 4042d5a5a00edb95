"""Boards and towns as pictures. Shapes and words carry the meaning, never colour alone."""

from collections.abc import Mapping, Sequence

import numpy as np
from PIL import Image

from scanner.arrays import Points
from scanner.canvas import ACCENT, FAINT, INK, WARNING, Canvas, paragraph
from scanner.errors import UnreadableFileError
from scanner.ink.flatten import sampled_for
from scanner.ink.strips import cut_strip
from scanner.squaretown.present.plan import Plan, Tile
from scanner.squaretown.present.text import facts, headline
from scanner.squaretown.rules.board import advice
from scanner.squaretown.rules.moves import Route
from scanner.squaretown.rules.town import LETTERS, Spot, Town
from scanner.squaretown.scan import Point, Scan, centre

_SCALE, _PAD, _PANEL, _TALLEST = 90, 30, 430, 4000  # pixels: a square; around the board; the text's width; at most
_LARGEST_TOWN, _CLOSE_SIDE = 4000, 360  # pixels
_KEY = "Number: square (boxed if written). Line: joined. Question mark: in doubt. Plus: perhaps a square."


def _cut(scan: Scan, corners: Points, width: int, height: int) -> Image.Image:
    """A parallelogram of the photo, by its corners in pixels, clockwise from the top left."""
    if scan.photo is None or scan.size is None:
        raise UnreadableFileError(f"{scan.place}: this record has no photo. Give the photo itself.")
    photo = sampled_for(scan.photo, width / float(np.hypot(*(corners[1] - corners[0]))), "RGB")
    return Image.fromarray(cut_strip(photo, corners * np.divide(photo.shape[1::-1], scan.size), (height, width)))


def flat_board(scan: Scan, scale: float = _SCALE) -> Image.Image:
    width, height = (round(side * scale) for side in Tile(scan).size)
    return _cut(scan, np.array(scan.frame), width, height)


def closeup(scan: Scan, pixel: Point, reach: float = 0.75) -> Image.Image:
    """The photo for `reach` squares around a place, with the board upright: how players read the original."""
    axes = np.subtract(scan.frame[1::2], scan.frame[0])
    axes *= np.median(np.linalg.norm(np.diff(scan.outlines, axis=1), axis=2)) / np.hypot(*axes.T)[:, None]
    return _cut(scan, pixel + reach * np.array([[-1, -1], [1, -1], [1, 1]]) @ axes, _CLOSE_SIDE, _CLOSE_SIDE)


def _lay(picture: Image.Image, canvas: Canvas, tile: Tile, letter: str) -> None:
    board, centres = tile.scan.need_board(), [centre(outline) for outline in tile.outlines]
    if tile.scan.photo:
        flat = flat_board(tile.scan, canvas.scale).rotate(-90 * tile.quarters, expand=True)
        left, top = canvas.origin + np.multiply(tile.middle, canvas.scale) - np.divide(flat.size, 2)
        picture.paste(Image.blend(flat, Image.new("RGB", flat.size, "white"), 0.2), (round(left), round(top)))
    for outline in () if tile.scan.photo else tile.outlines:
        canvas.line([*outline, outline[0]], 0.025, FAINT, rim=False)
    for link in board.links:
        one, other = (np.array(centres[square]) for square in link)
        canvas.line([0.6 * one + 0.4 * other, 0.4 * one + 0.6 * other], 0.06, ACCENT)
    size = max(9, round(0.16 * canvas.scale))
    for square, (x, y) in enumerate(centres):
        written = square in board.written
        canvas.tag((x - 0.36 * written, y - 0.42 * written), f"{letter}{square}", size, boxed=written)
        if label := "CROWN" if square == board.crown else "EXIT" if square in board.exits and not letter else "":
            canvas.tag((x, y + 0.46), label, size, ACCENT)


def _mark_doubts(canvas: Canvas, tile: Tile) -> None:
    for doubt in tile.scan.doubts:
        if doubt.squares:
            at = centre(tuple(centre(tile.outlines[square]) for square in doubt.squares))
            at = tile.place(doubt.pixel) if doubt.pixel else at if doubt.squares[1:] else (at[0] + 0.3, at[1] + 0.2)
            canvas.disc(at, 0.16, WARNING)
            canvas.tag(at, "+" if doubt.pixel else "?", 24, "white", boxed=False)


def draw_overlay(scan: Scan) -> Image.Image:
    board, tile = scan.need_board(), Tile(scan)
    width, height = (round(side * _SCALE) + 2 * _PAD for side in tile.size)
    picture = Image.new("RGB", (width + _PANEL + _PAD, _TALLEST), "white")
    canvas = Canvas(picture, (width / 2, height / 2), _SCALE)
    _lay(picture, canvas, tile, "")
    _mark_doubts(canvas, tile)
    top = paragraph(picture, headline(scan), width, _PAD, _PANEL, 28) + 10
    lines = [f"{name}: {text}." for name, text in facts(board).items()]
    for line in (*lines, *(f"? {question.text}" for question in scan.questions), *advice(board), _KEY):
        top = paragraph(picture, line, width, top, _PANEL, 18) + 12
    return picture.crop((0, 0, picture.width, min(_TALLEST, max(height, top + _PAD))))


def draw_town(scans: Sequence[Scan], town: Town, routes: Mapping[Spot, Route] | None = None) -> Image.Image:
    """With `routes`, a move's start and each legal end are labelled."""
    plan = Plan.of(scans, town.layout)
    scale = min(_SCALE, _LARGEST_TOWN / max(plan.size))
    picture = Image.new("RGB", (round(plan.size[0] * scale), round(plan.size[1] * scale)), "white")
    canvas = Canvas(picture, (0, 0), scale)
    for tile, letter in zip(plan.tiles, LETTERS, strict=False):
        _lay(picture, canvas, tile, letter)
    for seam in town.seams:
        one, other = (np.array(plan.centre(spot)) for spot in seam)
        inset = 0.3 * (other - one) / np.hypot(*(other - one))
        canvas.line([one + inset, other - inset], 0.1, ACCENT)
    for route in (routes or {}).values():
        canvas.line([plan.centre(spot) for spot in route], 0.04, WARNING)
    for route in (routes or {}).values():
        for spot, label, colour in ((route[0], "FROM", INK), (route[-1], f"END {route[-1]}", WARNING)):
            canvas.tag(plan.centre(spot), label, round(0.22 * scale) + 4, colour)
    return picture
