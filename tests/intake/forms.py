"""One sample in every form in which files really come. Each maker gives the file's bytes."""

import io

import cv2
import numpy as np
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from tests.samples import ROOT, saved

_UNDOING = {2: "FLIP_LEFT_RIGHT", 3: "ROTATE_180", 4: "FLIP_TOP_BOTTOM", 5: "TRANSPOSE", 6: "ROTATE_90"}
_UNDOING |= {7: "TRANSVERSE", 8: "ROTATE_270"}


def oriented(orientation, kind="JPEG"):
    def make(image):
        exif = Image.Exif()
        exif[0x0112] = orientation
        return saved(
            image.transpose(Image.Transpose[_UNDOING[orientation]]) if orientation > 1 else image, kind, exif=exif
        )

    return make


def ink_of(image):
    grey = np.asarray(image.convert("L"))
    return 255 - cv2.divide(grey, cv2.medianBlur(grey, 41), scale=255)


def transparent(image):
    ink = Image.new("RGBA", image.size)
    ink.putalpha(Image.fromarray(ink_of(image)))
    return saved(ink, "PNG", compress_level=1)


def pdf(*images, turn=0, points=(595, 793)):
    canvas = Canvas(file := io.BytesIO(), pagesize=points)
    for image in images:
        canvas.drawImage(ImageReader(io.BytesIO(saved(image))), 0, 0, *points)
        canvas.showPage()
    canvas.save()
    return file.getvalue().replace(b"/Rotate 0 ", b"/Rotate %d" % turn) if turn else file.getvalue()


def tablet_pdf(image):
    """Vector ink, and no picture."""
    canvas = Canvas(file := io.BytesIO(), pagesize=image.size)
    path = canvas.beginPath()
    for contour in cv2.findContours((ink_of(image) > 60).astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        for at, (x, y) in enumerate(contour[:, 0].tolist()):
            (path.lineTo if at else path.moveTo)(x, image.height - y)
        path.close()
    canvas.drawPath(path, fill=1)
    canvas.save()
    return file.getvalue()


FORMS = {
    **{f"orientation-{number}.jpg": oriented(number) for number in range(1, 9)},
    "progressive.JPG": lambda image: saved(image, progressive=True),
    "cmyk.jpg": lambda image: saved(image.convert("CMYK")),
    "extra-images.jpg": lambda image: saved(image, "MPO", save_all=True, append_images=[image.reduce(4)]),
    "trailing-video.jpg": lambda image: saved(image) + b"\0\0\0\x18ftypmp42" + bytes(50_000),
    "photo.heic": lambda image: (ROOT / "tests/intake/map-3.heic").read_bytes(),
    "heic-named.jpg": lambda image: (ROOT / "tests/intake/map-3.heic").read_bytes(),
    "photo.avif": lambda image: saved(image, "AVIF", speed=10),
    "photo.webp": lambda image: saved(image, "WEBP", method=0),
    "turned.webp": oriented(6, "WEBP"),
    "turned.png": oriented(8, "PNG"),
    "turned.tif": oriented(6, "TIFF"),
    "deep.png": lambda image: saved(Image.fromarray(np.asarray(image.convert("L")).astype(np.uint16) * 257), "PNG"),
    "palette.png": lambda image: saved(image.quantize(64), "PNG"),
    "transparent.png": transparent,
    "photo.bmp": lambda image: saved(image, "BMP"),
    "photo.gif": lambda image: saved(image.convert("L"), "GIF"),
    "fax.tif": lambda image: saved(Image.fromarray(ink_of(image) < 60), "TIFF", compression="group4"),
    "scan.pdf": pdf,
    "turned.pdf": lambda image: pdf(image.rotate(90, expand=True), turn=90, points=(793, 595)),
    "poster.pdf": lambda image: pdf(image, points=(10_000, 13_333)),
    "tablet.pdf": tablet_pdf,
    "no extension": saved,
    "città 地図 1.jpeg": saved,
}
