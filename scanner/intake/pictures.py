"""Picture files as pages. Pillow is the one decoder."""

import io
import math
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import pi_heif
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from scanner.errors import UnreadableFileError
from scanner.intake.limits import MOST_PAGES, MOST_PIXELS
from scanner.intake.page import Mode, Page

pi_heif.register_heif_opener()
# Pillow refuses at twice its limit, and the default would turn away a real 200-megapixel photo.
Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS and max(Image.MAX_IMAGE_PIXELS, MOST_PIXELS // 2)

# Named, because some of Pillow's other formats start outside programs.
_FORMATS = ("JPEG", "PNG", "HEIF", "WEBP", "TIFF", "BMP", "GIF", "AVIF")
_ON_ITS_SIDE = (5, 6, 7, 8)  # EXIF orientations
_TOO_LARGE = f"the picture has more than {MOST_PIXELS // 1_000_000} megapixels. Save it smaller."


@contextmanager
def _explained() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # about odd metadata, which does not matter here
            yield
    except UnidentifiedImageError as error:
        raise UnreadableFileError(
            "this is not a picture that can be read. Give a JPEG, PNG, HEIC, WebP, AVIF, TIFF, BMP, GIF or PDF file."
        ) from error
    except Image.DecompressionBombError as error:
        raise UnreadableFileError(_TOO_LARGE) from error
    except (
        OSError,
        ValueError,
        SyntaxError,
        EOFError,
        RuntimeError,
        TypeError,
        KeyError,
    ) as error:  # each decoder has its own
        raise UnreadableFileError(
            "the picture is cut off or damaged. Copy it again from the phone or scanner."
        ) from error


def is_picture_start(start: bytes) -> bool:
    Image.init()
    return any(accept and accept(start) for name, (_, accept) in Image.OPEN.items() if name in _FORMATS)


def _open(data: bytes) -> Image.Image:
    return Image.open(io.BytesIO(data), formats=_FORMATS)


def _decode(data: bytes, frame: int, longest: int, mode: Mode) -> Image.Image:
    with _explained():
        image = _open(data)
        if frame:
            image.seek(frame)
        share = longest / max(image.size)
        image.draft(mode, (math.ceil(image.width * share), math.ceil(image.height * share)))
        _exif(image)  # read now, as it was for the page's size
        image.load()
        ImageOps.exif_transpose(image, in_place=True)
        return image


def _exif(image: Image.Image) -> Image.Exif:
    """For a PNG, Pillow's own method decodes every pixel to look for EXIF behind them, where no camera puts it."""
    return Image.Image.getexif(image)


def _upright_size(image: Image.Image) -> tuple[int, int]:
    if image.width * image.height > MOST_PIXELS:
        raise UnreadableFileError(_TOO_LARGE)
    # Pillow reports a TIFF's size as already turned.
    turned = image.format != "TIFF" and _exif(image).get(ExifTags.Base.Orientation) in _ON_ITS_SIDE
    return image.size[::-1] if turned else image.size


def _date_taken(image: Image.Image) -> str | None:
    stamp = _exif(image).get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.DateTimeOriginal)
    found = re.match(r"([12]\d{3})\D(\d\d)\D(\d\d)", str(stamp))
    return "-".join(found.groups()) if found else None


def picture_pages(data: bytes) -> Iterator[Page]:
    """Only a TIFF has pages. The further frames of other formats are previews, depth maps or animation."""
    with _explained():
        image = _open(data)
        count = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
    if count > MOST_PAGES:
        raise UnreadableFileError(f"the file has more than {MOST_PAGES} pages. Split it.")
    for frame in range(count):
        with _explained():
            if frame:
                image.seek(frame)
            size, taken = _upright_size(image), _date_taken(image)
        yield Page(size, partial(_decode, data, frame), taken)


def image_page(image: Image.Image) -> Page:
    """A picture that a program has already opened."""
    if not image.width * image.height:
        raise UnreadableFileError("the picture has no pixels. Give a photo of the sheet.")
    with _explained():
        _upright_size(image)
        upright = ImageOps.exif_transpose(image)
    return Page(upright.size, lambda longest, mode: upright)
