"""PDF files as pages. They are rendered, because a picture taken out of a PDF loses the page's turn."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial

import pypdfium2
from PIL import Image

from scanner.errors import UnreadableFileError
from scanner.intake.limits import MOST_PAGES
from scanner.intake.page import Mode, Page

LONGER_SIDE = 3508  # pixels that a page is deemed to have, whatever its size: A4 at 300 dpi
_DAMAGED = "the PDF is damaged or has a password. Export it again, without one."
_ONE_AT_A_TIME = threading.Lock()  # PDFium is not thread-safe, even across documents


@contextmanager
def _opened(data: bytes) -> Iterator[pypdfium2.PdfDocument]:
    try:
        with _ONE_AT_A_TIME, closing(pypdfium2.PdfDocument(data)) as document:
            yield document
    except pypdfium2.PdfiumError as error:
        raise UnreadableFileError(_DAMAGED) from error


def _render(data: bytes, index: int, longest: int, mode: Mode) -> Image.Image:
    with _opened(data) as document:
        page = document[index]
        with closing(page.render(scale=1.001 * longest / max(page.get_size()), grayscale=mode == "L")) as bitmap:
            return bitmap.to_pil().copy()


def pdf_pages(data: bytes) -> Iterator[Page]:
    with _opened(data) as document:
        if not len(document):
            raise UnreadableFileError(_DAMAGED)
        if len(document) > MOST_PAGES:
            raise UnreadableFileError(f"the file has more than {MOST_PAGES} pages. Split it.")
        sizes = [document.get_page_size(index) for index in range(len(document))]
    for index, points in enumerate(sizes):
        width, height = (max(1, round(side * LONGER_SIDE / max(points))) for side in points)
        yield Page((width, height), partial(_render, data, index))
