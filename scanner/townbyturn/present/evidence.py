"""The disputed stretch, flattened and enlarged from the photo's own pixels: untouched, and beside that, marked."""

from itertools import pairwise

import numpy as np
from PIL import Image

from scanner.arrays import Points
from scanner.canvas import ACCENT, WARNING, Canvas, paragraph
from scanner.ink.flatten import flatten
from scanner.townbyturn.dispute import Dispute
from scanner.townbyturn.present.canvas import middle
from scanner.townbyturn.present.ruling import ruling
from scanner.townbyturn.result import Reading
from scanner.townbyturn.rules import Cell

_MARGIN, _PAD, _TALLEST = 0.125, 20, 1600  # cells around the stretch; pixels
_SCALES = {1: 384, 2: 320, 3: 192, 4: 128}  # pixels a cell, by how many cells are shown along the longer side


def _mark_trace(canvas: Canvas, dispute: Dispute) -> None:
    points, runs = dispute.trace.points, dispute.trace.runs
    for start, end in runs:
        canvas.line(points[start : end + 1], 0.014, ACCENT)
    if runs and dispute.link == "none":
        ends = [0, *(index for run in runs for index in run), len(points) - 1]
        for start, end in list(pairwise(ends))[::2]:
            if end - start > 5:
                canvas.dashes(points[start], points[end], 0.01, WARNING)
                canvas.tag((points[start] + points[end]) / 2 + _aside(dispute), "gap", 18, WARNING)
    for index in (index for run in runs for index in run if 0 < index < len(points) - 1):
        canvas.disc(points[index], 0.022, ACCENT)
    if dispute.link == "cancelled" and (at := dispute.trace.crossed_at) is not None:
        centre = points[round(np.interp(at, (-0.42, 0.42), (0, len(points) - 1)))]
        canvas.disc(centre, 0.22, None, WARNING)
        canvas.tag(centre + 2.2 * _aside(dispute), "crossed out", 18, WARNING)


def _aside(dispute: Dispute) -> Points:
    return np.abs(np.subtract(*dispute.cells))[::-1] * (0.13, -0.13)


def _mark_route(canvas: Canvas, dispute: Dispute, shown: set[Cell]) -> None:
    for road in dispute.town.roads:
        if shown.issuperset(road):
            canvas.line([middle(road.first), middle(road.second)], 0.035, ACCENT)
    for link in dispute.missing:
        canvas.dashes(middle(link.first), middle(link.second), 0.025, WARNING)
        canvas.tag(middle(*link), "gap", 18, WARNING)


def closeup(reading: Reading, shown: set[Cell]) -> tuple[Image.Image, Points, int]:
    """The part of the flat sheet that holds some cells, with the pixel of A1's corner and the pixels a cell."""
    low, high = np.min(list(shown), axis=0), np.max(list(shown), axis=0) + 1
    scale = _SCALES[int((high - low).max())]
    sheet = Image.fromarray(flatten(reading.photo, reading.grid, scale, _MARGIN, "RGB").pixels)
    return (
        sheet.crop((*(low * scale).tolist(), *((high + 2 * _MARGIN) * scale).tolist())),
        (_MARGIN - low) * scale,
        scale,
    )


def _untouched_and_marked(dispute: Dispute) -> tuple[Image.Image, Image.Image]:
    shown = set(dispute.cells)
    if not dispute.link:
        shown.update(dispute.route or [cell for cells in (*dispute.networks, *dispute.missing) for cell in cells])
    untouched, origin, scale = closeup(dispute.result.need_reading(), shown)
    canvas = Canvas(marked := untouched.copy(), origin, scale)
    if dispute.link:
        _mark_trace(canvas, dispute)
    else:
        _mark_route(canvas, dispute, shown)
    for cell in dispute.cells:
        canvas.tag(np.add(cell, 24 / scale), str(cell), 20)
    return untouched, marked


def panels(dispute: Dispute) -> Image.Image:
    """The two views without words, as nearly square as they can lie: for a page."""
    untouched, marked = _untouched_and_marked(dispute)
    x, y = (0, marked.height + _PAD) if marked.width > marked.height else (marked.width + _PAD, 0)
    picture = Image.new("RGB", (x + marked.width, y + marked.height), "white")
    picture.paste(untouched)
    picture.paste(marked, (x, y))
    return picture


def draw_evidence(dispute: Dispute) -> Image.Image:
    untouched, marked = _untouched_and_marked(dispute)
    picture = Image.new("RGB", (2 * marked.width + 3 * _PAD, _TALLEST), "white")
    width = picture.width - 2 * _PAD
    headline, *reasons = ruling(dispute)
    top = paragraph(picture, headline, _PAD, _PAD, width, 32) + 6
    for left, title, view in ((_PAD, "As photographed", untouched), (2 * _PAD + marked.width, "As read", marked)):
        picture.paste(view, (left, paragraph(picture, title, left, top, marked.width, 18) + 4))
    top += marked.height + 40
    for line in reasons:
        top = paragraph(picture, line, _PAD, top, width, 20) + 2
    return picture.crop((0, 0, picture.width, top + _PAD))
