"""Squaretown on the phone page: one tabletop that every phone sees."""

import hashlib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from random import SystemRandom
from typing import Any

from PIL.Image import Image
from starlette.routing import BaseRoute

from scanner.errors import TownscanError, UnreadableFileError, WrongCallError
from scanner.intake.sources import open_page
from scanner.squaretown import tabletop
from scanner.squaretown.present.pictures import closeup, draw_town, flat_board
from scanner.squaretown.rules import obeying
from scanner.squaretown.rules.moves import legal_ends, why_not
from scanner.squaretown.rules.referee import FACES, new_game
from scanner.squaretown.rules.town import MOST_BOARDS, Placement, Spot, Town, moved
from scanner.squaretown.scan import Scan, centre
from scanner.squaretown.scanning import scan_page
from scanner.squaretown.tabletop import Tabletop
from scanner.store import transaction
from scanner.web.routing import Call, route
from scanner.web.squaretown_views import ends_view, tabletop_view
from scanner.web.uploads import Uploads, kept_copy, uploaded_pages
from scanner.wording import sentence

_FLAT_SCALE = 110  # pixels a square


def _view(call: Call, top: Tabletop | None = None) -> dict[str, Any]:
    return tabletop_view(top or Tabletop.load(call.database)) | {"can_undo": tabletop.can_undo(call.database)}


def _upload(call: Call, data: bytes) -> dict[str, Any]:
    found, message = [], None
    for number, page in enumerate(uploaded_pages(data), 1):
        scan = scan_page(page := page.copy(), None, number)
        found += [(replace(scan, photo=None), kept_copy(page))] if scan.board else []
        message = message or scan.message
    if not found:
        raise UnreadableFileError(message)
    with transaction(call.database):
        top = Tabletop.load(call.database)
        if not top.step:
            top.save(call.database)  # the empty table, to undo to
        for scan, photo in found:
            top.add(scan, content := hashlib.sha256(photo).hexdigest())
            call.database.execute("INSERT OR IGNORE INTO board_photos VALUES (?, ?)", (content, photo))
        top.save(call.database)
    return _view(call, top)


def _texts(call: Call, name: str) -> list[str]:
    return [str(text) for text in call.get(name, list) or ()]


def _spot(call: Call, top: Tabletop, name: str = "spot") -> Spot | None:
    return top.town.spot(text) if (text := call.get(name, str)) else None


def _table_actions(call: Call, top: Tabletop) -> dict[str, Callable[[], object]]:
    def arrange() -> None:
        top.layout = Town.arranged(top.town.boards, call.get("layout", str)).layout

    def place() -> None:
        top.scan(board := call.need("board", int))
        to = (max(-1, min(call.need(name, int), 2 * MOST_BOARDS)) for name in Placement._fields)
        top.layout = moved(top.layout, board, Placement(*to))

    def start() -> None:
        if top.game and not top.game.over:
            raise WrongCallError("A game is under way. Finish it first.")
        full, unlimited = (bool(call.get(name, bool)) for name in ("full", "unlimited"))
        top.game = new_game(
            top.town, _texts(call, "names"), call.need("target", int), _spot(call, top), full, unlimited
        )
        if full and call.get("scatter", bool):
            top.referee.scatter(SystemRandom())

    def leave() -> None:
        top.game = None

    return {
        "rule": lambda: top.correct(call.need("board", int), _texts(call, "fixes")),
        "remove": lambda: top.remove(call.need("board", int)),
        "arrange": arrange,
        "place": place,
        "start": start,
        "leave": leave,
    }


