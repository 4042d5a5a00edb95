"""PDF files as pages. They are rendered, because a picture taken out of a PDF loses the page's turn."""

from collections.abc import Iterator
from functools import partial

import pypdfium2
from PIL import Image

from scanner.errors import UnreadableFileError
from scanner.intake.limits import MOST_PAGES
from scanner.intake.page import Mode, Page

LONGER_SIDE = 3508  # pixels that a page is deemed to have, whatever its size: A4 at 300 dpi
_DAMAGED = "the PDF is damaged or has a password. Export it again, without one."


def _render(document: pypdfium2.PdfDocument, index: int, longest: int, mode: Mode) -> Image.Image:
    try:
        page = document[index]
        return page.render(scale=1.001 * longest / max(page.get_size()), grayscale=mode == "L").to_pil().copy()
    except pypdfium2.PdfiumError as error:
        raise UnreadableFileError(_DAMAGED) from error


def pdf_pages(data: bytes) -> Iterator[Page]:
    try:
        document = pypdfium2.PdfDocument(data)
        if len(document) > MOST_PAGES:
            raise UnreadableFileError(f"the file has more than {MOST_PAGES} pages. Split it.")
        for index in range(len(document)):
            points = document.get_page_size(index)
            width, height = (max(1, round(side * LONGER_SIDE / max(points))) for side in points)
            yield Page((width, height), partial(_render, document, index))
    except pypdfium2.PdfiumError as error:
        raise UnreadableFileError(_DAMAGED) from error
