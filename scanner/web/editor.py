"""The map editor's side of the server, shared by game night and review."""

import sqlite3
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from starlette.routing import BaseRoute

from scanner import api
from scanner.arrays import Points
from scanner.errors import WrongCallError
from scanner.ink.flatten import flatten, shrunk
from scanner.intake.page import Page
from scanner.store import transaction
from scanner.townbyturn.freezing import thaw
from scanner.townbyturn.photos import score_at
from scanner.townbyturn.present.checks import boxes
from scanner.townbyturn.present.evidence import closeup, panels
from scanner.townbyturn.present.ruling import ruling
from scanner.townbyturn.present.sentences import describe_card
from scanner.townbyturn.result import Result
from scanner.townbyturn.rules import Card, Cell, Deck
from scanner.townbyturn.sheets import Stored, revise, stored_sheet, undo
from scanner.web.routing import Call, route

_FLAT_SCALE, _PHOTO_SIDE = 192, 1200  # pixels a cell; pixels
_MOST_STEPS = 1000  # rulings on one map


def card_view(card: Card) -> dict[str, Any]:
    return {
        "text": str(card),
        "name": card.name,
        "landmarks": [{"word": word, "cell": str(cell)} for word, cell in card.landmarks],
        "visit": str(card.visit),
        "closed": str(card.closed),
        "limit": card.limit,
        "spoken": " ".join(describe_card(card)),
    }


def corners_in(call: Call, page: Page) -> Points:
    """Pixels for four corners given as shares of the photo's width and height."""
    try:
        shares = np.array(call.need("corners", list), float).reshape(4, 2)
    except (ValueError, TypeError, OverflowError) as error:
        raise WrongCallError("The request needs four corners. Reload the page.") from error
    return np.nan_to_num(shares).clip(-0.1, 1.1) * page.size


@dataclass(frozen=True)
class Editor:
    store: Path
    deck: Deck
    open_page: Callable[[sqlite3.Connection, str, int], Page]
    """From a content's hash and a page's number."""
    changed: Callable[[], None] = lambda: None

    def result(self, database: sqlite3.Connection, stored: Stored) -> Result:
        return thaw(stored.state, self.deck, lambda number: self.open_page(database, stored.hash or "", number))

    def view(self, database: sqlite3.Connection, sheet: int) -> dict[str, Any]:
        stored = stored_sheet(database, sheet)
        result = self.result(database, stored)
        return result.to_dict() | {
            "id": sheet,
            "step": stored.step,
            "has_photo": stored.hash is not None and result.status != "error",
            "size": result.reading and result.reading.photo.size,
            "played": result.card and card_view(result.card),
            "boxes": [box._asdict() for box in boxes(result)],
            "spoken": result.describe() if result.town else result.message,
        }

    def _asked(self, call: Call) -> Result:
        return self.result(call.database, stored_sheet(call.database, call.need("sheet", int)))

    def _page(self, database: sqlite3.Connection, stored: Stored, result: Result) -> Page:
        return result.reading.photo if result.reading else self.open_page(database, stored.hash or "", result.page or 1)

    def _revised(self, call: Call, change: Callable[[Stored, Result], Result]) -> dict[str, Any]:
        sheet = call.need("sheet", int)
        if stored_sheet(call.database, sheet).step >= _MOST_STEPS:
            raise WrongCallError(f"This map has had {_MOST_STEPS} rulings. Undo some, or take a new photo.")
        revise(call.database, sheet, lambda stored: change(stored, self.result(call.database, stored)))
        self.changed()
        return self.view(call.database, sheet)

    def _rule(self, call: Call) -> dict[str, Any]:
        """A ruling names cells as its maker saw them, so it is refused if the map has been turned since."""
        fixes = [str(fix) for fix in call.need("fixes", list)]
        with transaction(call.database):
            stored = stored_sheet(call.database, call.need("sheet", int))
            if not fixes or stored.record["rulings"][-len(fixes) :] == fixes:  # a double tap
                return self.view(call.database, stored.id)

            def change(stored: Stored, result: Result) -> Result:
                if call.get("corners", list) not in (None, result.corners):
                    raise WrongCallError("Somebody has just turned this map. Look again, then rule.")
                return result.fix(*fixes)

            return self._revised(call, change)

    def _place_corners(self, call: Call) -> dict[str, Any]:
        def change(stored: Stored, result: Result) -> Result:
            page = self._page(call.database, stored, result)
            return score_at(result, page, corners_in(call, page), result.reading.given if result.reading else None)

        return self._revised(call, change)

    def _undo(self, call: Call) -> dict[str, Any]:
        undo(call.database, sheet := call.need("sheet", int), call.need("step", int))
        self.changed()
        return self.view(call.database, sheet)

    def _flat(self, call: Call) -> Image.Image:
        reading = self._asked(call).need_reading()
        return Image.fromarray(flatten(reading.photo, reading.grid, _FLAT_SCALE, 0, "RGB").pixels)

    def _photo(self, call: Call) -> Image.Image:
        stored = stored_sheet(call.database, call.need("sheet", int))
        page = self._page(call.database, stored, self.result(call.database, stored))
        return Image.fromarray(shrunk(page.pixels(_PHOTO_SIDE * 3 // 4, "RGB"), _PHOTO_SIDE))

    def _evidence(self, call: Call) -> Image.Image:
        result, about = self._asked(call), call.need("about", str)
        return (
            panels(api.check(result, about)) if "-" in about else closeup(result.need_reading(), {Cell.parse(about)})[0]
        )

    def routes(self) -> list[BaseRoute]:
        answers: dict[tuple[str, str], Callable[[Call], object]] = {
            ("GET", ""): lambda call: self.view(call.database, call.need("sheet", int)),
            ("GET", "/flat"): self._flat,
            ("GET", "/photo"): self._photo,
            ("GET", "/evidence/{about}"): self._evidence,
            ("GET", "/ruling/{about}"): lambda call: ruling(api.check(self._asked(call), call.need("about", str))),
            ("POST", "/rule"): self._rule,
            ("POST", "/undo"): self._undo,
            ("POST", "/corners"): self._place_corners,
            ("POST", "/by-hand"): lambda call: self._revised(call, lambda stored, result: result.by_hand()),
            ("POST", "/dismiss"): lambda call: self._revised(call, lambda stored, result: result.dismissed()),
        }
        return [
            route(self.store, "GET", "cards", lambda call: [card_view(card) for card in self.deck]),
            *(
                route(self.store, method, f"sheets/{{sheet:int}}{path}", answer)
                for (method, path), answer in answers.items()
            ),
        ]
