"""Letter shapes from open fonts: outlines for print, centre lines for a pen to follow."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont
from skimage.morphology import skeletonize

from calibration.generator.strokes import Strokes, smoothed

FONT_FOLDER = Path("/usr/share/fonts")
HANDWRITING = ("Breip*", "BecauseWe*", "dkg*", "Humor-Sans*", "Kristi*", "Ecolier*", "ComicNeue-*")
PRINT = ("LiberationS*", "DejaVuSans.*", "DejaVuSans-Bold.*", "DejaVuSerif.*")
BUILT_IN = "Aileron"  # comes with Pillow, so there is always one font
_EM = 96  # pixels


@cache
def installed(patterns: tuple[str, ...]) -> tuple[str, ...]:
    found = {path for pattern in patterns for path in FONT_FOLDER.rglob(pattern) if path.suffix in (".ttf", ".otf")}
    return (BUILT_IN, *sorted(map(str, found)))


def _mask(font: str, char: str) -> np.ndarray:
    face = ImageFont.load_default(_EM) if font == BUILT_IN else ImageFont.truetype(font, _EM)
    canvas = Image.new("L", (3 * _EM, 3 * _EM))
    ImageDraw.Draw(canvas).text((_EM, 2 * _EM), char, 255, face, anchor="ls")
    return np.asarray(canvas) > 110


@cache
def glyph(font: str, char: str, outline: bool) -> Strokes:
    """One character with its baseline at y = 0 and an x-height of 100."""
    mask = _mask(font, char)
    x_height = np.ptp(np.nonzero(_mask(font, "x"))[0])
    shape = mask if outline else skeletonize(mask)
    contours, _ = cv2.findContours(shape.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    paths = [np.vstack([contour[:, 0], contour[:1, 0]]).astype(float) for contour in contours]
    paths = [np.vstack([smoothed(path, 1)[::3], path[-1:]]) if len(path) > 8 else path for path in paths]
    return [(path - (_EM, 2 * _EM)) * 100 / x_height for path in paths] or [np.zeros((2, 2))]
