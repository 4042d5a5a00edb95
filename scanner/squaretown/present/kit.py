"""The printed kit: four blank boards, and a sheet of tokens with the rules and ideas for squares."""

import math

from scanner.paperwork import MM, Press
from scanner.squaretown.rules.tokens import IN_ALL, KINDS, amount

# `#` is a square and `C` the crown. Two squares that lie side by side are joined, and no gap is a lone square.
DESIGNS = (
    "...#... .C.###. .#...#. .###.#. ...###. ##.#.## .#.#... .#####. .#...#. .#.###. ...#...",
    "...#... .###.C. .#...#. .#.###. .###... ##...## .#...#. .#####. ...#... .####.. ...#...",
    "...#... ..####. ..#..#. .##..#. .#...#. ##...## .###.#. .#.###. .#..#.. .C.##.. ...#...",
    "...#... .#####. .#...#. .###.#. ...#.#. ####.## .#...#. .#.###. .#.#... .C.###. ...#...",
)
_EDGE, _SWAY = 7 * MM, 0.09  # points that a printer cannot reach; squares
_RULES = {
    "Make a board": "Give the crown square a name, and write what to bring there, like “Bring 2 plants and 2 tools”. "
    "Four tokens is just right. Then name about twelve more squares and write what happens on each. Draw anything "
    "you like around the track.",
    "Make a town": "Lay three or more boards side by side. Put two tokens of each kind on each board. The rest are "
    "spares. All pawns start on one crown. Agree how many points win: 1 is quick and 3 is long.",
    "Your turn": "Roll the die and move that far. Go any way, but never turn back. A dead end stops you. Where you "
    "land, do what the square says and pick up its tokens. If somebody is there, take one of their tokens, or push "
    "them: roll, and move their pawn that far.",
    "Win": "End your turn on a crown with what it asks for. Put those tokens with the spares and score a point. If "
    "nobody can score any more, the one with most points wins.",
    "Ideas for squares": "Gain 1 plant. Gain 2 tools. Swap a token. Drop a token. Roll again. Miss a turn. Move 3. "
    "Double next roll. Move a player. Safe from theft. Close a square. Move a board. Or something silly: moo like "
    "a cow!",
}
_CREDIT = "Squaretown is by Kevan Davis and Viviane Schwarz. These boards and words are townscan's."


def board_squares(design: int, width: float, height: float) -> dict[tuple[int, int], list[tuple[float, float]]]:
    """Each square's corners on a page, clockwise, in points from its top left."""
    rows = DESIGNS[design].split()
    wide, high = (width - 2 * _EDGE) / len(rows[0]), (height - 2 * _EDGE) / len(rows)

    def corner(x: int, y: int) -> tuple[float, float]:
        across, down = math.pi * x / len(rows[0]), math.pi * y / len(rows)
        sway = _SWAY * math.sin(across) * math.sin(4 * down + design), _SWAY * math.sin(down) * math.sin(3 * across)
        return _EDGE + (x + sway[0]) * wide, _EDGE + (y + sway[1]) * high

    return {
        (x, y): [corner(x, y), corner(x + 1, y), corner(x + 1, y + 1), corner(x, y + 1)]
        for y, row in enumerate(rows)
        for x, mark in enumerate(row)
        if mark != "."
    }


def _shape(press: Press, points: list[tuple[float, float]]) -> None:
    path = press.canvas.beginPath()
    for at, (x, y) in enumerate(points):
        (path.lineTo if at else path.moveTo)(x, press.height - y)
    path.close()
    press.canvas.drawPath(path, fill=1)


def _board(press: Press, design: int) -> None:
    canvas = press.canvas
    canvas.setFillGray(0.93)
    canvas.rect(_EDGE, _EDGE, press.width - 2 * _EDGE, press.height - 2 * _EDGE, stroke=0, fill=1)
    canvas.setFillGray(1)
    canvas.setLineJoin(1)
    for (column, row), corners in board_squares(design, press.width, press.height).items():
        canvas.setLineWidth(1.6)
        _shape(press, corners)
        if DESIGNS[design].split()[row][column] == "C":
            x, y = corners[0][0] + 3 * MM, corners[0][1] + 2.5 * MM
            crown = ((0, 0), (1.75, 2.2), (3.5, 0), (5.25, 2.2), (7, 0), (6.3, 4.6), (0.7, 4.6))
            canvas.setLineWidth(1)
            _shape(press, [(x + across * MM, y + down * MM) for across, down in crown])
            canvas.setFillGray(0)
            press.write("Bring", x + 6 * MM, press.height - y - 8.8 * MM, 11)
            canvas.setFillGray(1)
    press.new_page()


def _token(press: Press, kind: str, x: float, y: float) -> None:
    """A picture and a word, so that neither colour nor reading is needed."""
    canvas = press.canvas
    canvas.saveState()
    canvas.translate(x, y)
    press.write(amount(1, kind)[2:], 0, -5.5 * MM, 7.5, centred=True)
    canvas.scale(MM, MM)
    canvas.setLineWidth(0.3)
    canvas.setLineCap(1)
    if kind == "animals":
        for across, up, radius in ((0, 0.3, 1.9), (-2.9, 2.4, 0.8), (-1.1, 3.9, 0.8), (1.1, 3.9, 0.8), (2.9, 2.4, 0.8)):
            canvas.circle(across, up, radius, fill=1)
    elif kind == "plants":
        canvas.line(0, -2, 0, 2.4)
        canvas.lines([(0, -1.6, -2.2, 0), (0, -1.6, 2.2, 0)])
        for petal in range(5):
            canvas.circle(1.4 * math.sin(petal * math.tau / 5), 3 + 1.4 * math.cos(petal * math.tau / 5), 0.85)
    elif kind == "tools":
        canvas.rect(-0.5, -2.2, 1, 5)
        canvas.rect(-2.8, 2.8, 5.6, 2.2, fill=1)
    else:
        canvas.circle(0, 1.6, 3.5)
        press.write("$", 0, 0, 4.6, bold=True, centred=True)
    canvas.restoreState()


def _tokens(press: Press) -> None:
    across = IN_ALL * len(DESIGNS)
    side = (press.width - 2 * press.margin) / across
    press.canvas.setLineWidth(0.4)
    press.canvas.grid(
        [press.margin + at * side for at in range(across + 1)], [press.top - at * side for at in range(len(KINDS) + 1)]
    )
    for row, kind in enumerate(KINDS):
        for column in range(across):
            _token(press, kind, press.margin + (column + 0.5) * side, press.top - (row + 0.5) * side)
    press.top -= len(KINDS) * side + 8 * MM


def draw_kit(press: Press) -> None:
    for design in range(len(DESIGNS)):
        _board(press, design)
    _tokens(press)
    press.prose("How to play Squaretown", _RULES | {"Who made it": _CREDIT})
