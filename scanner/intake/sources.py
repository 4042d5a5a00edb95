"""Whatever a caller gives as a photo, as upright pages."""

import os
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import TypeAlias

import numpy as np
from PIL import Image

from scanner.errors import UnreadableFileError, WrongCallError
from scanner.ink.arrays import Pixels
from scanner.intake.limits import MOST_BYTES
from scanner.intake.page import Page
from scanner.intake.pictures import image_page, picture_pages

Source: TypeAlias = str | os.PathLike[str] | bytes | Image.Image | Pixels


def source_name(source: Source) -> str | None:
    return os.fspath(source) if isinstance(source, str | os.PathLike) else None


def read_file(path: Path) -> bytes:
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            raise UnreadableFileError("this is a folder. Name a photo in it, or use `townscan batch` for all of them.")
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableFileError("this is not an ordinary file. Save the photo to a file and name that.")
        if status.st_size > MOST_BYTES:
            raise UnreadableFileError(
                f"the file is larger than {MOST_BYTES // 1_000_000} MB. Split it or save it smaller."
            )
        return path.read_bytes()
    except FileNotFoundError as error:
        raise UnreadableFileError("there is no such file. Check its name and folder.") from error
    except OSError as error:
        raise UnreadableFileError(f"the file cannot be read ({error.strerror}). Check that you may open it.") from error


def _from_array(pixels: Pixels) -> Image.Image:
    try:
        if pixels.ndim == 3 and pixels.dtype.kind == "f":  # scikit-image's convention is 0 to 1
            pixels = (pixels * (255 if pixels.max() <= 1 else 1)).clip(0, 255).astype(np.uint8)
        return Image.fromarray(pixels)
    except (TypeError, ValueError, IndexError) as error:
        raise WrongCallError(
            f"An array of {pixels.dtype} with shape {pixels.shape} is no picture. Give uint8, H×W×3 or H×W."
        ) from error


def open_pages(source: Source) -> Iterator[Page]:
    """The content decides the format, never the name."""
    if isinstance(source, str | os.PathLike):
        source = read_file(Path(source))
    if isinstance(source, np.ndarray):
        source = _from_array(source)
    if isinstance(source, Image.Image):
        return iter([image_page(source)])
    if not isinstance(source, bytes):
        raise WrongCallError(f"A {type(source).__name__} is no photo. Give a path, bytes, a PIL image or an RGB array.")
    if not source:
        raise UnreadableFileError("the file is empty. Copy it again from the phone or scanner.")
    if source.lstrip().startswith(b"%PDF-"):
        from scanner.intake.pdf import pdf_pages  # slow to import, and seldom needed

        return pdf_pages(source)
    return picture_pages(source)
