"""Save the pictures that the product draws. They carry its signature, and nothing of the photo's metadata."""

import io
from pathlib import Path
from typing import TYPE_CHECKING

from scanner.errors import WrongCallError
from scanner.saving import replacing

if TYPE_CHECKING:
    from PIL.Image import Image

SIGNATURE = "drawn by townscan"
HEADER_BYTES = 128  # within which the signature lies
_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG"}


def bears_signature(start: bytes) -> bool:
    return SIGNATURE.encode() in start[:HEADER_BYTES]


def _is_ours(path: Path) -> bool:
    with path.open("rb") as file:
        return bears_signature(file.read(HEADER_BYTES))


def picture_format(path: Path) -> str:
    if path.suffix.lower() not in _FORMATS:
        raise WrongCallError(f"{path}: a picture is saved as PNG or JPEG. End its name with .png or .jpg.")
    return _FORMATS[path.suffix.lower()]


def encoded(picture: "Image", kind: str) -> bytes:
    from PIL.PngImagePlugin import PngInfo

    text, file = PngInfo(), io.BytesIO()
    text.add_text("Comment", SIGNATURE)
    picture.save(file, kind, pnginfo=text, compress_level=2, comment=SIGNATURE, quality=88)
    return file.getvalue()


def save_picture(picture: "Image", path: Path) -> None:
    data = encoded(picture, picture_format(path))
    with replacing(path, _is_ours) as file:
        file.write(data)
