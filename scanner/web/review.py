"""Review an archive. Answers go to the store at once, and the exports follow in the background."""

import filecmp
import os
import re
import shutil
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, count
from typing import IO, Any

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from scanner.archive.archive import Archive, Settings
from scanner.archive.report import summary
from scanner.archive.rows import open_questions, record_place
from scanner.archive.workers import Workers
from scanner.errors import TownscanError, WrongCallError
from scanner.intake.limits import MOST_BYTES
from scanner.intake.listing import list_files
from scanner.intake.page import Page
from scanner.intake.sources import open_page
from scanner.saving import replacing
from scanner.store import open_store
from scanner.townbyturn.rules import Deck
from scanner.townbyturn.sheets import stored_sheet
from scanner.web.editor import Editor
from scanner.web.guard import received
from scanner.web.routing import Call, as_response, route

_LULL = 0.3  # seconds that an export waits for more answers
_DEEPEST = 20  # folders in a dropped file's name


def _safe_parts(name: str) -> list[str]:
    """A name from the browser, as parts that cannot leave a folder on any system."""
    parts = [re.sub(r'[\x00-\x1f<>:"|?*]', "_", part).rstrip(". ") for part in re.split(r"[/\\]", name)]
    parts = [
        f"_{part}" if re.fullmatch(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\..*)?", part) else part
        for part in parts
        if part
    ]
    if not 0 < len(parts) <= _DEEPEST:
        raise WrongCallError(f"{name!r} is no name for a file. Rename it and drop it again.")
    return parts


class Review:
    def __init__(self, archive: Archive, deck: Deck) -> None:
        self.archive, self.added = archive, archive.output.with_name(f"{archive.output.stem}-added")
        self.editor = Editor(archive.store, deck, self._page, self.changed)
        self._chores = ThreadPoolExecutor(1)
        self._export_due, self._closing = threading.Event(), threading.Event()
        self.status: dict[str, Any] = {"done": 0, "total": 0, "reading": False, "problem": None}

    def _page(self, database: sqlite3.Connection, content: str, number: int) -> Page:
        return open_page(self.archive.photo(database, content), number)

    def _export(self) -> None:
        self._closing.wait(_LULL)
        self._export_due.clear()
        try:
            with (
                open_store(self.archive.store) as database,
                ThreadPoolExecutor(1) as thread,
                Workers(executor=thread) as workers,
            ):
                self.archive.export(database, workers)
            self.status["problem"] = None
        except TownscanError as error:
            self.status["problem"] = f"Your answers are saved, but {error}"

    def changed(self) -> None:
        if not self._export_due.is_set():
            self._export_due.set()
            self._chores.submit(self._export)

    def close(self) -> str | None:
        """Finish the last export, and say what went wrong with it, if anything."""
        self._closing.set()
        self._chores.shutdown()
        return self.status["problem"]

    def _sheets(self, call: Call) -> dict[str, Any]:
        records = self.archive.records(call.database).records
        rows = [
            {key: record[key] for key in ("sheet", "status", "score", "retake_of", "retake", "disagreement", "message")}
            | {"place": record_place(record), "questions": open_questions(record)}
            for record in records
            if not record["copy_of"]
        ]
        return {"name": self.archive.output.name, "summary": summary(records), "sheets": rows}

    def _retake(self, call: Call) -> None:
        sheet = stored_sheet(call.database, call.need("sheet", int)).id
        call.database.execute("UPDATE sheets SET retake = ? WHERE id = ?", (call.get("same", bool), sheet))
        self.changed()

    def _keep_file(self, name: str, body: IO[bytes]) -> None:
        """A file that is there already is never replaced."""
        path = self.added.joinpath(*_safe_parts(name))
        names = chain([path], (path.with_stem(f"{path.stem}-{number}") for number in count(2)))
        free = next(other for other in names if not os.path.lexists(other))
        with replacing(free, lambda path: False) as file:
            shutil.copyfileobj(body, file)
        if free != path and filecmp.cmp(free, path, shallow=False):
            free.unlink()

    async def _add_file(self, request: Request) -> Response:
        async with received(request, MOST_BYTES) as body:
            await run_in_threadpool(self._keep_file, request.query_params.get("name", ""), body)
        return as_response(None)

    def _read_added(self, settings: Settings) -> None:
        def advance() -> None:
            if self._closing.is_set():
                raise TownscanError("The dropped folder was not finished. Drop it again to carry on.")
            self.status["done"] += 1

        try:
            listing = list_files(self.added)
            before = len(self.added.as_posix().removesuffix(self.added.name))
            listing.items = [item._replace(name=item.name[before:]) for item in listing.items]
            self.status |= {"done": 0, "total": len(listing.items)}
            self.archive.update(listing, settings, advance=advance, adding=True)
        except TownscanError as error:
            self.status["problem"] = str(error)
        finally:
            self.status["reading"] = False

    def _start_batch(self, call: Call) -> dict[str, Any]:
        if not self.added.is_dir():
            raise WrongCallError("The folder has no files. Drop one with photos in it.")
        self.status["reading"] = True
        self._chores.submit(self._read_added, self.archive.settings(call.database) or Settings())
        return self.status

    def routes(self) -> list[BaseRoute]:
        store = self.archive.store
        return [
            route(store, "GET", "archive", self._sheets),
            route(store, "GET", "status", lambda call: self.status),
            route(store, "POST", "sheets/{sheet:int}/retake", self._retake),
            route(store, "POST", "batch", self._start_batch),
            Route("/api/files", self._add_file, methods=["POST"]),
            *self.editor.routes(),
        ]
