"""Follow the ink along one link, to say in words why it is or is not a road.

Tracing explains a ruling and never makes one. Along a link, 0 is the border and ±0.5 are the two cells' middles.
"""

from typing import NamedTuple

import cv2
import numpy as np
from skimage.graph import MCP_Geometric

from scanner.arrays import Floats, Points
from scanner.ink.flatten import flatten
from scanner.ink.models import sigmoid
from scanner.townbyturn.doubts import LinkReading
from scanner.townbyturn.marks import INK_KINDS, MARGIN, SCALE, survey
from scanner.townbyturn.result import Reading
from scanner.townbyturn.rules import Link
from scanner.townbyturn.text_maps import MAP_SCALE
from scanner.townbyturn.views import sheet_input

_ALONG = np.linspace(-0.42, 0.42, 85)  # cells; nearer the middles, other roads meet this one
_ACROSS = np.linspace(-0.36, 0.36, 73)
_INKED = 0.22  # of `ink_strength`, on which strong ink is about 0.8
_GRID_LINE, _DASH_GAP, _SPECK = 0.045, 0.13, 0.12  # cells: half a grid line; the widest gap in a line; the least line
_WELL_IN = 0.15  # cells
_FRACTIONS = {0.05: "a twentieth", 0.1: "a tenth", 0.2: "a fifth", 0.25: "a quarter", 0.33: "a third", 0.5: "half"}


class Trace(NamedTuple):
    points: Points  # N×2 cells on the upright map, one for each of `_ALONG`
    runs: list[tuple[int, int]]  # the first and last point of each stretch of line
    broken: bool
    crossed_at: float | None  # where along it the cancelling ink lies
    other_ink: str | None  # the kind of ink, if any, that lies at the border and is no line


def _runs(inked: Floats) -> list[tuple[int, int]]:
    edges = np.flatnonzero(np.diff(inked, prepend=False, append=False)).tolist()
    return [(start, end - 1) for start, end in zip(edges[::2], edges[1::2], strict=True)]


def _joined(runs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    lines: list[tuple[int, int]] = []
    for start, end in runs:
        if lines and _ALONG[start] - _ALONG[lines[-1][1]] <= _DASH_GAP:
            start = lines.pop()[0]
        lines.append((start, end))
    return [(start, end) for start, end in lines if _ALONG[end] - _ALONG[start] >= _SPECK]


def _cheapest_way(costs: Floats) -> Floats:
    """For each column, the row of the cheapest path from the first column to the last."""
    search = MCP_Geometric(costs, offsets=[(-1, 1), (0, 1), (1, 1)])
    totals, _ = search.find_costs([(row, 0) for row in range(len(costs))])
    return np.array(search.traceback((totals[:, -1].argmin(), costs.shape[1] - 1)))[:, 0]


def trace_link(reading: Reading, link: Link) -> Trace:
    sheet = flatten(reading.photo, reading.grid, SCALE, MARGIN)
    along = np.subtract(link.second, link.first)
    places = (np.add(link.first, link.second) + 1) / 2 + _ALONG[:, None] * along + _ACROSS[:, None, None] * along[::-1]

    def sampled(layer: Floats, scale: float) -> Floats:
        return cv2.remap(layer, ((places + MARGIN) * scale - 0.5).astype(np.float32), None, cv2.INTER_LINEAR)

    ink = sampled(sheet_input(sheet.pixels)[0], SCALE)
    kinds = {
        kind: sampled(layer, MAP_SCALE) for kind, layer in zip(INK_KINDS, sigmoid(survey(sheet).maps[7:]), strict=True)
    }
    other = np.maximum.reduce([kinds["picture"], kinds["cross"], kinds["text"]])
    line = np.minimum(ink, 2 * _INKED) * np.where(other > np.maximum(kinds["road"], 0.3), 0.3, 1)
    beside_border = np.abs(_ALONG) > _GRID_LINE
    merit = (
        (line + 0.15 * np.minimum(ink, 1)) * beside_border
        + 0.15 * kinds["road"]
        + 0.05 * kinds["cancel"]
        - 0.1 * np.abs(_ACROSS)[:, None]
    )
    rows = _cheapest_way(1 - merit)
    columns = np.arange(len(_ALONG))
    runs = _runs((line[rows, columns] > _INKED) & beside_border)
    cancel = (kinds["cancel"] ** 2).sum(0)
    at_border = {kind: kinds[kind][:, np.abs(_ALONG) < 0.1].max() for kind in ("picture", "text", "cross")}
    spilt = max(at_border, key=at_border.__getitem__)
    return Trace(
        places[rows, columns],
        _joined(runs),
        len(runs) > 4,
        float(cancel @ _ALONG / cancel.sum()) if kinds["cancel"].max() > 0.2 else None,
        spilt if at_border[spilt] > 0.6 else None,
    )


def _length(cells: float) -> str:
    words = _FRACTIONS[min(_FRACTIONS, key=lambda share: abs(share - abs(cells)))]
    return "half a cell" if words == "half" else f"{words} of a cell"


def _why_no_road(trace: Trace, link: Link) -> str:
    spans = [(_ALONG[start], _ALONG[end]) for start, end in trace.runs]
    for start, end in spans:
        if start < -_WELL_IN and end > _WELL_IN:
            return "ink crosses the border, but it looks like part of some other mark, or a crease"
        if start < 0 < end:
            if max(-start, end) < 0.35:
                return f"a mark {_length(end - start)} long crosses the border, but reaches neither cell's middle"
            source, target = link if -start > end else link[::-1]
            return f"the line from {source} goes only {_length(min(-start, end))} into {target}"
    stubs = [(-end, link.first) for start, end in spans if start < -0.38]
    stubs += [(start, link.second) for start, end in spans if end > 0.38]
    if stubs:
        places = [(cell, f"{_length(gap)} before" if gap > 1.5 * _GRID_LINE else "at") for gap, cell in stubs]
        return ", and ".join(f"the line from {cell} gives out {where} the border" for cell, where in places)
    if trace.other_ink:
        name = {"picture": "a picture", "text": "a word", "cross": "the X"}[trace.other_ink]
        return f"the ink near the border belongs to {name}"
    return "no line crosses the border between them"


def explain(trace: Trace, link: Link, read: LinkReading) -> str:
    if read.ruled:
        return "the players ruled so"
    if read.hidden:
        return "something lies on the sheet there; uncover it and take the photo again"
    if read.state == "none":
        return _why_no_road(trace, link)
    if read.state == "cancelled":
        at = trace.crossed_at or 0
        where = "near its middle" if abs(at) < _WELL_IN else f"in {link[at > 0]}"
        return "a line is there, crossed out" + ("" if trace.crossed_at is None else f" {where}")
    over = [(-_ALONG[start], _ALONG[end]) for start, end in trace.runs if _ALONG[start] < 0 < _ALONG[end]]
    if not over:
        return "a faint or crowded line crosses the border, too unclear to follow all the way"
    if min(over[0]) < _WELL_IN:
        source, target = link if over[0][1] < over[0][0] else link[::-1]
        return f"a line from {source} crosses the border, and can be followed {_length(min(over[0]))} into {target}"
    line = (
        f"{'a dashed or broken' if trace.broken else 'a'} line runs from {link.first} over the border and well "
        f"into {link.second}"
    )
    return line + (
        ", clear of the crossing-out beside it" if trace.crossed_at is not None else ", and nothing crosses it out"
    )
