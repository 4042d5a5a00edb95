"""What both games' printed kits share: the paper, the type, and saving the PDF."""

from collections.abc import Callable
from enum import StrEnum
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

from scanner.errors import WrongCallError
from scanner.pictures import SIGNATURE
from scanner.saving import replacing

if TYPE_CHECKING:
    from reportlab.pdfgen.canvas import Canvas

MM = 72 / 25.4  # points
_LARGEST_KIT = 20_000_000  # bytes


class Paper(StrEnum):
    A4 = "a4"
    LETTER = "letter"


class Press:
    """A PDF in the making. Lengths are in points, from the page's bottom left."""

    def __init__(self, canvas: "Canvas", size: tuple[float, float], large: bool) -> None:
        self.canvas, (self.width, self.height), self.large = canvas, size, large
        self.margin, self.type_size = 15 * MM, 18 if large else 11
        self.top = self.height - self.margin

    def write(self, text: str, x: float, y: float, size: float, bold: bool = False, centred: bool = False) -> None:
        self.canvas.setFont("Helvetica-Bold" if bold else "Helvetica", size)
        (self.canvas.drawCentredString if centred else self.canvas.drawString)(x, y, text)

    def paragraph(self, text: str, size: float, bold: bool = False) -> Any:
        from reportlab.lib.styles import ParagraphStyle
        from reportlab.platypus import Paragraph

        style = ParagraphStyle(
            "", fontName="Helvetica-Bold" if bold else "Helvetica", fontSize=size, leading=1.3 * size
        )
        return Paragraph(escape(text, quote=False).replace("\n", "<br/>"), style)

    def flow(self, text: str, scale: float = 1, bold: bool = False) -> None:
        """A paragraph below the last one, on a new page if it must be."""
        paragraph = self.paragraph(text, scale * self.type_size, bold)
        _, height = paragraph.wrap(self.width - 2 * self.margin, self.height)
        if self.top - height - 4 * self.type_size * bold < self.margin:
            self.new_page()
        paragraph.drawOn(self.canvas, self.margin, self.top - height)
        self.top -= height + (0.2 if bold else 0.7) * self.type_size

    def prose(self, title: str, sections: dict[str, str]) -> None:
        self.flow(title, 1.7, bold=True)
        for heading, text in sections.items():
            self.flow(heading, 1.1, bold=True)
            self.flow(text)
        self.new_page()

    def new_page(self) -> None:
        self.canvas.showPage()
        self.top = self.height - self.margin


def _is_ours(path: Path) -> bool:
    with path.open("rb") as file:
        return SIGNATURE.encode() in file.read(_LARGEST_KIT)


def print_to(path: Path, title: str, paper: Paper, large: bool, draw: Callable[[Press], None]) -> None:
    from reportlab.lib import pagesizes
    from reportlab.pdfgen.canvas import Canvas

    if path.suffix.lower() != ".pdf":
        raise WrongCallError(f"{path}: the kit is a PDF. End its name with .pdf.")
    size = pagesizes.A4 if paper is Paper.A4 else pagesizes.LETTER
    with replacing(path, _is_ours) as file:
        canvas = Canvas(file, pagesize=size, lang="en")
        canvas.setTitle(title)
        canvas.setAuthor("")
        canvas.setCreator(SIGNATURE)
        draw(Press(canvas, size, large))
        canvas.save()
