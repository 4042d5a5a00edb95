"""Whatever a caller gives as a photo, as upright pages."""

import os
from collections.abc import Iterator
from itertools import islice
from typing import TypeAlias

import numpy as np
from PIL import Image

from scanner.arrays import Pixels
from scanner.errors import UnreadableFileError, WrongCallError
from scanner.intake.files import Location
from scanner.intake.page import Page
from scanner.intake.pictures import image_page, is_picture_start, picture_pages

Source: TypeAlias = str | os.PathLike[str] | bytes | Image.Image | Pixels


def source_name(source: Source) -> str | None:
    return os.fspath(source) if isinstance(source, str | os.PathLike) else None


def _from_array(pixels: Pixels) -> Image.Image:
    try:
        if pixels.ndim == 3 and pixels.dtype.kind == "f":  # scikit-image's convention is 0 to 1
            pixels = (pixels * (255 if pixels.max() <= 1 else 1)).clip(0, 255).astype(np.uint8)
        return Image.fromarray(pixels)
    except (TypeError, ValueError, IndexError) as error:
        raise WrongCallError(
            f"An array of {pixels.dtype} with shape {pixels.shape} is no picture. Give uint8, H×W×3 or H×W."
        ) from error


def _is_pdf(data: bytes) -> bool:
    return data[:1024].lstrip().startswith(b"%PDF-")


def starts_like_picture(start: bytes) -> bool:
    return _is_pdf(start) or is_picture_start(start)


def open_pages(source: Source) -> Iterator[Page]:
    """The content decides the format, never the name."""
    if isinstance(source, str | os.PathLike):
        source = Location(os.fspath(source)).read()
    if isinstance(source, np.ndarray):
        source = _from_array(source)
    if isinstance(source, Image.Image):
        return iter([image_page(source)])
    if not isinstance(source, bytes):
        raise WrongCallError(f"A {type(source).__name__} is no photo. Give a path, bytes, a PIL image or an RGB array.")
    if not source:
        raise UnreadableFileError("the file is empty. Copy it again from the phone or scanner.")
    if _is_pdf(source):
        from scanner.intake.pdf import pdf_pages  # slow to import, and seldom needed

        return pdf_pages(source)
    return picture_pages(source)


def open_page(source: Source, number: int) -> Page:
    """Pages count from 1."""
    for page in islice(open_pages(source), number - 1, None):
        return page
    raise UnreadableFileError(f"the file has no page {number}. Check that it is the right one.")
