"""Fresh inputs, small and large, that nothing was tuned to."""

import io
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from statistics import fmean
from typing import NamedTuple, TypeAlias, TypeVar

import cv2
import numpy as np
from PIL import Image

from calibration.generator.board_photos import compose_board
from calibration.generator.library import load_library
from calibration.generator.sheets import compose_sheet

Rows: TypeAlias = Iterator[tuple[str, float]]
"""What was timed, and its seconds."""
Thing = TypeVar("Thing")

_SEED, _PHOTOS, _BOARDS = 2027, 24, 3
_HEIC = Path(__file__).parents[2] / "tests/intake/map-3.heic"


class Inputs(NamedTuple):
    folder: Path
    photos: list[Path]  # 12 megapixels
    chat: list[Path]
    boards: list[Path]
    others: dict[str, Path]
    pdf: Path  # 200 pages


def mean_time(work: Callable[[Thing], object], things: Iterable[Thing], wall: bool = False) -> float:
    clock, times = time.perf_counter if wall else time.process_time, []
    for thing in things:
        started = clock()
        work(thing)
        times.append(clock() - started)
    return fmean(times)


def yardstick(photos: list[Path]) -> float:
    return min(mean_time(lambda path: cv2.imread(str(path)), photos[:8]) for _ in range(3))


def _as_from_a_phone(photo: Image.Image, longest: int, path: Path) -> Path:
    """Enlarged, with a sensor's noise, so that the file is as heavy as a real one."""
    zoom = longest / max(photo.size)
    pixels = cv2.resize(np.asarray(photo.convert("RGB")), None, fx=zoom, fy=zoom)
    noise = np.random.default_rng(0).integers(0, 5, (*pixels.shape[:2], 1), np.uint8)
    Image.fromarray(pixels.clip(0, 250) + noise).save(path, quality=90)
    return path


def compose_inputs(data: Path | None, folder: Path) -> Inputs:
    library, rng = load_library(data, held_out=True), np.random.default_rng(_SEED)
    sheets = [Image.open(io.BytesIO(compose_sheet(rng, library, 1600, maps=1).jpeg)) for _ in range(_PHOTOS)]
    boards = [Image.open(io.BytesIO(compose_board(rng, library).jpeg)) for _ in range(_BOARDS)]
    clutter = np.full((1200, 1600), 220, np.uint8)
    for x, y, size, pitch in rng.integers((0, 0, 2, 14), (1500, 1100, 9, 50), (40, 4)).tolist():
        for at in range(0, size * pitch + 1, pitch):
            cv2.polylines(clutter, [np.array([[x + at, y], [x + at, y + size * pitch]])], False, (30,), 2)
            cv2.polylines(clutter, [np.array([[x, y + at], [x + size * pitch, y + at]])], False, (30,), 2)
    others = {
        "50 megapixels": _as_from_a_phone(sheets[0], 8160, folder / "large.jpg"),
        "HEIC, 2 megapixels": _HEIC,
        "no map": _as_from_a_phone(Image.radial_gradient("L").crop((0, 0, 256, 192)), 4000, folder / "none.jpg"),
        "cluttered": _as_from_a_phone(Image.fromarray(clutter), 4000, folder / "clutter.jpg"),
    }
    pages = [sheets[at % _PHOTOS].copy() for at in range(200)]
    pages[0].save(folder / "scans.pdf", save_all=True, append_images=pages[1:], resolution=150)
    return Inputs(
        folder,
        [_as_from_a_phone(sheet, 4000, folder / f"photo-{at}.jpg") for at, sheet in enumerate(sheets)],
        [_as_from_a_phone(sheet, 1280, folder / f"chat-{at}.jpg") for at, sheet in enumerate(sheets)],
        [_as_from_a_phone(board, 4000, folder / f"board-{at}.jpg") for at, board in enumerate(boards)],
        others,
        folder / "scans.pdf",
    )
