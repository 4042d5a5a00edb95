"""Game night: one live game that every phone sees."""

import json
import sqlite3
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from random import SystemRandom
from typing import Any

from starlette.routing import BaseRoute

from scanner.errors import TownscanError, WrongCallError
from scanner.store import keep_setting, setting, transaction
from scanner.townbyturn.result import Result
from scanner.townbyturn.rules import Card, Deck, TownMap, find_card
from scanner.townbyturn.rules.table import PLANNING_SECONDS, Table
from scanner.townbyturn.sheets import Version, add_sheet, stored_sheet
from scanner.web.editor import Editor, card_view
from scanner.web.history import game_view, history_routes, map_summary
from scanner.web.routing import Call, route
from scanner.web.uploads import Uploads, keep_maps, kept_page

_ANY_TIME = ("join", "leave")  # these mean the same whatever happened just before


@dataclass
class Live:
    table: Table
    version: int = 0
    """Counts the actions, so that one made on a stale screen, or twice, is seen to be."""
    started: int = 0
    """Counts the games, so that a slow upload cannot land in a later one."""
    game: int | None = None
    """Its place among past games, once it is finished."""

    @classmethod
    def load(cls, database: sqlite3.Connection) -> "Live":
        kept = setting(database, "table")
        return cls(**kept | {"table": Table.from_dict(kept["table"])}) if kept else cls(Table())

    def save(self, database: sqlite3.Connection) -> None:
        keep_setting(database, "table", vars(self) | {"table": self.table.to_dict(), "version": self.version + 1})

    @property
    def round_name(self) -> str | None:
        return f"{self.started}.{len(self.table.rounds)}" if self.table.playing else None


def _finish_round(database: sqlite3.Connection, live: Live) -> None:
    table = live.table
    card = table.round.sheet and stored_sheet(database, table.round.sheet).record["card_text"]
    if not card:
        raise WrongCallError("This map has no score yet. Photograph it or tap it in first.")
    table.finish_round(card)
    if table.finished:
        state = {"date": date.today().isoformat(), "open_planning": table.open_planning, "players": table.players}
        state["sheets"] = [played.sheet for played in table.rounds]
        live.game = database.execute("INSERT INTO games (state) VALUES (?)", (json.dumps(state),)).lastrowid


class Night:
    def __init__(self, store: Path, deck: Deck) -> None:
        self.store, self.deck, self.editor = store, deck, Editor(store, deck, kept_page)
        self._texts = [str(card) for card in deck]

    def _view(self, call: Call) -> dict[str, Any]:
        with call.database:
            call.database.execute("BEGIN")
            live = Live.load(call.database)
            view = live.table.to_dict()
            view |= {"version": live.version, "round": live.round_name, "now": time.time()}
            for played in view["rounds"]:
                played["card"] = played["card"] and card_view(Card.parse(played["card"]))
                played["map"] = played["sheet"] and map_summary(call.database, played["sheet"])
            return view | {
                "cards_left": len(live.table.left(self._texts)),
                "game": live.game and game_view(call.database, live.game),
            }

    def _actions(self, call: Call, live: Live) -> dict[str, Callable[[], object]]:
        table = live.table

        def start() -> None:
            table.start(self._texts, bool(call.get("open_planning", bool)), call.get("first", str))
            live.started, live.game = live.started + 1, None

        def end() -> None:
            table.rounds, live.game = [], None

        def timer() -> None:
            table.round.timer_ends = time.time() + PLANNING_SECONDS if call.need("on", bool) else None

        return {
            "join": lambda: table.join(call.need("name", str), call.get("after", str)),
            "leave": lambda: table.leave(call.need("name", str)),
            "start": start,
            "deal": lambda: table.deal(self._texts, SystemRandom()),
            "choose": lambda: table.choose(str(find_card(call.need("card", str), self.deck))),
            "set-aside": table.put_aside,
            "put-back": table.set_aside.clear,
            "timer": timer,
            "turn": table.take_turn,
            "turn-back": lambda: table.take_turn(-1),
            "record": lambda: table.record(stored_sheet(call.database, call.need("sheet", int)).id),
            "next": lambda: _finish_round(call.database, live),
            "end": end,
        }

    def _act(self, call: Call) -> dict[str, Any]:
        with transaction(call.database):
            live, name = Live.load(call.database), call.need("action", str)
            if name not in (actions := self._actions(call, live)):
                raise WrongCallError("There is no such action. Reload the page.")
            if name not in _ANY_TIME and call.need("version", int) != live.version:
                raise TownscanError("The game had just moved on, so that tap was not counted.")
            actions[name]()
            live.save(call.database)
        return self._view(call)

    def _dealt(self, call: Call) -> Card | None:
        """The card of the round that the request is for, if it is for one."""
        live = Live.load(call.database)
        if call.get("round", str) is None:
            return None
        if call.get("round", str) != live.round_name:
            raise TownscanError("The game has moved on to another map, so this one was not counted.")
        return find_card(live.table.round.card, self.deck) if live.table.round.card else None

    def _offer(self, call: Call, sheets: list[int]) -> dict[str, Any]:
        """One map goes straight into its round, unless a person has ruled on the one that is there."""
        maps = [map_summary(call.database, sheet) for sheet in sheets]
        drawn, recorded = [found["sheet"] for found in maps if found["text"] is not None], False
        if call.get("round", str) and len(drawn) == 1:
            with transaction(call.database):
                self._dealt(call)
                live = Live.load(call.database)
                there = live.table.round.sheet
                if recorded := there in (None, drawn[0]) or not stored_sheet(call.database, there or 0).step:
                    live.table.record(drawn[0])
                    live.save(call.database)
        return {"maps": maps, "recorded": recorded}

    def _upload(self, call: Call, data: bytes) -> dict[str, Any]:
        return self._offer(call, keep_maps(call.database, data, self._dealt(call), self.deck))

    def _blank(self, call: Call) -> dict[str, Any]:
        card = self._dealt(call)
        blank = Result("sure" if card else "unsure", card=card, town=TownMap(), deck=self.deck)
        return self._offer(call, [add_sheet(call.database, None, Version.of(blank))])

    def routes(self, uploads: Uploads) -> list[BaseRoute]:
        return [
            uploads.route("photos", self._upload),
            route(self.store, "POST", "blank", self._blank),
            route(self.store, "GET", "table", self._view),
            route(self.store, "POST", "table/{action}", self._act),
            *history_routes(self.editor),
            *self.editor.routes(),
        ]
