"""One output file, the store beside it, and the settings that made it."""

import hashlib
import json
import os
import shutil
import sqlite3
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from dataclasses import asdict, dataclass, field
from functools import partial
from itertools import count
from pathlib import Path

from scanner.archive.expected import Note, apply_notes
from scanner.archive.exports import OPENINGS, csv_lines, json_lines
from scanner.archive.jobs import thumbnail
from scanner.archive.rows import Record, archive_records
from scanner.archive.scanning import SECONDS_A_FILE, Scan
from scanner.archive.workers import Job, Workers
from scanner.errors import UnreadableFileError, WrongCallError
from scanner.intake.files import Location
from scanner.intake.listing import Listing
from scanner.saving import check_replaceable, replacing
from scanner.store import SUFFIX, keep_setting, open_store, setting, transaction
from scanner.townbyturn.rules import Card, Deck, find_card, printed_deck
from scanner.townbyturn.rules.deck import with_cards

_REMEMBERED = 4  # digests of an export; more than one, as runs may overlap or be killed
_NO_THUMBNAIL = """
    SELECT id, s.step, s.hash FROM sheets s JOIN versions v ON v.sheet = id AND v.step = s.step
    WHERE thumbnail IS NULL AND json_extract(record, '$.corners') IS NOT NULL
    AND s.hash IN (SELECT hash FROM entries WHERE output = ?)"""


@dataclass
class Settings:
    """What the last batch was asked for, so that review can bring its exports up to date."""

    card: str | None = None
    home_made: list[str] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    report: str | None = None
    """From the store's folder."""

    @property
    def deck(self) -> Deck:
        return with_cards(printed_deck(), map(Card.parse, self.home_made))


@dataclass
class Outcome:
    records: list[Record]
    remarks: list[str]
    """Disagreements with what people wrote down."""
    set_aside: list[Path] = field(default_factory=list)
    """Copies of exports that somebody had edited."""
    passed_over: int = 0
    read: int = 0
    """Files that were new or changed."""


def _starts_like_ours(kind: str, path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(OPENINGS[kind])) == OPENINGS[kind]


