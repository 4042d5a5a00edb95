"""Photos from phones: scored, and kept without their metadata."""

import hashlib
import os
import sqlite3
from collections.abc import Callable
from datetime import date
from itertools import islice
from pathlib import Path
from typing import IO

import anyio
from PIL import Image
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from scanner.errors import UnreadableFileError
from scanner.intake.page import Page
from scanner.intake.sources import open_page, open_pages
from scanner.pictures import encoded
from scanner.store import open_store, transaction
from scanner.townbyturn.photos import score_page
from scanner.townbyturn.rules import Card, Deck
from scanner.townbyturn.sheets import Version, keep_content, sheets_of
from scanner.web.guard import UploadGate
from scanner.web.routing import Call, as_response
from scanner.wording import sentence

MOST_PAGES = 30  # of one upload; more is a job for a batch
_KEPT_SIDE = 1800  # pixels, at least; a 12-megapixel photo is kept at half its size


def kept_page(database: sqlite3.Connection, content: str, number: int = 1) -> Page:
    """Each page of an upload is kept as a photo of its own."""
    if not (row := database.execute("SELECT photo FROM contents WHERE hash = ?", (content,)).fetchone()):
        raise UnreadableFileError("This map has no photo.")
    return open_page(row[0], 1)


def kept_copy(page: Page) -> bytes:
    """Only the pixels are copied, so the place where the photo was taken is not."""
    return encoded(Image.fromarray(page.pixels(_KEPT_SIDE, "RGB")), "JPEG")


def uploaded_pages(data: bytes) -> list[Page]:
    if len(pages := list(islice(open_pages(data), MOST_PAGES + 1))) > MOST_PAGES:
        raise UnreadableFileError(f"the file has more than {MOST_PAGES} pages. Use `townscan batch` for it.")
    return pages


def keep_maps(database: sqlite3.Connection, data: bytes, card: Card | None, deck: Deck) -> list[int]:
    """The sheets in an upload. The same file sent twice gives the same sheets, rulings and all."""
    digest, sheets = hashlib.sha256(data + str(card or "").encode()).hexdigest(), []
    for number, page in enumerate(uploaded_pages(data), 1):
        if not sheets_of(database, content := f"{digest}-{number}"):
            page = page.copy()
            versions, photo = (
                [Version.of(result) for result in score_page(page, None, number, card, deck)],
                kept_copy(page),
            )
            with transaction(database):
                keep_content(database, content, "upload", date.today().isoformat(), versions)
                database.execute("UPDATE contents SET photo = ? WHERE hash = ?", (photo, content))
        sheets += [stored.id for stored in sheets_of(database, content)]
    return sheets


class Uploads:
    """Reads as many photos at once as there are cores, apart from the threads that answer everything else."""

    def __init__(self, store: Path) -> None:
        self.store, self._gate, self._cores = store, UploadGate(), anyio.CapacityLimiter(min(os.cpu_count() or 1, 4))

    def route(self, path: str, answer: Callable[[Call, bytes], object]) -> Route:
        def respond(request: Request, file: IO[bytes]) -> Response:
            with open_store(self.store) as database:
                try:
                    return as_response(answer(Call(database, request.query_params), file.read()))
                except UnreadableFileError as error:
                    return as_response({"message": sentence(str(error))}, 422)

        async def endpoint(request: Request) -> Response:
            async with self._gate.upload(request) as file:
                return await anyio.to_thread.run_sync(respond, request, file, limiter=self._cores)

        return Route(f"/api/{path}", endpoint, methods=["POST"])
