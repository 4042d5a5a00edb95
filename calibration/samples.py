"""The photos in `samples/`: composed from the generator's own strokes and open fonts, with their answers."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from calibration.generator.board_photos import board_sheet
from calibration.generator.boards import draw_board
from calibration.generator.clear import clear_photo, clear_town, is_bold, plan_of
from calibration.generator.library import Library, load_library
from calibration.generator.sheets import Sheet, answer, as_jpeg
from calibration.sets import ANSWERS, save_sheet
from scanner.ink.grid import Grid
from scanner.townbyturn.rules import Link, TownMap, best_network, printed_deck

_NAMES = ("farm", "mill", "pond", "park", "shop", "zoo", "inn", "barn", "dock", "hill", "wood", "cafe", "fair", "well")
# For each: its card, the links that differ from a shortest network, those cancelled, and a seed picked by eye.
_MAPS = {
    "map-1": (1, "", "B2-B3", 0),
    "map-2": (7, "A1-A2 D3-C3", "", 7),
    "map-3": (13, "C1-D1", "C2-C3", 8),
    "doubtful": (5, "B2-B3", "", 12),
}
_BOARDS = {"board-1": 1, "board-2": 2, "board-3": 7}


def sample_map(library: Library, name: str, seed: int) -> Sheet:
    number, toggled, cancelled, _ = _MAPS[name]
    card, rng, links = printed_deck()[number - 1], np.random.default_rng(seed), TownMap.parse(toggled).roads
    town = TownMap((best_network(card) or frozenset[Link]()) ^ links, card.landmarks, TownMap.parse(cancelled).roads)
    plan = plan_of(card, town)
    plan.barely = set(links) if name == "doubtful" else set()
    photo = clear_photo(rng, library, drawing := clear_town(rng, library, plan), 1600)
    answers = [] if plan.barely else [answer(card, town, Grid(photo.crossings[0]), drawing.tags)]
    return Sheet(as_jpeg(photo.pixels, 80), answers)


def sample_board(library: Library, seed: int) -> Sheet:
    rng = np.random.default_rng(seed)
    while True:
        board = draw_board(rng, library, plain_paper=True)
        plain = not board.drawing.tags & {"words-face-the-seats", "coloured-squares"} and len(board.written) > 9
        if plain and is_bold(board.drawing) and sum(board.bring.values()) == 4 and len(board.track.squares) < 36:
            return board_sheet(board, clear_photo(rng, library, board.drawing, 2000, 0.88), 80)


def sample_library() -> Library:
    return replace(load_library(None), names=_NAMES)


def compose_samples(folder: Path) -> None:
    library = sample_library()
    maps = {name: sample_map(library, name, recipe[-1]) for name, recipe in _MAPS.items()}
    boards = {name: sample_board(library, seed) for name, seed in _BOARDS.items()}
    for place, sheets in ((folder, maps), (folder / "squaretown", boards)):
        place.mkdir(parents=True, exist_ok=True)
        lines = [line for name, sheet in sheets.items() for line in save_sheet(sheet, place / f"{name}.jpg")]
        (place / ANSWERS).write_text("".join(lines), "utf-8")
