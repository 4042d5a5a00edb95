"""Bring the store up to date with some files: read what is new or changed, and nothing else."""

import hashlib
import json
import sqlite3
import time
from collections.abc import Callable
from datetime import date
from functools import cache, partial
from typing import NamedTuple

from scanner.archive.jobs import Part, read_pages
from scanner.archive.workers import Job, Workers
from scanner.errors import UnreadableFileError
from scanner.intake.listing import Item
from scanner.package import MODELS, VERSION
from scanner.store import transaction
from scanner.townbyturn.result import Result
from scanner.townbyturn.rules import Card, Deck, printed_deck
from scanner.townbyturn.sheets import Version, keep_content

_FIRST_PAGES, _MOST_PARTS = 8, 16  # a long file is shared out, but each part has to open it anew
SECONDS_A_FILE, _SECONDS_A_PAGE = 60.0, 5.0  # far above what any page within the limits needs
_SAVE_EVERY = 1.0  # seconds; the most work that a killed run loses
_NO_PHOTO = ""  # in place of a hash
_CHANGED = "the file changed while it was being read. Run the batch again."


class Entry(NamedTuple):
    item: Item
    hash: str | None
    problem: str | None
    saved: str | None
    """The date of the file itself."""


@cache
def models_version() -> str:
    files = sorted((*MODELS.glob("*.onnx.gz"), *MODELS.glob("*.json")))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:12]


def _content_hash(item: Item) -> str:
    from scanner.intake.sniffing import is_photo

    if not (item.named or is_photo(item)):
        return _NO_PHOTO
    return item.location.sha256()


class Scan:
    """One run. `advance` is called once for each file, when it is dealt with."""

    def __init__(
        self, database: sqlite3.Connection, workers: Workers, card: Card | None, deck: Deck, advance: Callable[[], None]
    ) -> None:
        self.database, self.workers, self.advance = database, workers, advance
        home_made = deck[len(printed_deck()) :]
        self.read_pages = partial(read_pages, card=card, home_made=home_made)
        cards = hashlib.sha256("\n".join(map(str, (card, *home_made))).encode()).hexdigest()[:12]
        self.reader = f"{VERSION} {models_version()} {cards}"
        self.known = {
            content for (content,) in database.execute("SELECT hash FROM contents WHERE reader = ?", (self.reader,))
        }
        self.files = {
            location: (stamp, content) for location, stamp, content in database.execute("SELECT * FROM files")
        }
        self.entries: list[Entry] = []
        self.passed_over = self.read = 0
        self._unsaved: list[Callable[[], object]] = []
        self._saved_at = time.monotonic()

    def save(self) -> None:
        unsaved, self._unsaved, self._saved_at = self._unsaved, [], time.monotonic()
        if unsaved:
            with transaction(self.database):
                for write in unsaved:
                    write()

    def _later(self, write: Callable[[], object]) -> None:
        self._unsaved.append(write)
        if time.monotonic() - self._saved_at > _SAVE_EVERY:
            self.save()

    def _hash(self, item: Item, stamp: str) -> str:
        key = json.dumps(item.location)
        known_stamp, content = self.files.get(key, (None, _NO_PHOTO))
        if known_stamp != stamp or (content == _NO_PHOTO and item.named):
            content = _content_hash(item)
            self._later(partial(self.database.execute, "REPLACE INTO files VALUES (?, ?, ?)", (key, stamp, content)))
        return content

    def _read(self, item: Item, stamp: str, content: str) -> None:
        """Read the first pages; their job tells how many more there are."""
        parts: dict[int, Part | None] = {}
        troubles: list[str] = []

        def start(numbers: range) -> None:
            parts[numbers.start] = None
            seconds = SECONDS_A_FILE + _SECONDS_A_PAGE * len(numbers)
            work = partial(self.read_pages, item.location, numbers)
            self.workers.add(Job(work, partial(done, numbers), partial(failed, numbers), seconds))

        def failed(numbers: range, message: str) -> None:
            troubles.append(message)
            done(numbers, Part([Version.of(Result("error", page=numbers.start, message=message))]))

        def done(numbers: range, part: Part) -> None:
            parts[numbers.start] = part
            step = max(_FIRST_PAGES, part.pages // _MOST_PARTS)
            for first in range(numbers.stop, part.pages + 1, step) if numbers.start == 1 else ():
                start(range(first, first + step))
            if all(parts.values()):
                self._keep(item, stamp, content, [part for part in parts.values() if part], bool(troubles))

        start(range(1, _FIRST_PAGES + 1))

    def _keep(self, item: Item, stamp: str, content: str, parts: list[Part], try_again: bool) -> None:
        versions = [version for part in parts for version in part.versions]
        try:
            unchanged = item.location.stamp() == stamp
        except UnreadableFileError:
            unchanged = False
        if not unchanged:  # what was read may belong to other content
            versions, try_again = [Version.of(Result("error", message=_CHANGED))], True
        self._later(
            partial(keep_content, self.database, content, "" if try_again else self.reader, parts[0].taken, versions)
        )
        self.read += 1
        self.advance()

    def add(self, item: Item) -> None:
        try:
            if item.problem:
                raise UnreadableFileError(item.problem)
            stamp = item.location.stamp()
            content = self._hash(item, stamp)
        except UnreadableFileError as error:
            if item.problem or item.meant_as_picture:
                self.entries.append(Entry(item, None, str(error), None))
            else:
                self.passed_over += 1
            return self.advance()
        if content == _NO_PHOTO:
            self.passed_over += 1
            return self.advance()
        self.entries.append(
            Entry(item, content, None, date.fromtimestamp(max(0, int(stamp.split()[0])) / 1e9).isoformat())
        )
        if content in self.known:
            return self.advance()
        self.known.add(content)
        self._read(item, stamp, content)
        return self.workers.catch_up()
