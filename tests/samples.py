"""The composed photos in `samples/`, their answers, and files made from them."""

import io
import json
import sys
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

ROOT = Path(__file__).parent.parent
MAPS = {path.stem: path for path in sorted((ROOT / "samples").glob("*.jpg"))}
BOARDS = sorted((ROOT / "samples/squaretown").glob("*.jpg"))
COMMAND = [sys.executable, "-m", "scanner"]


def _answers(folder):
    return {Path(a["file"]).stem: a for a in map(json.loads, (folder / "answers.jsonl").read_text().splitlines())}


ANSWERS, BOARD_ANSWERS = _answers(ROOT / "samples"), _answers(ROOT / "samples/squaretown")


def reading(record):
    return {key: record[key] for key in ("card", "score", "checks", "roads", "cancelled", "landmarks")}


def picture(name):
    with Image.open(MAPS[name]) as image:
        return image.convert("RGB")


def saved(image, kind="JPEG", **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def side_by_side(*names):
    pictures = [picture(name) for name in names]
    whole = Image.new("RGB", (sum(one.width for one in pictures), pictures[0].height))
    for place, one in enumerate(pictures):
        whole.paste(one, (place * one.width, 0))
    return whole


def puzzle():
    """A printed 9x9 grid with digits, which belongs to neither game."""
    rng, cell, image = np.random.default_rng(3), 76, Image.new("L", (1200, 1200), 215)
    pen, ends = ImageDraw.Draw(image), (40, 40 + 9 * cell)
    for line in range(10):
        at, width = 40 + line * cell, 2 if line % 3 else 4
        pen.line([(at, end) for end in ends], 30, width)
        pen.line([(end, at) for end in ends], 30, width)
    for place in np.argwhere(rng.random((9, 9)) < 0.4):
        pen.text(tuple(40 + (place + 0.5) * cell), str(rng.integers(1, 10)), 30, ImageFont.load_default(46), "mm")
    return saved(image)


def with_location():
    exif = Image.Exif()
    exif[0x8825] = {1: "N", 2: (51.0, 30.0, 7.0)}
    exif[0x010F] = "SecretCamera"
    return saved(picture("map-1"), exif=exif)
