"""The players' rulings on a board. They are the final judges."""

import math
import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from scanner.errors import WrongCallError
from scanner.squaretown.doubts import Doubt
from scanner.squaretown.rules.board import MOST_SQUARES, SIDES
from scanner.squaretown.rules.effects import Effect
from scanner.squaretown.rules.tokens import parse_request
from scanner.squaretown.scan import Scan, centre

_FORMS = (
    "Rulings look like 3-4=joined, 3-4=none, 12=none, 12=written, '12=miss a turn', add=3+5, add=812,140, "
    "crown=17, top=0 or 'bring=4 tools'."
)
_BESIDE = 1.22  # widths between the middles of squares that share a side; across a corner it is 1.41


def _square(scan: Scan, name: str) -> int:
    if not re.fullmatch(r"[0-9]{1,4}", name) or int(name) >= len(scan.outlines):
        raise WrongCallError(f"There is no square {name!r}. The overlay numbers them 0 to {len(scan.outlines) - 1}.")
    return int(name)


def _changed(scan: Scan, settles: str = "", squares: tuple[int, ...] | None = None, **parts: Any) -> Scan:
    doubts = tuple(d for d in scan.doubts if d.kind not in settles.split() or squares not in (None, d.squares))
    return replace(scan, board=replace(scan.need_board(), **parts), doubts=doubts)


def _added(scan: Scan, where: str) -> Scan:
    """Midway between two squares, or at a pixel; shaped like the nearest, and joined to all that are beside it."""
    board, centres = scan.need_board(), [centre(outline) for outline in scan.outlines]
    if between := re.fullmatch(r"(\w+) ?\+ ?(\w+)", where):
        beside = {_square(scan, name) for name in between.groups()}
        x, y = centre(tuple(centres[square] for square in beside))
    elif pixel := re.fullmatch(r"([0-9]{1,6})(?:\.[0-9]*)? ?, ?([0-9]{1,6})(?:\.[0-9]*)?", where):
        beside, x, y = set(), int(pixel[1]), int(pixel[2])
    else:
        raise WrongCallError("Add a square between two others, as in add=3+5, or at a pixel, as in add=812,140.")
    away = [math.dist((x, y), other) for other in centres]
    nearest = away.index(min(away))
    like = scan.outlines[nearest]
    width = sum(map(math.dist, like, like[1:] + like[:1])) / 4
    if min(away) < 0.4 * width:
        raise WrongCallError(f"Square {nearest} is there already. Choose a place beside it.")
    if board.count >= MOST_SQUARES or (scan.size and (x > scan.size[0] or y > scan.size[1])):
        raise WrongCallError(f"A board has at most {MOST_SQUARES} squares, all inside its photo. Check the place.")
    outline = tuple((round(u + x - centres[nearest][0], 1), round(v + y - centres[nearest][1], 1)) for u, v in like)
    beside |= {square for square, distance in enumerate(away) if distance < _BESIDE * width}
    scan = _changed(scan, count=board.count + 1, links=board.links | {(square, board.count) for square in beside})
    return _no_gap(replace(scan, outlines=(*scan.outlines, outline)), lambda at: math.dist(at, (x, y)) < width / 2)


def _no_gap(scan: Scan, settled: Callable[[tuple[int, int]], bool]) -> Scan:
    kept = (d for d in scan.doubts if not (d.pixel and settled(d.pixel)))
    return replace(scan, doubts=tuple(kept))


