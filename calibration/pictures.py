"""The manual's pictures, drawn by the product from the samples."""

from pathlib import Path

from PIL import ImageOps

import scanner
from scanner import squaretown
from scanner.pictures import save_picture
from scanner.squaretown.present.pictures import draw_town


def draw_pictures(samples: Path, folder: Path) -> None:
    scans = [squaretown.scan_board(path) for path in sorted(samples.glob("squaretown/*.jpg"))]
    drawn = {
        "overlay": scanner.score_photo(samples / "map-3.jpg").overlay(),
        "evidence": scanner.check(samples / "doubtful.jpg", "B2-B3").evidence(),
        "board": scans[0].overlay(),
        "town": draw_town(scans, squaretown.join_town(scans, "A B C")),
    }
    for name, picture in drawn.items():
        save_picture(ImageOps.contain(picture, (min(picture.width, 1500), picture.height)), folder / f"{name}.jpg")
