"""What a caller gets for one board, or for a page or file that has none."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeAlias

from scanner.errors import TownscanError
from scanner.questions import Question
from scanner.squaretown.doubts import Doubt, questions
from scanner.squaretown.rules.board import SIDES, Board, advice
from scanner.wording import place_of

if TYPE_CHECKING:
    from PIL.Image import Image

    from scanner.intake.page import Page

FORMAT = 1

Point: TypeAlias = tuple[float, float]
Outline: TypeAlias = tuple[Point, ...]
"""Four corners, clockwise."""


def centre(outline: Outline) -> Point:
    xs, ys = zip(*outline, strict=True)
    return sum(xs) / len(xs), sum(ys) / len(ys)


@dataclass(frozen=True, repr=False)
class Scan:
    """Places are in pixels of the upright photo."""

    file: str | None = None
    page: int | None = None
    board: Board | None = None
    outlines: tuple[Outline, ...] = ()
    frame: Outline = ()
    """The board's own corners, from its top left."""
    size: tuple[int, int] | None = None
    doubts: tuple[Doubt, ...] = ()
    fixes: tuple[str, ...] = ()
    as_read: dict[str, Any] | None = None
    """The record's main fields before the first ruling."""
    message: str | None = None
    photo: "Page | None" = field(default=None, compare=False)

    @property
    def questions(self) -> tuple[Question, ...]:
        return questions(self.board, self.doubts, "track=ok" in self.fixes) if self.board else ()

    @property
    def status(self) -> str:
        return ("unsure" if self.questions else "sure") if self.board else "no-map" if self.size else "error"

    @property
    def place(self) -> str:
        return place_of(self.file or "the photo", self.page)

    def need_board(self) -> Board:
        if self.board is None:
            raise TownscanError(f"{self.place}: {self.message}")
        return self.board

    def fix(self, *fixes: str) -> "Scan":
        """The board with the players' rulings, such as `3-4=joined`, `12=none`, `crown=17` or `bring=4 tools`."""
        from scanner.squaretown.corrections import corrected

        return corrected(self, fixes) if self.board and fixes else self

    def board_fields(self) -> dict[str, Any]:
        board = self.board or Board(0, frozenset())
        return {
            "squares": [{"centre": [round(at, 1) for at in centre(line)], "outline": line} for line in self.outlines],
            "links": [list(link) for link in sorted(board.links)],
            "exits": [square for square in board.exits if square is not None],
            "sides": dict(zip(SIDES, board.exits, strict=True)),
            "crown": board.crown,
            "bring": None if board.bring is None else dict(board.bring),
            "written": sorted(board.written),
        }

    def to_dict(self) -> dict[str, Any]:
        """The record: plain data, as `docs/squaretown.md` describes it."""
        board = self.board or Board(0, frozenset())
        return {
            "format": FORMAT,
            "file": self.file,
            "page": self.page,
            "status": self.status,
            **self.board_fields(),
            "effects": {str(square): str(effect) for square, effect in sorted(board.effects.items())},
            "suggested": {str(square): str(effect) for square, effect in sorted(board.suggested.items())},
            "questions": [question.to_dict() for question in self.questions],
            "advice": advice(self.board) if self.board else [],
            "message": self.message,
            "frame": self.frame,
            "size": self.size,
            "doubts": self.doubts,
            "rulings": list(self.fixes),
            "as_read": self.as_read,
        }

    def overlay(self) -> "Image":
        """The flattened photo with the squares' numbers and everything else that was read."""
        from scanner.squaretown.present.pictures import draw_overlay

        return draw_overlay(self)

    def __str__(self) -> str:
        from scanner.squaretown.present.text import summary

        return summary(self)

    def __repr__(self) -> str:
        return f"<Scan {self.file or ''} {self.status}, {len(self.outlines)} squares>"

    def _repr_png_(self) -> bytes | None:
        return self.overlay()._repr_png_() if self.board else None
