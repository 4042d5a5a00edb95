"""Whole photo files of played maps, with their answers."""

import io
from typing import Any, NamedTuple

import cv2
import numpy as np
from PIL import Image

from calibration.generator.camera import recompress
from calibration.generator.games import played_plan
from calibration.generator.library import Library
from calibration.generator.photo import photograph
from calibration.generator.strokes import Rng, chance, pick, weighted
from calibration.generator.town import draw_town
from scanner.ink.grid import Grid
from scanner.townbyturn.result import Result
from scanner.townbyturn.rules import Card, TownMap, printed_deck

_ANSWER_FIELDS = ("card", "card_text", "score", "checks", "roads", "cancelled", "landmarks")


class Sheet(NamedTuple):
    jpeg: bytes
    answers: list[dict[str, Any]]
    """One for each map, with the record's own field names, and `tags`."""


def answer(card: Card, town: TownMap, grid: Grid, tags: set[str]) -> dict[str, Any]:
    record = Result("sure", card=card, town=town).to_dict()
    return {key: record[key] for key in _ANSWER_FIELDS} | {
        "corners": grid.corners.round(1).tolist(),
        "tags": sorted(tags),
    }


def as_jpeg(pixels: "np.typing.NDArray[np.uint8]", quality: int = 88) -> bytes:
    Image.fromarray(pixels).save(file := io.BytesIO(), "JPEG", quality=quality)
    return file.getvalue()


def compose_sheet(
    rng: Rng, library: Library, longest: int = 1200, colour: bool = False, maps: int | None = None
) -> Sheet:
    """A photo with any of the generator's habits and faults. `longest` is its longer side in pixels."""
    count = maps or int(weighted(rng, {"1": 97, "2": 2, "3": 1}))
    cards = [printed_deck()[index] for index in rng.permutation(len(printed_deck()))[:count]]
    plans, towns = zip(*(played_plan(rng, card) for card in cards), strict=True)
    drawings = [draw_town(rng, library, plan) for plan in plans]
    tags, small = drawings[0].tags, count == 1 and chance(rng, 0.06)
    longest = round(longest * (1.5 if small or count > 1 else 1))
    shape = (longest, longest * 3 // 4)[:: pick(rng, (1, 1, -1))]
    fill = rng.uniform(0.27, 0.45) if small else rng.uniform(0.55 if count == 1 else 0.8, 0.95)
    pixels, lattices, *_ = photograph(rng, library, drawings, (shape[0], shape[1]), fill, colour, obstacles=0.02)
    tags |= {"small-grid"} if small else {"several-maps"} if count > 1 else set()
    if chance(rng, 0.02):
        pixels, lattices = cv2.flip(pixels, 1), [lattice * (-1, 1) + (shape[1] - 1, 0) for lattice in lattices]
        tags.add("mirrored")
    if chance(rng, 0.1):
        pixels = recompress(pixels, int(rng.integers(30, 60)))
        tags.add("chat-copy")
    if chance(rng, 0.02):
        bar = longest // 4
        pixels = cv2.copyMakeBorder(pixels, bar, bar, 0, 0, cv2.BORDER_CONSTANT, value=(20, 20, 20))
        cv2.putText(
            pixels, "21:40   Photos   Edit", (20, bar // 3), cv2.FONT_HERSHEY_SIMPLEX, longest / 900, (240,) * 3, 2
        )
        lattices = [lattice + np.array([0, bar]) for lattice in lattices]
        tags.add("screenshot")
    answers = [
        answer(card, town, Grid(lattice), tags | drawing.tags)
        for card, town, lattice, drawing in zip(cards, towns, lattices, drawings, strict=True)
    ]
    return Sheet(as_jpeg(pixels), answers)