class Archive:
    def __init__(self, output: Path) -> None:
        self.output, self.kind = output, output.suffix.lower()
        if self.kind not in (".jsonl", ".csv"):
            raise WrongCallError(f"{output}: results are JSON Lines or CSV. End the name with .jsonl or .csv.")
        self.store = output.with_suffix(SUFFIX)
        self.folder = self.store.parent.resolve()

    def from_folder(self, path: str | Path) -> str:
        """Relative where it can be, so that a folder moves together with its results."""
        real = Path(path).resolve()
        return str(real.relative_to(self.folder)) if real.is_relative_to(self.folder) else str(real)

    def settings(self, database: sqlite3.Connection) -> Settings | None:
        kept = setting(database, f"output {self.output.name}")
        return kept and Settings(**kept)

    def check_targets(self, report: Path | None) -> None:
        if report and report.suffix.lower() not in (".html", ".htm"):
            raise WrongCallError(f"{report}: the report is a web page. End its name with .html.")
        for path, kind in ((self.output, self.kind), (report, ".html")):
            if path:
                check_replaceable(path, partial(_starts_like_ours, kind))

    def locations(self, database: sqlite3.Connection, content: str) -> list[Location]:
        rows = database.execute("SELECT location FROM entries WHERE hash = ? LIMIT 20", (content,))
        return [Location(str(self.folder / path), member) for path, member in (json.loads(row[0]) for row in rows)]

    def photo(self, database: sqlite3.Connection, content: str) -> bytes:
        for location in self.locations(database, content):
            if os.path.isfile(location.path) and hashlib.sha256(data := location.read()).hexdigest() == content:  # noqa: PTH113
                return data
        raise UnreadableFileError("The photo has moved or changed. Run the batch again on its new place.")

    def update(
        self,
        listing: Listing,
        settings: Settings,
        jobs: int | None = None,
        executor: Executor | None = None,
        advance: Callable[[], None] = lambda: None,
        adding: bool = False,
    ) -> Outcome:
        """Read what is new, then export. The output lists `listing` alone or, when `adding`, what it had as well."""
        deck, name = settings.deck, json.dumps(self.output.name)
        with open_store(self.store) as database, Workers(jobs, executor) as workers:
            scan = Scan(database, workers, find_card(settings.card, deck) if settings.card else None, deck, advance)
            try:
                for item in listing.items:
                    scan.add(item)
                workers.catch_up(fully=True)
            finally:
                scan.save()
            rows = [
                (
                    json.dumps(item.name),
                    json.dumps((self.from_folder(item.location.path), item.location.member)),
                    content,
                    problem and json.dumps(problem),
                    saved,
                )
                for item, content, problem, saved in scan.entries
            ]
            with transaction(database):
                query = "SELECT name, location, hash, problem, saved FROM entries WHERE output = ? ORDER BY position"
                rows = (
                    list({row[0]: row for row in (*database.execute(query, (name,)), *rows)}.values())
                    if adding
                    else rows
                )
                database.execute("DELETE FROM entries WHERE output = ?", (name,))
                database.executemany(
                    "INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?)",
                    ((name, at, *row) for at, row in enumerate(rows)),
                )
                keep_setting(database, f"output {self.output.name}", asdict(settings))
            outcome = self.export(database, workers)
        outcome.passed_over, outcome.read = listing.passed_over + scan.passed_over, scan.read
        return outcome

    def records(self, database: sqlite3.Connection) -> Outcome:
        settings, records = self.settings(database) or Settings(), archive_records(database, self.output.name)
        return Outcome(records, apply_notes(records, settings.notes, settings.deck))

    def export(self, database: sqlite3.Connection, workers: Workers) -> Outcome:
        """Write the output and the report; once more if another program changed the store meanwhile."""
        set_aside: list[Path] = []
        while True:
            version = database.execute("PRAGMA data_version").fetchone()
            report = (self.settings(database) or Settings()).report
            outcome = self.records(database)
            lines = (csv_lines if self.kind == ".csv" else json_lines)(outcome.records)
            set_aside += self._write(database, self.output, self.kind, lines)
            if report:
                from scanner.archive.report import report_page

                page = report_page(
                    self.output.name, outcome.records, outcome.remarks, self._thumbnails(database, workers)
                )
                set_aside += self._write(database, self.folder / report, ".html", page)
            if database.execute("PRAGMA data_version").fetchone() == version:
                outcome.set_aside = set_aside
                return outcome

    def _thumbnails(self, database: sqlite3.Connection, workers: Workers) -> dict[int, bytes]:
        made: list[tuple[bytes, int, int, bytes]] = []

        def keep(sheet: int, step: int, state: bytes, picture: bytes) -> None:
            made.append((picture, sheet, step, state))

        def save() -> None:
            with transaction(database):
                database.executemany(
                    "UPDATE versions SET thumbnail = ? WHERE sheet = ? AND step = ? AND state = ?", made
                )
            made.clear()

        for sheet, step, content in database.execute(_NO_THUMBNAIL, (json.dumps(self.output.name),)).fetchall():
            for (state,) in database.execute(
                "SELECT state FROM versions WHERE sheet = ? AND step = ?", (sheet, step)
            ).fetchall():
                work = partial(thumbnail, self.locations(database, content)[0], state)
                workers.add(Job(work, partial(keep, sheet, step, state), lambda message: None, SECONDS_A_FILE))
            workers.catch_up()
            if len(made) > 100:
                save()
        workers.catch_up(fully=True)
        if made:
            save()
        query = (
            "SELECT id, thumbnail FROM sheets s JOIN versions v ON v.sheet = id AND v.step = s.step WHERE "
            "thumbnail IS NOT NULL"
        )
        return dict(database.execute(query))

    def _write(self, database: sqlite3.Connection, path: Path, kind: str, chunks: Iterable[bytes]) -> list[Path]:
        """An export that differs from what was last written holds somebody's edits, so a copy of it is kept."""
        key, digest, copies = f"written {self.from_folder(path)}", hashlib.sha256(), []
        with replacing(path, partial(_starts_like_ours, kind)) as file:
            for chunk in chunks:
                digest.update(chunk)
                file.write(chunk)
            with transaction(database):
                known = setting(database, key) or []
                if digest.hexdigest() not in known:
                    keep_setting(database, key, known := [*known[1 - _REMEMBERED :], digest.hexdigest()])
                if path.exists() and path.stat().st_size:
                    with path.open("rb") as old:
                        edited = hashlib.file_digest(old, "sha256").hexdigest() not in known
                    if edited:
                        names = (path.with_stem(f"{path.stem}.edited-{number}") for number in count(1))
                        copies.append(Path(shutil.copy(path, next(name for name in names if not name.exists()))))
        return copies
