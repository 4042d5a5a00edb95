"""Let in only requests whose path starts with the key.

The key is in the path and not in a cookie, so no other website can make a browser send it.
"""

import hmac
import time
from collections import defaultdict, deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from tempfile import SpooledTemporaryFile
from typing import IO

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LARGEST_UPLOAD = 100_000_000  # bytes; a 200-megapixel photo has about 50 million
UPLOADS_A_MINUTE, MOST_WAITING = 60, 32  # from one device; from all together
_IN_MEMORY = 8_000_000  # bytes of an upload, beyond which it waits on disk
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_REFUSAL = "This page needs the whole address that townscan printed, with its key. Scan the QR code again."


class Guard:
    def __init__(self, app: ASGIApp, key: str, admitted: Callable[[str], None] = lambda address: None) -> None:
        self.app, self.key, self.admitted = app, key.encode(), admitted

    def _allows(self, scope: Scope) -> bool:
        headers, offered = Headers(scope=scope), scope["path"].removeprefix("/").partition("/")[0]
        origin = headers.get("origin")
        own = origin is None or origin.partition("://")[2] == headers.get("host")
        return own and hmac.compare_digest(offered.encode(errors="replace"), self.key)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                headers.setdefault("Cache-Control", "no-store")
            await send(message)

        if scope["type"] == "lifespan":
            await self.app(scope, receive, send)
        elif scope["type"] == "http" and self._allows(scope):
            self.admitted((scope.get("client") or [""])[0])
            await self.app(scope, receive, send_guarded)
        else:
            await PlainTextResponse(_REFUSAL, 403)(scope, receive, send_guarded)


@asynccontextmanager
async def received(request: Request, most_bytes: int) -> AsyncIterator[IO[bytes]]:
    """The body as a file. One that is too large is refused by its header, or as soon as it passes the limit."""
    too_large = HTTPException(413, f"That is larger than {most_bytes / 1e6:g} MB. Send a smaller file.")
    if int(request.headers.get("content-length", 0)) > most_bytes:
        raise too_large
    with SpooledTemporaryFile(_IN_MEMORY) as file:
        async for chunk in request.stream():
            if file.tell() + len(chunk) > most_bytes:
                raise too_large
            file.write(chunk)
        file.seek(0)
        yield file


class UploadGate:
    def __init__(self) -> None:
        self._recent: dict[str, deque[float]] = defaultdict(lambda: deque(maxlen=UPLOADS_A_MINUTE))
        self._waiting = 0

    @asynccontextmanager
    async def upload(self, request: Request) -> AsyncIterator[IO[bytes]]:
        times, now = self._recent[request.client.host if request.client else ""], time.monotonic()
        if self._waiting >= MOST_WAITING or (len(times) == UPLOADS_A_MINUTE and now - times[0] < 60):
            raise HTTPException(429, "Too many photos at once. Wait a moment and try again.", {"Retry-After": "10"})
        times.append(now)
        self._waiting += 1
        try:
            async with received(request, LARGEST_UPLOAD) as file:
                yield file
        finally:
            self._waiting -= 1
