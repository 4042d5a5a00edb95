"""One board: its squares, which are joined, and what is written on them."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from scanner.graph import Graph
from scanner.squaretown.rules.effects import Effect
from scanner.squaretown.rules.tokens import KINDS, tokens_text
from scanner.wording import counted, listed

SIDES = ("top", "right", "bottom", "left")
MOST_SQUARES = 150  # a page of the usual squares has room for about 80
_FAIR_REQUEST, _FAIR_WRITING = range(3, 7), range(8, 17)  # tokens, around four; squares, around twelve


@dataclass(frozen=True)
class Board:
    """Squares are numbered from 0."""

    count: int
    links: frozenset[tuple[int, int]]
    """Each with its lower number first."""
    exits: tuple[int | None, ...] = (None,) * len(SIDES)
    """One for each of `SIDES`."""
    crown: int | None = None
    bring: Mapping[str, int] | None = None
    """None for a request that the players judge."""
    written: frozenset[int] = frozenset()
    effects: Mapping[int, Effect] = field(default_factory=dict)
    """What the players have agreed that squares do. Only these are ever acted on."""
    suggested: Mapping[int, Effect] = field(default_factory=dict)
    """What the writing seems to say."""

    @property
    def stranded(self) -> list[int]:
        """The squares outside the largest piece of track."""
        pieces = Graph(self.links).networks(range(self.count))
        return sorted(set(range(self.count)) - max(pieces, key=len, default=frozenset()))

    def seems_to_hand_out(self, kind: str) -> bool:
        return any(effect.hands_out(kind) for effect in {**self.suggested, **self.effects}.values())


def _about_track(board: Board) -> list[str]:
    stranded, notes = board.stranded, []
    for side, square in zip(SIDES, board.exits, strict=True):
        if square is None:
            notes.append(f"The {side} exit is missing. Draw squares out to the middle of that side.")
        elif square in stranded:
            notes.append(f"The {side} exit, square {square}, is cut off. Join it to the rest of the track.")
    if stranded and not set(stranded) & set(board.exits):
        notes.append(f"No pawn can reach {'squares' if stranded[1:] else 'square'} {listed(stranded)}. Join them up.")
    return notes


def _about_crown(board: Board) -> list[str]:
    if board.crown is None:
        return ["There is no crown. Draw one in a dead end, with a name and what to bring."]
    notes, ways = [], len(Graph(board.links).neighbours.get(board.crown, ())) + board.exits.count(board.crown)
    if ways > 1:
        notes.append(f"The crown, square {board.crown}, is not a dead end. Move it to a square with one way in.")
    if board.bring and (total := sum(board.bring.values())) not in _FAIR_REQUEST:
        notes.append(
            f"The crown asks for {tokens_text(board.bring)}, which is far too "
            f"{'easy' if total < _FAIR_REQUEST.start else 'hard'}. Four tokens in all is usual."
        )
    return notes


def advice(board: Board) -> list[str]:
    """What its author might want to put right. Nothing here stops a game."""
    notes = _about_track(board) + _about_crown(board)
    if len(board.written) not in _FAIR_WRITING:
        notes.append(f"It has writing on {counted(len(board.written), 'square')}. About twelve makes a lively game.")
    if not any(map(board.seems_to_hand_out, KINDS)):
        notes.append("No square was read as handing out or swapping tokens. Add some, such as 'gain 1 plant'.")
    return notes
