"""Read every board in a photo or file."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from scanner.arrays import Floats, Points
from scanner.errors import UnreadableFileError
from scanner.graph import Graph
from scanner.ink.finder import find_page_grids
from scanner.ink.flatten import sampled_for
from scanner.ink.track import Track, find_track
from scanner.intake.page import Page
from scanner.intake.sources import Source, open_pages, source_name
from scanner.squaretown.doubts import Doubt
from scanner.squaretown.exits import find_exits, page_frame
from scanner.squaretown.ground import stands_out
from scanner.squaretown.lines import SCALE, Block, find_block
from scanner.squaretown.phrases import Request, read_request, suggest_effect
from scanner.squaretown.rules.board import MOST_SQUARES, Board
from scanner.squaretown.scan import Outline, Scan

_NO_TRACK = "no track of squares was found. Take the photo from above, with the whole board in view and in focus."
_A_MAP = "this looks like a Town by Turn map, not a Squaretown board. Use `townscan score`, or Score on the page."
_TOO_MANY = f"the track has more than {MOST_SQUARES} squares. Photograph one board at a time."
# Chances, set on held-out boards: as low as leaves about three boards in four with no question.
_WORTH_ASKING = {"square": 0.15, "shape": 0.2, "gap": 0.12, "link": 0.33, "crown": 0.15, "exits": 0.07, "bring": 0.025}
_OVERSIZE, _NEAREST = 1.36, 6  # a square's width over its neighbours'; how many count as those, besides the joined
_HALVED = 0.6  # of the usual width, between two squares' middles
_WALLED_IN = 0.3  # the least doubt about a place with track all round it, where the outline says nothing
_MOST_READ, _MOST_CROWNS = 40, 4  # written squares; those of them that are searched for a request
_LEAST_PLAIN = 0.92  # see `Track.plainness`
_MAP_SIZE = 4  # cells a side, in the other game


def _plain(points: Points) -> Outline:
    return tuple((x, y) for x, y in points.astype(float).round(1).tolist())


def _crown(track: Track, blocks: dict[int, Block]) -> tuple[int | None, float, Request]:
    """The drawn crown, the word Bring and the dead end are weighed together. Returns its square and its chance."""
    odds = (track.crown + 1e-3) / (1 - track.crown + 1e-3) * np.where((track.joints > 0.5).sum(1) == 1, 1, 0.1)
    requests, unread_best = {}, odds.max()
    for square in np.argsort(-odds)[:_MOST_CROWNS].tolist():
        # A request that is found must not keep a rival from being read, as the rival's may be the true one.
        if square in blocks and odds[square] > 0.01 * min(unread_best, odds.max()):
            requests[square] = read_request(blocks[square])
            odds[square] *= 0.3 if requests[square].bring is None else 100 ** min(1, 0.2 + requests[square].chance)
    best, chances = int(odds.argmax()), odds / (odds.sum() + 0.1)
    if chances[best] < 0.4:
        return None, 0, Request(None, 1)
    return best, float(chances[best]), requests.get(best, Request(None, 0))


def _can_be_spared(track: Track, square: int) -> float:
    """The chance that the track is in one piece without it: all but one of the parts that it joins must be false."""
    joined = track.joints > 0.5
    rest = Graph((one, other) for one, other in np.argwhere(joined).tolist()).without({square})
    parts = rest.networks(np.flatnonzero(joined[square]).tolist())
    return math.prod(sorted(1 - track.chances[list(part)].max() for part in parts)[1:])


def _track_doubts(
    track: Track, others: Track, size: tuple[int, int], plain: Floats, crown: int | None
) -> Iterator[Doubt]:
    """`plain` is true of the squares that something other than their outline shows to be squares."""
    joined, widths = track.joints > 0.5, track.widths
    for square, chance in enumerate(track.chances.tolist()):
        # A gap with track all round looks just like a blank square, but would complete blocks of four.
        walled_in = joined[square].sum() > 3 and (joined[joined[square]].sum(0) == 2).sum() > 1
        away = np.hypot(*(track.centres - track.centres[square]).T)
        nearest = np.argsort(away)[1 : 1 + _NEAREST]
        usual = max(np.median(widths[some]) for some in (nearest, joined[square]) if some.any())
        # A crease or a stray line can halve a square. The smaller part is asked about.
        halved = (joined[square] & (away < _HALVED * usual) & (widths >= widths[square])).any()
        false = min(max(1 - chance, _WALLED_IN * (walled_in and not plain[square])), _can_be_spared(track, square))
        yield Doubt("square", max(false, 0.5 * halved), (square,))
        yield Doubt("shape", max(track.seam[square], 0.5 * (widths[square] > _OVERSIZE * usual)), (square,))
    for (x, y), chance in zip(others.centres.round().astype(int).clip(0), others.chances.tolist(), strict=True):
        away = np.hypot(*(track.centres - (x, y)).T) / widths
        if beside := int((away < 1.3).sum()):
            yield Doubt("gap", max(chance, _WALLED_IN * (beside > 3)), (int(away.argmin()),), (int(x), int(y)))
    for one, other in np.argwhere(np.triu(track.joints) > 0).tolist():
        # A crown should be a dead end, so one of its links may be to a drawing beside it.
        suspect = crown in (one, other) and joined[one, other] and joined[crown].sum() > 1
        unclear = min(track.joints[one, other], 1 - track.joints[one, other])
        yield Doubt("link", float(max(unclear, 0.4 * suspect)), (one, other))
    if (np.minimum(track.centres, size - track.centres).min(1) < 0.25 * widths).any():
        yield Doubt("edge", 0.5)


def _down(blocks: list[Block]) -> Floats:
    """The photo's own, unless the writing plainly says otherwise."""
    down = sum((block.down * block.legibility for block in blocks), np.array([0, 8.0]))
    return down / max(np.hypot(*down), 1e-9)


