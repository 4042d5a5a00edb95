"""Past games and loose maps: list, share, export and delete them."""

import csv
import io
import json
import sqlite3
from typing import Any

from starlette.responses import Response
from starlette.routing import BaseRoute

from scanner.archive.spreadsheets import as_text
from scanner.errors import WrongCallError
from scanner.pictures import encoded
from scanner.store import keep_setting, setting, transaction
from scanner.townbyturn.present.poster import draw_poster
from scanner.townbyturn.rules import Card
from scanner.townbyturn.rules.games import Game
from scanner.townbyturn.sheets import stored_sheet
from scanner.web.editor import Editor
from scanner.web.routing import Call, download, route

_MOST_LOOSE = 200  # maps listed, latest first


def map_summary(database: sqlite3.Connection, sheet: int) -> dict[str, Any]:
    stored = stored_sheet(database, sheet)
    text = stored.record["card_text"]
    return {key: stored.record[key] for key in ("score", "status", "card_text", "text", "message")} | {
        "sheet": sheet,
        "step": stored.step,
        "card": text and Card.parse(text).name,
    }


def game_view(database: sqlite3.Connection, number: int) -> dict[str, Any]:
    """The total comes from the maps as they stand, so a late correction counts."""
    if not (
        0 < number < 2**63 and (row := database.execute("SELECT state FROM games WHERE id = ?", (number,)).fetchone())
    ):
        raise WrongCallError("This game is no longer there. Reload the page.")
    state = json.loads(row[0])
    maps = [map_summary(database, sheet) for sheet in state["sheets"]]
    view = state | {"id": number, "maps": maps, "total": None, "label": "a map has no score"}
    if all(played["score"] is not None for played in maps):
        scores = [(Card.parse(played["card_text"]), played["score"]) for played in maps]
        view |= Game(scores, state["open_planning"], all(played["status"] == "sure" for played in maps)).to_dict()
    return view


def _games(database: sqlite3.Connection) -> list[dict[str, Any]]:
    return [
        game_view(database, number)
        for (number,) in database.execute("SELECT id FROM games ORDER BY id DESC").fetchall()
    ]


def _in_games(database: sqlite3.Connection) -> set[int]:
    live = setting(database, "table")
    past = database.execute("SELECT value FROM games, json_each(state, '$.sheets')")
    return {sheet for (sheet,) in past} | {played["sheet"] for played in (live["table"]["rounds"] if live else ())}


def _listing(call: Call) -> dict[str, Any]:
    taken = _in_games(call.database)
    loose = [
        sheet for (sheet,) in call.database.execute("SELECT id FROM sheets ORDER BY id DESC") if sheet not in taken
    ]
    return {
        "games": _games(call.database),
        "maps": [map_summary(call.database, sheet) for sheet in loose[:_MOST_LOOSE]],
    }


def _delete_sheets(database: sqlite3.Connection, sheets: set[int]) -> None:
    """With their photos, unless a game still needs them."""
    database.executemany("DELETE FROM sheets WHERE id = ?", [(sheet,) for sheet in sheets - _in_games(database)])
    database.execute("DELETE FROM contents WHERE hash NOT IN (SELECT hash FROM sheets WHERE hash IS NOT NULL)")


def _delete_game(call: Call) -> dict[str, Any]:
    with transaction(call.database):
        game = game_view(call.database, call.need("game", int))
        call.database.execute("DELETE FROM games WHERE id = ?", (game["id"],))
        if (live := setting(call.database, "table")) and live["game"] == game["id"]:
            live["table"]["rounds"], live["game"] = [], None
            keep_setting(call.database, "table", live | {"version": live["version"] + 1})
        _delete_sheets(call.database, set(game["sheets"]))
    return _listing(call)


def _delete_map(call: Call) -> dict[str, Any]:
    with transaction(call.database):
        _delete_sheets(call.database, {stored_sheet(call.database, call.need("sheet", int)).id})
    return _listing(call)


def _export(call: Call) -> Response:
    writer = csv.writer(file := io.StringIO())
    writer.writerow(
        ["game", "date", "planning", "players", "total", "label", "map", "card", "score", "status", "drawn"]
    )
    for game in reversed(_games(call.database)):
        start = [game["id"], game["date"], "open" if game["open_planning"] else "quiet", ", ".join(game["players"])]
        for number, played in enumerate(game["maps"], 1):
            cells = [
                *start,
                game["total"],
                game["label"],
                number,
                *(played[key] for key in ("card", "score", "status", "text")),
            ]
            writer.writerow(map(as_text, cells))
    return download(file.getvalue().encode("utf-8-sig"), "townscan-games.csv", "text/csv")


def history_routes(editor: Editor) -> list[BaseRoute]:
    def poster(call: Call) -> Response:
        game = game_view(call.database, call.need("game", int))
        results = [editor.result(call.database, stored_sheet(call.database, sheet)) for sheet in game["sheets"]]
        return Response(
            encoded(draw_poster(results, game["open_planning"], game["date"]), "JPEG"), media_type="image/jpeg"
        )

    return [
        route(editor.store, "GET", "history", _listing),
        route(editor.store, "GET", "games.csv", _export),
        route(editor.store, "GET", "games/{game:int}/poster.jpg", poster),
        route(editor.store, "POST", "games/{game:int}/delete", _delete_game),
        route(editor.store, "POST", "sheets/{sheet:int}/delete", _delete_map),
    ]
