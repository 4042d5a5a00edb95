"""Boards, towns and moves as plain text."""

from collections.abc import Sequence

from scanner.squaretown.rules.board import SIDES, Board, advice
from scanner.squaretown.rules.tokens import tokens_text
from scanner.squaretown.rules.town import LETTERS, Town, layout_text, warnings
from scanner.squaretown.scan import Scan
from scanner.wording import counted, wrapped


def request_text(board: Board) -> str:
    return f"bring {tokens_text(board.bring)}" if board.bring else "a request that the players judge"


def facts(board: Board) -> dict[str, str]:
    exits = [f"{side} {'missing' if at is None else at}" for side, at in zip(SIDES, board.exits, strict=True)]
    guesses = {at: f"{effect}?" for at, effect in board.suggested.items()} | {
        at: str(effect) for at, effect in board.effects.items()
    }
    written = [f"{at} ({guesses[at]})" if at in guesses else str(at) for at in sorted(board.written - {board.crown})]
    return {
        "Exits": ", ".join(exits),
        "Crown": "none" if board.crown is None else f"square {board.crown}: {request_text(board)}",
        "Written": ", ".join(written) or "none",
    }


def headline(scan: Scan) -> str:
    board = scan.need_board()
    return f"{counted(board.count, 'square')}, {counted(len(board.links), 'link')} ({scan.status})"


def summary(scan: Scan) -> str:
    if scan.board is None:
        return f"{scan.place}: {scan.message}"
    lines = [f"{scan.place}: {headline(scan)}"]
    for name, text in facts(scan.board).items():
        lines += wrapped(f"{name + ':':<9}", text)
    lines += wrapped("", f"Ruled by the players: {', '.join(scan.fixes)}.") if scan.fixes else []
    return "\n".join(lines + [line for question in scan.questions for line in question.lines()])


def review(scan: Scan) -> str:
    """For the board's author."""
    notes = advice(scan.need_board())
    lines = [f"{scan.place}: {counted(len(notes), 'thing') + ' to look at' if notes else 'ready to play'}"]
    lines += [line for note in notes for line in wrapped("- ", note)]
    return "\n".join(lines + [line for question in scan.questions for line in question.lines()])


def town_text(scans: Sequence[Scan], town: Town) -> str:
    lines = [
        f"{name}  {scan.place}: {request_text(scan.need_board())}" for name, scan in zip(LETTERS, scans, strict=False)
    ]
    lines += ["", *(f"   {row}" for row in layout_text(town.layout).split(" / ")), ""]
    lines += wrapped("Joined at: ", ", ".join(f"{one}-{other}" for one, other in town.seams) or "no exit")
    notes = [line for note in warnings(town) for line in wrapped("! ", note)]
    return "\n".join(lines + (notes or ["Every square can be reached, and there are tokens enough."]))