def _without(scan: Scan, gone: int) -> Scan:
    """The last square takes its number, so that the others keep theirs."""
    board, last = scan.need_board(), len(scan.outlines) - 1
    if not last:
        raise WrongCallError("A board needs a square. Leave this one, or take the photo again.")
    numbers: dict[int | None, int] = {at: gone if at == last else at for at in range(board.count) if at != gone}
    doubts = [d for d in scan.doubts if gone not in d.squares]
    outlines = dict(enumerate(scan.outlines)) | {gone: scan.outlines[last]}
    return _changed(
        replace(
            scan,
            outlines=tuple(outlines[at] for at in range(last)),
            doubts=tuple(d._replace(squares=tuple(sorted(numbers[at] for at in d.squares))) for d in doubts),
        ),
        count=last,
        links=frozenset(tuple(sorted(numbers[at] for at in link)) for link in board.links if gone not in link),
        exits=tuple(map(numbers.get, board.exits)),
        crown=numbers.get(board.crown),
        written=frozenset(numbers[at] for at in board.written - {gone}),
        effects={numbers[at]: effect for at, effect in board.effects.items() if at != gone},
        suggested={numbers[at]: effect for at, effect in board.suggested.items() if at != gone},
    )


def _about_square(scan: Scan, square: int, value: str) -> Scan:
    board = scan.need_board()
    if value in ("square", "yes"):
        return _changed(scan, "square shape", (square,))
    effects = {at: effect for at, effect in board.effects.items() if at != square}
    if value == "blank":
        suggested = {at: effect for at, effect in board.suggested.items() if at != square}
        return _changed(scan, written=board.written - {square}, effects=effects, suggested=suggested)
    effects |= {} if value == "written" else {square: Effect.parse(value)}
    return _changed(scan, written=board.written | {square}, effects=effects)


def _about_board(scan: Scan, subject: str, value: str) -> Scan:
    board = scan.need_board()
    if subject in ("crown", *SIDES):
        square = None if value == "none" else _square(scan, value)
        if subject != "crown":
            exits = (square if side == subject else at for side, at in zip(SIDES, board.exits, strict=True))
            return _changed(scan, exits=tuple(exits))
        if square == board.crown:
            return _changed(scan, "crown")
        # The request that was read belongs to the square that was taken for the crown.
        scan = _changed(scan, "crown bring", crown=square, bring=None, written=(board.written | {square}) - {None})
        return scan if square is None else replace(scan, doubts=(*scan.doubts, Doubt("bring", 1)))
    if subject == "bring":
        return _changed(scan, "bring", bring=None if value == "other" else parse_request(value))
    if subject == "add":
        return _added(scan, value)
    if subject == "gap":
        return _no_gap(scan, lambda at: value.replace(" ", "") == f"{at[0]},{at[1]}")
    if subject in ("exits", "edge", "track") and value == "ok":
        return _changed(scan, subject)
    raise WrongCallError(f"{f'{subject}={value}'!r} is not a ruling. {_FORMS}")


def corrected(scan: Scan, fixes: Iterable[str]) -> Scan:
    """Every ruling of one call names squares by the numbers that they had before it."""
    as_read, gone, done = scan.as_read or {"status": scan.status, **scan.board_fields()}, set(), []
    for fix in fixes:
        subject, _, value = (" ".join(part.lower().split()) for part in fix.partition("="))
        if not (subject and value):
            raise WrongCallError(f"{fix!r} is not a ruling. {_FORMS}")
        if pair := re.fullmatch(r"([0-9]+) ?[-\u2010-\u2015 ] ?([0-9]+)", subject):
            link, links = tuple(sorted(_square(scan, name) for name in pair.groups())), scan.need_board().links
            if value not in ("joined", "yes", "none", "no") or link[0] == link[1]:
                raise WrongCallError(f"{fix!r}: two different squares are joined or none, as in 3-4=joined.")
            scan = _changed(scan, "link", link, links=links | {link} if value in ("joined", "yes") else links - {link})
        elif subject.isdigit() and value in ("none", "no"):
            gone.add(_square(scan, subject))
        elif subject.isdigit():
            scan = _about_square(scan, _square(scan, subject), value)
        else:
            scan = _about_board(scan, subject, value)
        done.append(f"{subject}={value}")
    for square in sorted(gone, reverse=True):
        scan = _without(scan, square)
    return replace(scan, fixes=(*scan.fixes, *done), as_read=as_read)
