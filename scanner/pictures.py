"""Save the pictures that the product draws. They carry its name, and nothing of the photo's metadata."""

from contextlib import suppress
from pathlib import Path

from PIL import Image, PngImagePlugin

from scanner.errors import WrongCallError
from scanner.saving import replacing

_SIGNATURE = "townscan"
_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG"}


def is_our_picture(path: Path) -> bool:
    with (
        suppress(OSError, ValueError, Image.DecompressionBombError),
        Image.open(path, formats=("PNG", "JPEG")) as image,
    ):
        return image.info.get("comment") in (_SIGNATURE, _SIGNATURE.encode())
    return False


def picture_format(path: Path) -> str:
    if path.suffix.lower() not in _FORMATS:
        raise WrongCallError(f"{path}: a picture is saved as PNG or JPEG. End its name with .png or .jpg.")
    return _FORMATS[path.suffix.lower()]


def save_picture(picture: Image.Image, path: Path) -> None:
    kind, text = picture_format(path), PngImagePlugin.PngInfo()
    text.add_text("comment", _SIGNATURE)
    with replacing(path, is_our_picture) as file:
        picture.save(file, kind, pnginfo=text, compress_level=2, comment=_SIGNATURE, quality=88)
