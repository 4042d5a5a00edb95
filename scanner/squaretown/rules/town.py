"""Boards laid side to side."""

import math
import re
import string
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeAlias

from scanner.errors import WrongCallError
from scanner.graph import Graph
from scanner.squaretown.rules.board import Board
from scanner.squaretown.rules.tokens import IN_ALL, KINDS, ON_A_BOARD, amount
from scanner.wording import counted, listed

LETTERS = string.ascii_uppercase
FEWEST_BOARDS, MOST_BOARDS = 3, len(LETTERS)
_LONGEST_LAYOUT = 2000  # characters
_RIGHT, _BOTTOM = 1, 2  # places in `SIDES`


class Spot(NamedTuple):
    """A square of a town: `B12` is square 12 of the second board."""

    board: int
    square: int

    def __str__(self) -> str:
        return f"{LETTERS[self.board]}{self.square}"


class Placement(NamedTuple):
    column: int
    row: int
    quarters: int = 0
    """Clockwise."""


Layout: TypeAlias = tuple[Placement, ...]
"""One placement for each board."""


def parse_layout(text: str, count: int) -> Layout:
    """Rows of letters, as in `A B / C .`: a dot is a gap, and `B90` is board B turned clockwise."""
    form = f"Name each of {listed(LETTERS[:count])} once, in rows, as in 'A B / C .'; B90 is B turned clockwise."
    if len(text) > _LONGEST_LAYOUT:
        raise WrongCallError(f"An arrangement has at most {_LONGEST_LAYOUT} characters. {form}")
    placed: dict[str, Placement] = {}
    for row, line in enumerate(line for line in re.split(r"[/;\n]", text.upper()) if line.strip()):
        for column, (name, turn) in enumerate(re.findall(r"([^\s,])@?([0-9]*)", line)):
            if name in ".-_" and not turn:
                continue
            if name not in LETTERS[:count] or name in placed or turn not in ("", "0", "90", "180", "270"):
                raise WrongCallError(f"{name + turn!r} does not fit the arrangement. {form}")
            placed[name] = Placement(column, row, int(turn or 0) // 90)
    if len(placed) < count:
        raise WrongCallError(f"The arrangement leaves out {listed(sorted({*LETTERS[:count]} - {*placed}))}. {form}")
    return tidied([placed[name] for name in LETTERS[:count]])


def tidied(layout: Sequence[Placement]) -> Layout:
    """Moved up against column 0 and row 0, with each run of empty columns or rows narrowed to one."""
    narrowed = []
    for axis in (0, 1):
        used, places = sorted({place[axis] for place in layout}), dict[int, int]()
        for before, line in zip([None, *used], used, strict=False):
            places[line] = 0 if before is None else places[before] + min(line - before, 2)
        narrowed.append(places)
    return tuple(Placement(narrowed[0][column], narrowed[1][row], quarters % 4) for column, row, quarters in layout)


def layout_text(layout: Layout) -> str:
    names = {place[:2]: f"{LETTERS[board]}{90 * place.quarters or ''}" for board, place in enumerate(layout)}
    columns, rows = (range(1 + max((place[axis] for place in layout), default=-1)) for axis in (0, 1))
    return " / ".join(" ".join(names.get((column, row), ".") for column in columns) for row in rows)


def moved(layout: Layout, board: int, to: Placement) -> Layout:
    """A board that is in the way takes the place that this one leaves."""
    left = layout[board]
    swapped = [place._replace(column=left.column, row=left.row) if place[:2] == to[:2] else place for place in layout]
    return tidied([*swapped[:board], to, *swapped[board + 1 :]])


@dataclass(frozen=True)
class Town:
    boards: tuple[Board, ...]
    layout: Layout

    @classmethod
    def arranged(cls, boards: Sequence[Board], text: str | None = None) -> "Town":
        """Without a text, a compact block in which each board is turned to join the most exits."""
        if len(boards) > MOST_BOARDS:
            raise WrongCallError(f"A town has at most {MOST_BOARDS} boards. Leave some out.")
        if text is not None:
            return cls(tuple(boards), parse_layout(text, len(boards)))
        across = math.ceil(math.sqrt(len(boards)))
        town = cls(tuple(boards), tuple(Placement(at % across, at // across) for at in range(len(boards))))
        for board, place in [*enumerate(town.layout)] * 2:
            turns = [cls(town.boards, moved(town.layout, board, place._replace(quarters=turn))) for turn in range(4)]
            town = max([town, *turns], key=lambda town: len(town.seams))
        return town

    def _exit(self, board: int, facing: int) -> int | None:
        return self.boards[board].exits[(facing - self.layout[board].quarters) % 4]

    @cached_property
    def seams(self) -> list[tuple[Spot, Spot]]:
        """The pairs of exits that face each other."""
        boards, seams = {place[:2]: board for board, place in enumerate(self.layout)}, []
        for (column, row), board in boards.items():
            for side, beside in ((_RIGHT, (column + 1, row)), (_BOTTOM, (column, row + 1))):
                if (other := boards.get(beside)) is not None:
                    ours, theirs = self._exit(board, side), self._exit(other, side + 2)
                    seams += [] if ours is None or theirs is None else [(Spot(board, ours), Spot(other, theirs))]
        return seams

    @cached_property
    def graph(self) -> Graph[Spot]:
        inner = [(Spot(at, a), Spot(at, b)) for at, board in enumerate(self.boards) for a, b in sorted(board.links)]
        return Graph(inner + self.seams)

    @property
    def spots(self) -> list[Spot]:
        return [Spot(at, square) for at, board in enumerate(self.boards) for square in range(board.count)]

    @property
    def crowns(self) -> list[Spot]:
        return [Spot(at, board.crown) for at, board in enumerate(self.boards) if board.crown is not None]

    def spot(self, name: str) -> Spot:
        """On a lone board the letter may be left out."""
        found = re.fullmatch(r"([A-Z]?) ?([0-9]{1,4})", name.strip().upper())
        if not found or found[1] not in LETTERS[: len(self.boards)] or not (found[1] or len(self.boards) == 1):
            raise WrongCallError(
                f"{name!r} is no square. Give a board's letter ({listed(LETTERS[: len(self.boards)], 'or')}) "
                "and the square's number, as in A12."
            )
        spot = Spot(LETTERS.index(found[1]), int(found[2]))
        if spot.square >= (count := self.boards[spot.board].count):
            raise WrongCallError(f"There is no {spot}. That board's squares run from 0 to {count - 1}.")
        return spot


def _unreachable(town: Town) -> Iterator[str]:
    main = max(town.graph.networks(town.spots), key=len, default=frozenset())
    for at, board in enumerate(town.boards):
        away = [spot for square in range(board.count) if (spot := Spot(at, square)) not in main]
        if len(away) == board.count:
            yield f"Board {LETTERS[at]} cannot be reached. Lay it so that one of its exits faces another board's."
        elif away:
            yield f"{listed(away)} cannot be reached from the rest of the town."


def _shortages(town: Town) -> Iterator[str]:
    boards, asked = len(town.boards), sum((Counter(board.bring) for board in town.boards), Counter[str]())
    for kind in KINDS:
        greedy = [LETTERS[at] for at, board in enumerate(town.boards) if Counter(board.bring)[kind] > IN_ALL * boards]
        if greedy:
            yield (
                f"The crown of {listed(greedy)} asks for more than the {amount(IN_ALL * boards, kind)} that there are. "
                "Play with unlimited spares, or change it."
            )
        if asked[kind] > ON_A_BOARD * boards and not any(board.seems_to_hand_out(kind) for board in town.boards):
            yield (
                f"The town will run out of {kind}: the crowns ask for {asked[kind]}, {ON_A_BOARD * boards} are laid "
                "out, and no square was read as handing out more."
            )


def warnings(town: Town) -> list[str]:
    few = [f"A town needs {FEWEST_BOARDS} boards or more, and this has {counted(len(town.boards), 'board')}."]
    return [*few * (len(town.boards) < FEWEST_BOARDS), *_unreachable(town), *_shortages(town)]
