"""The raw material of sheets: letters, words, doodles and paper, split into training and held-out parts."""

import gzip
import json
import string
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from calibration.generator import fonts
from calibration.generator.strokes import Strokes
from scanner.arrays import Pixels

HELD_OUT_ONE_IN = 7
LETTERS = frozenset(string.ascii_letters + string.digits)


@dataclass
class Library:
    """Empty lists are fine: the generator then draws with its own shapes and open fonts."""

    held_out: bool = False
    writers: list[dict[str, list[Strokes]]] = field(default_factory=list)
    letters: dict[str, list[Strokes]] = field(default_factory=dict)
    words: list[tuple[str, Strokes]] = field(default_factory=list)
    doodles: list[Strokes] = field(default_factory=list)
    lines: list[Strokes] = field(default_factory=list)
    papers: list[Pixels] = field(default_factory=list)
    names: tuple[str, ...] = ()
    """If given, these are written wherever any text will do."""
    hand_fonts: tuple[str, ...] = (fonts.BUILT_IN,)
    print_fonts: tuple[str, ...] = (fonts.BUILT_IN,)


def _is_held_out(name: str) -> bool:
    return zlib.crc32(name.encode()) % HELD_OUT_ONE_IN == 0


def _drawings(path: Path, split_by: str, held_out: bool) -> Iterator[tuple[dict[str, Any], Strokes]]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        for index, line in enumerate(lines):
            row = json.loads(line)
            # Everybody needs straight lines, so those are split one by one.
            key = str(index) if split_by == "word" and row["word"] == "line" else row[split_by]
            if _is_held_out(key) == held_out:
                strokes = [
                    np.array(stroke * (1 + (len(stroke) == 1)), np.float32) for stroke in row["strokes"] if stroke
                ]
                if strokes and np.ptp(np.concatenate(strokes), axis=0).max() > 0:
                    yield row, strokes


def load_library(data: Path | None, held_out: bool = False) -> Library:
    """One side of the split. Writers, doodle subjects, handwriting fonts and paper photos are never on both."""
    library = Library(held_out, hand_fonts=fonts.installed(fonts.HANDWRITING), print_fonts=fonts.installed(fonts.PRINT))
    if data is None:
        return library
    family = [font for font in library.hand_fonts if ("Humor" in font or "Mentor" in font) == held_out]
    library.hand_fonts = tuple(family) or library.hand_fonts
    writers: dict[str, dict[str, list[Strokes]]] = defaultdict(dict)
    for row, strokes in _drawings(data / "strokes/letters.jsonl.gz", "writer", held_out):
        writers[row["writer"]].setdefault(row["char"], []).append(strokes)
        library.letters.setdefault(row["char"], []).append(strokes)
    library.writers = list(writers.values())
    for row, strokes in _drawings(data / "strokes/words.jsonl.gz", "writer", held_out):
        if 2 <= len(row["word"]) <= 12 and LETTERS.issuperset(row["word"]):
            library.words.append((row["word"], strokes))
    for row, strokes in _drawings(data / "strokes/doodles.jsonl.gz", "word", held_out):
        (library.lines if row["word"] == "line" else library.doodles).append(strokes)
    papers = sorted((data / "training/paper").glob("*.jpg"))
    for path in papers[-1:] if held_out else papers[:-1]:
        library.papers.append(np.asarray(cv2.imread(str(path), cv2.IMREAD_REDUCED_GRAYSCALE_2)))
    return library
