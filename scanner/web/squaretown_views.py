"""A Squaretown tabletop as the page draws it. The rules have already decided everything in it."""

from typing import Any

from scanner.squaretown.present.plan import Plan, Tile
from scanner.squaretown.present.text import headline, request_text
from scanner.squaretown.rules.effects import EXAMPLES
from scanner.squaretown.rules.game import Task
from scanner.squaretown.rules.moves import Route, route_text
from scanner.squaretown.rules.obeying import needs
from scanner.squaretown.rules.referee import Referee
from scanner.squaretown.rules.tokens import tokens_text
from scanner.squaretown.rules.town import LETTERS, Spot, layout_text, warnings
from scanner.squaretown.tabletop import Tabletop

_SHOWN = ("status", "links", "sides", "crown", "bring", "written", "effects", "suggested", "questions", "advice")


def _board(tile: Tile, letter: str, photo: str) -> dict[str, Any]:
    record, upright = tile.scan.to_dict(), Tile(tile.scan)
    return {key: record[key] for key in _SHOWN} | {
        "letter": letter,
        "photo": photo,
        "headline": headline(tile.scan),
        "request": request_text(tile.scan.need_board()),
        "size": upright.size,
        "frame": tile.scan.frame,
        "outlines": upright.outlines,
        "gaps": [upright.place(doubt.pixel) for doubt in tile.scan.doubts if doubt.pixel],
        "middle": tile.middle,
    }


def ends_view(ends: dict[Spot, Route], steps: int) -> list[dict[str, Any]]:
    return [
        {"end": str(end), "route": list(map(str, route)), "text": route_text(route, steps)}
        for end, route in ends.items()
    ]


def _task(referee: Referee, task: Task) -> dict[str, Any]:
    at = referee.game.players[task.pawn].at
    view = task._asdict() | {"spot": str(at)}
    if task.kind == "tokens":
        return view | {"tokens": tokens_text(referee.lying(at))}
    if task.kind == "meeting":
        return view | {"company": referee.company(task.pawn)}
    effect, guess = referee.effect(at), referee.town.boards[at.board].suggested.get(at.square)
    return view | {
        "effect": effect and str(effect),
        "by_hand": effect and effect.action in ("other", "board"),
        "suggested": guess and str(guess),
        "needs": effect and needs(referee, task.pawn, effect)._asdict(),
    }


def _game(referee: Referee) -> dict[str, Any]:
    game = referee.game
    return {key: getattr(game, key) for key in ("target", "full", "turn", "die", "over", "log")} | {
        "players": [
            vars(player) | {"at": str(player.at), "tokens": +player.tokens, "holds": tokens_text(player.tokens)}
            for player in game.players
        ],
        "tokens": {str(spot): +tokens for spot, tokens in game.tokens.items() if +tokens},
        "spares": "unlimited" if game.unlimited else tokens_text(game.spares),
        "closed": sorted(map(str, game.closed)),
        "move": game.move and game.move._asdict(),
        "ends": ends_view(referee.ends, game.move.steps or 0) if game.move else [],
        "tasks": [] if game.move else [_task(referee, task) for task in game.tasks],
        "may_end_turn": referee.may_end_turn,
    }


def tabletop_view(top: Tabletop) -> dict[str, Any]:
    view: dict[str, Any] = {"step": top.step, "boards": [], "game": None, "effects": list(map(str, EXAMPLES))}
    if not top.scans:
        return view
    town, plan = top.town, Plan.of(top.scans, top.layout)
    return view | {
        "boards": [
            _board(tile, LETTERS[at], top.photos[at]) | top.layout[at]._asdict() for at, tile in enumerate(plan.tiles)
        ],
        "centres": {str(spot): [round(at, 2) for at in plan.centre(spot)] for spot in town.spots},
        "size": plan.size,
        "slot": plan.slot,
        "layout": layout_text(top.layout),
        "seams": [list(map(str, seam)) for seam in town.seams],
        "warnings": warnings(town),
        "game": top.game and _game(Referee(town, top.game)),
    }