def _game_actions(call: Call, top: Tabletop) -> dict[str, Callable[[], object]]:
    def spot() -> Spot:
        return top.town.spot(call.need("spot", str))

    def pawn() -> int:
        return call.need("pawn", int)

    def obey() -> None:
        choice = obeying.Choice(_texts(call, "kinds"), _texts(call, "wanted"), _spot(call, top), call.get("other", int))
        obeying.obey(top.referee, pawn(), choice)

    def give() -> None:
        obeying.give(top.referee, _spot(call, top) or pawn(), call.need("kind", str), call.need("more", bool))

    def roll() -> None:
        face = call.get("face", int)
        top.referee.roll(SystemRandom().choice(FACES) if face is None else face)

    return {
        "roll": roll,
        "land": lambda: top.referee.land(spot()),
        "pick-up": lambda: top.referee.pick_up(pawn()),
        "rob": lambda: top.referee.rob(pawn(), call.need("kind", str)),
        "push": lambda: top.referee.push(pawn()),
        "obey": obey,
        "waive": lambda: obeying.waive(top.referee, pawn()),
        "end-turn": lambda: top.referee.end_turn(),
        "finish": lambda: top.referee.finish(),
        "put": lambda: obeying.put_pawn(top.referee, pawn(), spot()),
        "give": give,
        "award": lambda: obeying.award(top.referee, pawn(), call.need("more", bool)),
        "close": lambda: top.referee.game.closed.symmetric_difference_update({spot()}),
    }


def _act(call: Call) -> dict[str, Any]:
    with transaction(call.database):
        top, name = Tabletop.load(call.database), call.need("action", str)
        if call.need("step", int) != top.step:
            raise TownscanError("The table had just changed, so that tap was not counted.")
        if name in ("undo", "clear"):
            (tabletop.undo if name == "undo" else tabletop.clear)(call.database)
            return _view(call)
        if name not in (actions := _table_actions(call, top) | _game_actions(call, top)):
            raise WrongCallError("There is no such action. Reload the page.")
        actions[name]()
        top.save(call.database)
        return _view(call, top)


def _moves(call: Call) -> dict[str, Any]:
    top = Tabletop.load(call.database)
    town, steps, closed = top.town, call.need("steps", int), top.game.closed if top.game else ()
    start, claim = town.spot(call.need("start", str)), _spot(call, top, "to")
    ends = legal_ends(town, start, steps, closed)
    reason = sentence(why_not(town, start, steps, claim, closed)) if claim and claim not in ends else None
    return {"ends": ends_view(ends, steps), "reason": reason}


def _with_photo(call: Call, top: Tabletop, content: str) -> Scan:
    row = call.database.execute("SELECT photo FROM board_photos WHERE hash = ?", (content,)).fetchone()
    scan = top.scan(top.photos.index(content) if row and content in top.photos else -1)
    return replace(scan, photo=open_page(row[0], 1))


def _asked(call: Call) -> Scan:
    return _with_photo(call, Tabletop.load(call.database), call.need("photo", str))


def _evidence(call: Call) -> Image:
    """Of a square, or of the place that a question is about."""
    scan, about = _asked(call), call.need("about", str)
    places = {str(square): centre(outline) for square, outline in enumerate(scan.outlines)}
    places |= {f"{doubt.pixel[0]},{doubt.pixel[1]}": doubt.pixel for doubt in scan.doubts if doubt.pixel}
    if not places.keys() >= set(names := about.split("-")):
        raise WrongCallError("There is no such square. Reload the page.")
    wide = len(names) > 1 or "wide" in call.values
    return closeup(scan, centre(tuple(places[name] for name in names)), 1.5 if wide else 0.75)


def _town_picture(call: Call) -> Image:
    top = Tabletop.load(call.database)
    top.scan(0)
    return draw_town([_with_photo(call, top, content) for content in top.photos], top.town)


def squaretown_routes(store: Path, uploads: Uploads) -> list[BaseRoute]:
    return [
        uploads.route("squaretown/photos", _upload),
        route(store, "GET", "squaretown", _view),
        route(store, "POST", "squaretown/moves", _moves),
        route(store, "GET", "squaretown/town.jpg", _town_picture),
        route(store, "GET", "squaretown/{photo}/flat", lambda call: flat_board(_asked(call), _FLAT_SCALE)),
        route(store, "GET", "squaretown/{photo}/evidence/{about}", _evidence),
        route(store, "POST", "squaretown/{action}", _act),
    ]
