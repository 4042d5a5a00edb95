"""Add an archive's scores up. Quiet and open-planning maps are never mixed."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from scanner.archive.rows import Record
from scanner.townbyturn.rules import Card
from scanner.townbyturn.rules.games import MAPS, Game

CHECKS = {"landmarks": "LANDMARKS", "connections": "CONNECTIONS", "careful_route": "CAREFUL ROUTE"}


class Table(NamedTuple):
    title: str
    headings: tuple[str, ...]
    rows: list[tuple[object, ...]]


def _noted(record: Record, name: str) -> str | None:
    return (record["expected"] or {}).get(name)


def _folder(record: Record) -> str:
    return str(PurePosixPath(record["file"]).parent)


def _grouped(records: list[Record], key: Callable[[Record], object]) -> dict[str, list[Record]]:
    groups = defaultdict(list)
    for record in records:
        if (name := key(record)) is not None:
            groups[str(name)].append(record)
    return dict(sorted(groups.items()))


def _mean(records: list[Record]) -> float:
    return sum(record["score"] for record in records) / len(records)


def _totals(title: str, heading: str, groups: dict[str, list[Record]]) -> Table:
    rows: list[tuple[object, ...]] = [
        (name, len(maps), sum(r["score"] for r in maps), f"{_mean(maps):.2f}", sum(r["status"] != "sure" for r in maps))
        for name, maps in groups.items()
    ]
    return Table(title, (heading, "Maps", "Points", "Mean", "Unsure"), rows)


def _game_name(record: Record) -> str | None:
    game, group = _noted(record, "game"), _noted(record, "group")
    return game and f"{group or _folder(record)}, game {game}"


def _games(records: list[Record]) -> Iterator[tuple[object, ...]]:
    """Games that people wrote down; failing that, exactly three maps on a page, in a file, in a group or in a
    folder.
    """
    games = _grouped(records, _game_name)
    left = [record for record in records if not _game_name(record)]
    for key in (lambda r: f"{r['file']}, page {r['page']}", lambda r: r["file"], lambda r: _noted(r, "group"), _folder):
        found = {name: maps for name, maps in _grouped(left, key).items() if len(maps) == MAPS}
        games |= found
        left = [record for record in left if key(record) not in found]
    for name, maps in games.items():
        scores = " + ".join(str(record["score"]) for record in maps)
        if len(maps) != MAPS:
            yield name, scores, "", f"no total: a game has {MAPS} scored maps"
            continue
        game = Game([(Card.parse(record["card_text"]), record["score"]) for record in maps])
        notes = ["a card is used twice"] * bool(game.repeated_cards) + ["unsure"] * any(
            r["status"] != "sure" for r in maps
        )
        yield name, scores, game.total, game.label + (f" ({', '.join(notes)})" if notes else "")


def _lost(records: list[Record], check: str) -> float:
    return sum(not record["checks"][check] for record in records) / len(records)


def _tables(records: list[Record]) -> list[Table]:
    spread, cards = Counter(record["score"] for record in records), _grouped(records, lambda r: r["card_text"])
    by_card: list[tuple[object, ...]] = [
        (Card.parse(text).name, len(maps), f"{_mean(maps):.2f}", *(_lost(maps, check) for check in CHECKS))
        for text, maps in sorted(cards.items(), key=lambda item: _mean(item[1]))
    ]
    tables = [
        Table(
            "Spread of scores", ("Score", "Maps", "Share"), [(s, spread[s], spread[s] / len(records)) for s in range(4)]
        ),
        Table("Points lost", ("Check", "Lost on"), [(name, _lost(records, check)) for check, name in CHECKS.items()]),
        Table("Games", ("Game", "Maps", "Total of 9", "Town"), list(_games(records))),
        _totals("By group", "Group", _grouped(records, lambda record: _noted(record, "group"))),
        _totals("By folder", "Folder", _grouped(records, _folder)),
        _totals("By date", "Date", _grouped(records, lambda record: record["date"])),
        Table("Cards, hardest first", ("Card", "Maps", "Mean", *(f"Lost {name}" for name in CHECKS.values())), by_card),
    ]
    return [table for table in tables if table.rows]


def sections(records: list[Record]) -> dict[str, list[Table]]:
    """Tables for each kind of planning. A float in a row is a share. A game's kind need be written only once."""
    counted = [record for record in records if record["counted"]]
    open_games = {_game_name(record) for record in counted if _noted(record, "planning") == "open"} - {None}
    kinds = _grouped(
        counted,
        lambda r: (
            "Open planning" if _noted(r, "planning") == "open" or _game_name(r) in open_games else "Quiet planning"
        ),
    )
    return {kind: _tables(maps) for kind, maps in reversed(kinds.items())}
