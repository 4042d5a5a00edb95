"""The one SQLite store, which holds archives and games. `docs/store.md` describes its tables."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from scanner.errors import TownscanError, WrongCallError

SUFFIX = ".townscan"
VERSION = 1
_APPLICATION = int.from_bytes(b"town")
_PATIENCE = 120  # seconds to wait for another program's transaction
_TABLES = (
    "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    "CREATE TABLE files (location TEXT PRIMARY KEY, stamp TEXT NOT NULL, hash TEXT NOT NULL)",
    "CREATE TABLE contents (hash TEXT PRIMARY KEY, reader TEXT NOT NULL, taken TEXT, photo BLOB)",
    "CREATE TABLE sheets (id INTEGER PRIMARY KEY AUTOINCREMENT, hash TEXT, step INTEGER NOT NULL, retake INTEGER)",
    "CREATE INDEX sheets_of_content ON sheets (hash)",
    """CREATE TABLE versions (
        sheet INTEGER NOT NULL REFERENCES sheets ON DELETE CASCADE, step INTEGER NOT NULL,
        record TEXT NOT NULL, fingerprint TEXT, thumbnail BLOB, state BLOB NOT NULL, PRIMARY KEY (sheet, step))""",
    """CREATE TABLE entries (
        output TEXT NOT NULL, position INTEGER NOT NULL, name TEXT NOT NULL, location TEXT NOT NULL,
        hash TEXT, problem TEXT, saved TEXT, PRIMARY KEY (output, position))""",
    "CREATE INDEX entries_of_content ON entries (hash)",
    "CREATE TABLE games (id INTEGER PRIMARY KEY AUTOINCREMENT, state TEXT NOT NULL)",
    "CREATE TABLE tabletops (step INTEGER PRIMARY KEY AUTOINCREMENT, state TEXT NOT NULL)",
    "CREATE TABLE board_photos (hash TEXT PRIMARY KEY, photo BLOB NOT NULL)",
)


@contextmanager
def transaction(database: sqlite3.Connection) -> Iterator[None]:
    """Takes the write lock first, so that what is read inside still holds when it is written back."""
    if database.in_transaction:
        yield
        return
    database.execute("BEGIN IMMEDIATE")
    with database:
        yield


def _prepare(database: sqlite3.Connection, path: Path) -> None:
    def pragma(name: str) -> int:
        return database.execute(f"PRAGMA {name}").fetchone()[0]

    database.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")
    if not pragma("schema_version"):
        with transaction(database):
            if not pragma("schema_version"):  # another program may have been quicker
                for statement in (
                    *_TABLES,
                    f"PRAGMA application_id = {_APPLICATION}",
                    f"PRAGMA user_version = {VERSION}",
                ):
                    database.execute(statement)
    if pragma("application_id") != _APPLICATION:
        raise WrongCallError(f"{path} exists, and townscan did not make it. Choose another name.")
    if pragma("user_version") > VERSION:
        raise TownscanError(
            f"{path} was written by a newer townscan (format {pragma('user_version')}; this one reads {VERSION}). "
            "Upgrade townscan to open it."
        )


@contextmanager
def open_store(path: Path) -> Iterator[sqlite3.Connection]:
    """A connection for one thread. The file is made if it is not there."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise TownscanError(f"{path.parent} cannot be made ({error.strerror}). Choose another folder.") from error
    try:
        with closing(sqlite3.connect(path, _PATIENCE, isolation_level=None)) as database:
            _prepare(database, path)
            yield database
    except sqlite3.OperationalError as error:
        raise TownscanError(
            f"{path} cannot be used ({error}). "
            "Check the folder and the free space, then try again: what was saved is kept."
        ) from error
    except sqlite3.DatabaseError as error:
        if type(error) is not sqlite3.DatabaseError:
            raise
        raise TownscanError(
            f"{path} is damaged or is no townscan store ({error}). Restore it, or use another name."
        ) from error


def setting(database: sqlite3.Connection, name: str) -> Any:
    row = database.execute("SELECT value FROM settings WHERE name = ?", (json.dumps(name),)).fetchone()
    return row and json.loads(row[0])


def keep_setting(database: sqlite3.Connection, name: str, value: object) -> None:
    database.execute("REPLACE INTO settings VALUES (?, ?)", (json.dumps(name), json.dumps(value)))
