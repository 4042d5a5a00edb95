"""The flattened photo with what was read drawn on it, and the score beside it. Shapes carry the meaning."""

import math
from collections.abc import Iterable

from PIL import Image

from scanner.arrays import Points
from scanner.canvas import ACCENT, INK, WARNING, Canvas, paragraph
from scanner.errors import TownscanError
from scanner.ink.flatten import flatten
from scanner.townbyturn.present.canvas import MapCanvas, middle
from scanner.townbyturn.present.checks import boxes, outcome, rulings
from scanner.townbyturn.result import Reading, Result
from scanner.townbyturn.rules import CELLS, LINKS, Card, Cell, Link, TownMap, best_network
from scanner.townbyturn.rules.cells import SIZE

_SCALE, _MARGIN = 160, 0.25  # pixels a cell; cells of photo around the grid
_PAD, _PANEL, _SMALL = 44, 470, 44  # pixels: around the photo; the text's width; a cell of the small diagrams
_SIDE = round(_SCALE * (SIZE + 2 * _MARGIN))
_LEFT, _TALLEST = _SIDE + 2 * _PAD, 3000
_TAG_OFFSET, _CLEAR = 0.37, 0.5  # cells: from a cell's middle to its tag; from a tag to writing that it cannot hide
_KEY = "Solid line: road. Dashes and a cross: cancelled. Box: landmark. Question mark: in doubt."


def _roads(canvas: Canvas, roads: Iterable[Link], width: float) -> None:
    for road in roads:
        canvas.line([middle(road.first), middle(road.second)], width, ACCENT)
    for cell in {cell for road in roads for cell in road}:
        canvas.disc(middle(cell), 1.5 * width, ACCENT)


def _free_spots(cell: Cell, reading: Reading | None) -> list[Points]:
    """The top of a cell and its foot, with the one that is farther from the players' writing first."""
    spots = [middle(cell) + (0, way * _TAG_OFFSET) for way in (-1, 1)]
    if reading is None or not reading.evidence.writings:
        return spots
    written = [reading.verdict.pose.unplace(*writing.box[:2]) for writing in reading.evidence.writings]
    return sorted(spots, key=lambda spot: -min(_CLEAR, *(math.dist(spot, place) for place in written)))


def _tags(canvas: Canvas, result: Result, town: TownMap) -> None:
    roles = (
        {result.card.visit: ("VISIT", 15, ACCENT), result.card.closed: ("CLOSED", 15, WARNING)} if result.card else {}
    )
    for cell in CELLS:
        words = ", ".join(word for word, there in town.landmarks if there == cell)
        tags = ([(words, 17, INK)] if words else []) + ([roles[cell]] if cell in roles else [])
        for spot, tag in zip(_free_spots(cell, result.reading), tags, strict=False):
            canvas.tag(spot, *tag)


def map_picture(result: Result) -> Image.Image:
    picture, town = Image.new("RGB", (_LEFT, _LEFT), "white"), result.town or TownMap()
    canvas = MapCanvas(picture, (_PAD + _MARGIN * _SCALE,) * 2, _SCALE)
    if result.reading:
        photo = Image.fromarray(flatten(result.reading.photo, result.reading.grid, _SCALE, _MARGIN, "RGB").pixels)
        picture.paste(Image.blend(photo, Image.new("RGB", photo.size, "white"), 0.25), (_PAD, _PAD))
    else:
        canvas.grid()
    canvas.axes(_MARGIN + 0.13, 24)
    for link in town.cancelled:
        canvas.dashes(middle(link.first), middle(link.second), 0.02, WARNING)
        canvas.cross(middle(*link), 0.07, 0.03, WARNING)
    _roads(canvas, town.roads, 0.035)
    _tags(canvas, result, town)
    places = {str(link): middle(*link) for link in LINKS} | {str(cell): middle(cell) for cell in CELLS}
    for question in result.questions:
        if question.about in places:
            canvas.disc(places[question.about], 0.12, WARNING)
            canvas.tag(places[question.about], "?", 28, "white", boxed=False)
    return picture


def _networks(picture: Image.Image, town: TownMap, card: Card, top: int) -> int:
    for left, title, roads in (
        (_LEFT, "This map", town.roads),
        (_LEFT + _PANEL // 2, "A shortest network", best_network(card)),
    ):
        if roads is not None:
            paragraph(picture, f"{title}: {len(roads)}", left, top, _PANEL // 2, 17)
            canvas = MapCanvas(picture, (left, top + 30), _SMALL)
            canvas.grid()
            _roads(canvas, roads, 0.08)
            for stop in card.stops:
                canvas.disc(middle(stop), 0.2, "white", INK)
            canvas.cross(middle(card.closed), 0.17, 0.07, WARNING)
    return top + 30 + SIZE * _SMALL


def _the_score(picture: Image.Image, result: Result, town: TownMap) -> int:
    top = paragraph(picture, outcome(result), _LEFT, _PAD - 6, _PANEL, 40)
    if result.card:
        top = paragraph(picture, f"Card: {result.card.name}", _LEFT, top, _PANEL, 20) + 14
    for box in boxes(result):
        canvas = Canvas(picture, (_LEFT, top), 26)
        canvas.line([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)], 0.08, INK, rim=False)
        if box.passed:
            canvas.line([(0.2, 0.5), (0.42, 0.76), (0.82, 0.22)], 0.16, ACCENT, rim=False)
        top = paragraph(picture, f"{box.name}: {int(box.passed)}", _LEFT + 40, top, _PANEL - 40, 21)
        top = paragraph(picture, box.text, _LEFT + 40, top, _PANEL - 40, 17) + 14
    for text in (*rulings(result), *(f"? {question.text}" for question in result.questions)):
        top = paragraph(picture, text, _LEFT, top, _PANEL, 17) + 10
    return _networks(picture, town, result.card, top + 8) if result.card else top


def draw_overlay(result: Result) -> Image.Image:
    if result.town is None:
        raise TownscanError(f"{result.place}: {result.message}")
    picture = Image.new("RGB", (_LEFT + _PANEL + _PAD // 2, _TALLEST), "white")
    picture.paste(map_picture(result))
    paragraph(picture, _KEY, _PAD, _PAD + _SIDE + 12, _SIDE, 16)
    bottom = max(_the_score(picture, result, result.town) + _PAD // 2, _SIDE + 2 * _PAD)
    return picture.crop((0, 0, picture.width, min(bottom, _TALLEST)))
