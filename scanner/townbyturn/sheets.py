"""Maps in the store. Each ruling adds a version, so the reading is never lost and every step can be undone."""

import json
import sqlite3
from collections.abc import Callable
from typing import Any, NamedTuple

from scanner.errors import WrongCallError
from scanner.store import transaction
from scanner.townbyturn.result import Result


class Version(NamedTuple):
    """A result in the form in which it is stored. Making one needs NumPy; keeping one does not."""

    record: str
    fingerprint: str | None
    state: bytes

    @classmethod
    def of(cls, result: Result) -> "Version":
        from scanner.townbyturn.freezing import freeze
        from scanner.townbyturn.retakes import fingerprint

        return cls(json.dumps(result.to_dict() | {"file": None}), fingerprint(result), freeze(result))


class Stored(NamedTuple):
    id: int
    hash: str | None
    step: int
    """0 for the map as it was read."""
    record: dict[str, Any]
    state: bytes


def _keep(database: sqlite3.Connection, sheet: int, step: int, version: Version) -> None:
    database.execute(
        "REPLACE INTO versions (sheet, step, record, fingerprint, state) VALUES (?, ?, ?, ?, ?)",
        (sheet, step, *version),
    )
    database.execute("UPDATE sheets SET step = ? WHERE id = ?", (step, sheet))


def add_sheet(database: sqlite3.Connection, content: str | None, version: Version) -> int:
    with transaction(database):
        (sheet,) = database.execute("INSERT INTO sheets (hash, step) VALUES (?, 0) RETURNING id", (content,)).fetchone()
        _keep(database, sheet, 0, version)
    return sheet


def stored_sheet(database: sqlite3.Connection, sheet: int) -> Stored:
    query = (
        "SELECT hash, s.step, record, "
        "state FROM sheets s JOIN versions v ON v.sheet = id AND v.step = s.step WHERE id = ?"
    )
    if not (0 < sheet < 2**63 and (row := database.execute(query, (sheet,)).fetchone())):
        raise WrongCallError("This map is no longer there. Reload the page.")
    return Stored(sheet, row[0], row[1], json.loads(row[2]), row[3])


def sheets_of(database: sqlite3.Connection, content: str) -> list[Stored]:
    found = database.execute("SELECT id FROM sheets WHERE hash = ? ORDER BY id", (content,)).fetchall()
    return [stored_sheet(database, sheet) for (sheet,) in found]


def revise(database: sqlite3.Connection, sheet: int, change: Callable[[Stored], Result]) -> None:
    """The change sees the latest version, so two people's rulings both stand."""
    with transaction(database):
        stored = stored_sheet(database, sheet)
        _keep(database, sheet, stored.step + 1, Version.of(change(stored)))


def undo(database: sqlite3.Connection, sheet: int, step: int) -> None:
    """Only if `step` is still the latest, so that a double tap takes back one step and nobody else's."""
    with transaction(database):
        if step and stored_sheet(database, sheet).step == step:
            database.execute("DELETE FROM versions WHERE sheet = ? AND step = ?", (sheet, step))
            database.execute("UPDATE sheets SET step = ? WHERE id = ?", (step - 1, sheet))


def _same_place(one: dict[str, Any], other: dict[str, Any]) -> bool:
    if not (one["corners"] and other["corners"]):
        return one["page"] == other["page"] and (one["map"] or 1) == (other["map"] or 1)
    (xs, ys), (other_xs, other_ys) = (zip(*record["corners"], strict=True) for record in (one, other))
    inside = min(xs) < sum(other_xs) / 4 < max(xs) and min(ys) < sum(other_ys) / 4 < max(ys)
    return inside and one["page"] == other["page"]


def keep_content(
    database: sqlite3.Connection, content: str, reader: str, taken: str | None, versions: list[Version]
) -> None:
    """Store a file's maps. A map that a person has ruled on stays as it is, whatever a new reading says."""
    with transaction(database):
        earlier = database.execute("SELECT reader FROM contents WHERE hash = ?", (content,)).fetchone()
        if reader and earlier == (reader,):
            return  # another run was quicker
        database.execute("DELETE FROM sheets WHERE hash = ? AND step = 0 AND retake IS NULL", (content,))
        ruled = [stored.record for stored in sheets_of(database, content)]
        for version in versions:
            if not any(_same_place(record, json.loads(version.record)) for record in ruled):
                add_sheet(database, content, version)
        database.execute(
            "INSERT INTO contents (hash, reader, taken) VALUES (?, ?, "
            "?) ON CONFLICT (hash) DO UPDATE SET reader = excluded.reader",
            (content, reader, taken),
        )
