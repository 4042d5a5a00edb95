"""What the reader is unsure of on a board, and the questions that put it to the players."""

from typing import Literal, NamedTuple

from scanner.questions import Question
from scanner.squaretown.rules.board import SIDES, Board
from scanner.squaretown.rules.tokens import tokens_text
from scanner.wording import listed


class Doubt(NamedTuple):
    kind: Literal["square", "gap", "link", "crown", "exits", "bring", "edge", "shape"]
    chance: float
    """That the board is read wrongly here."""
    squares: tuple[int, ...] = ()
    pixel: tuple[int, int] | None = None
    """For a `gap`, where in the photo a square may have been missed."""


def _about_doubt(doubt: Doubt, board: Board) -> Question:
    kind, chance, squares, pixel = doubt
    name, point = "-".join(map(str, squares)), ",".join(map(str, pixel or ()))
    if kind == "square":
        text = f"Is {name} a square of the track, and not a gap or a drawing?"
        return Question(name, text, chance, f"{name}=square", f"{name}=none")
    if kind == "gap":
        text = f"Is the place marked + beside square {name} a square of the track?"
        return Question(point, text, chance, f"add={point}", f"gap={point}")
    if kind == "shape":
        how = f"Remove it with {name}=none, and add each square by its pixel, as in add=812,140."
        return Question(name, f"Is {name} one square, and not two?", chance, f"{name}=square", None, how)
    if kind == "link":
        return Question(name, f"Do squares {listed(squares)} share a side?", chance, f"{name}=joined", f"{name}=none")
    if kind == "crown":
        how = "Name its square, as in crown=17."
        if board.crown is None:
            return Question(kind, "No crown was found. Does the board lack one?", chance, "crown=none", None, how)
        return Question(kind, f"Is the crown on square {board.crown}?", chance, f"crown={board.crown}", None, how)
    if kind == "bring":
        text, wanted = "The request is of no usual kind, or unclear. Shall the players judge it?", "other"
        if board.bring:
            text = f"Does the crown ask for {(wanted := tokens_text(board.bring))}?"
        return Question(kind, text, chance, f"bring={wanted}", None, 'Say what it asks for, as in "bring=4 tools".')
    if kind == "edge":
        text = "The track runs off the photo. Is all of it there? If not, step back and take the photo again."
        return Question(kind, text, chance, "edge=ok", None, "Take the photo again.")
    exits = [f"{'none' if at is None else at} at the {side}" for side, at in zip(SIDES, board.exits, strict=True)]
    how = "Name each one that is wrong, as in top=3 or left=none."
    return Question(kind, f"Are the exits {listed(exits)}?", chance, "exits=ok", None, how)


def questions(board: Board, doubts: tuple[Doubt, ...], accepted: bool) -> tuple[Question, ...]:
    """Weightiest first. A track in pieces is oftener a misreading than the author's slip."""
    asked = [_about_doubt(doubt, board) for doubt in sorted(doubts, key=lambda doubt: -doubt.chance)]
    if board.stranded and not accepted:
        text = f"Nothing joins {listed(board.stranded)} to the rest of the track. Is it drawn so?"
        asked.append(Question("track", text, 1, "track=ok", None, "Join two squares, as in 3-4=joined."))
    return tuple(asked)