def _read_board(blank: Scan, page: Page, found: Track) -> Scan:
    squares = np.flatnonzero(found.chances > 0.5)
    # Numbered in rows from the top of the photo, so that a number is quickly found.
    rows = np.round((found.centres[squares, 1] - found.centres[squares, 1].min()) / np.median(found.widths))
    track = found.only(squares[np.lexsort((found.centres[squares, 0], rows))]).with_flush_joints()
    photo = sampled_for(page, SCALE / float(np.median(track.widths)))
    zoom = np.divide(photo.shape[::-1], page.size)
    legible = [at for at in np.argsort(-track.written - track.crown)[:_MOST_READ].tolist() if track.written[at] > 0.5]
    blocks = {square: find_block(photo, (track.outlines[square] + 0.5) * zoom - 0.5) for square in legible}
    crown, crown_chance, request = _crown(track, blocks)
    exits = find_exits(track, _down(list(blocks.values())))
    board = Board(
        len(squares),
        frozenset((one, other) for one, other in np.argwhere(np.triu(track.joints) > 0.5).tolist()),
        exits.squares,
        crown,
        request.bring,
        frozenset(at for at, chance in enumerate(track.written) if chance > 0.5 or at == crown),
        suggested={at: effect for at, block in blocks.items() if at != crown and (effect := suggest_effect(block))},
    )
    plain = (track.written > 0.5) | stands_out(track, photo, page.size)
    doubts = [
        *_track_doubts(track, found.only(np.flatnonzero(found.chances <= 0.5)), page.size, plain, crown),
        Doubt("crown", 1 - crown_chance),
        # Where the track runs on from the edge, either of two squares may be meant as the exit.
        Doubt("exits", 1 - exits.chance * all(sum(at in link for link in board.links) == 1 for at in exits.squares)),
        Doubt("bring", 1 - request.chance),
    ]
    return replace(
        blank,
        board=board,
        outlines=tuple(map(_plain, track.outlines)),
        frame=_plain(page_frame(track, exits.axes)),
        doubts=tuple(
            d._replace(chance=round(float(d.chance), 3)) for d in doubts if d.chance > _WORTH_ASKING.get(d.kind, 0)
        ),
    )


def scan_page(page: Page, name: str | None, number: int) -> Scan:
    blank = Scan(name, number, size=page.size, photo=page)
    try:
        track = find_track(page)
        count = 0 if track is None else int((track.chances > 0.5).sum())
        if count <= _MAP_SIZE**2 + 2 and any(not grid.cut_at for grid in find_page_grids(page, _MAP_SIZE)):
            return replace(blank, message=_A_MAP)
        if track is None or track.plainness() < _LEAST_PLAIN:
            return replace(blank, message=_NO_TRACK)
        if count > MOST_SQUARES:
            return replace(blank, message=_TOO_MANY)
        return _read_board(blank, page, track)
    except UnreadableFileError as error:
        return Scan(name, number, message=str(error))


def scan_source(source: Source) -> Iterator[Scan]:
    """One for each page. A file that cannot be read gives one whose status is `error`."""
    try:
        for number, page in enumerate(open_pages(source), 1):
            yield scan_page(page, source_name(source), number)
    except UnreadableFileError as error:
        yield Scan(source_name(source), message=str(error))
