"""Turn plain functions over the store into routes, and routes into an application."""

import json
import sqlite3
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from PIL.Image import Image
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, Response
from starlette.routing import BaseRoute, Mount, Route

from scanner.errors import TownscanError, WrongCallError
from scanner.package import STATIC
from scanner.pictures import encoded
from scanner.store import open_store
from scanner.web.guard import received

Value = TypeVar("Value")

_STATIC = {file.name: file for file in STATIC.iterdir()}
# Named here, because Windows takes these from its registry, where .js is often plain text.
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_LARGEST_BODY = 100_000  # bytes of JSON


@dataclass(frozen=True)
class Call:
    """A request's values, from its path, query and JSON body together."""

    database: sqlite3.Connection
    values: Mapping[str, Any]

    def get(self, name: str, kind: type[Value]) -> Value | None:
        value = self.values.get(name)
        if value is not None and type(value) is not kind:
            raise WrongCallError(f"The request's {name} is of the wrong kind. Reload the page.")
        return value

    def need(self, name: str, kind: type[Value]) -> Value:
        if (value := self.get(name, kind)) is None:
            raise WrongCallError(f"The request has no {name}. Reload the page.")
        return value


def as_response(answer: object, status: int = 200) -> Response:
    if isinstance(answer, Response):
        return answer
    if isinstance(answer, Image):
        return Response(
            encoded(answer, "JPEG"), media_type="image/jpeg", headers={"Cache-Control": "private, max-age=600"}
        )
    return Response(json.dumps(answer), status, media_type="application/json")


def download(data: bytes, name: str, kind: str) -> Response:
    return Response(data, media_type=kind, headers={"Content-Disposition": f'attachment; filename="{name}"'})


async def _body(request: Request) -> dict[str, Any]:
    async with received(request, _LARGEST_BODY) as file:
        try:
            return dict(json.loads(file.read() or b"{}"))
        except (ValueError, TypeError, RecursionError) as error:
            raise WrongCallError("The request is not a JSON object. Reload the page.") from error


def route(store: Path, method: str, path: str, answer: Callable[[Call], object]) -> Route:
    """`answer` runs in a thread, and returns plain data, a picture or a response."""

    def respond(values: Mapping[str, Any]) -> Response:
        with open_store(store) as database:
            return as_response(answer(Call(database, values)))

    async def endpoint(request: Request) -> Response:
        body = await _body(request) if method == "POST" else {}
        return await run_in_threadpool(respond, {**request.query_params, **body, **request.path_params})

    return Route(f"/api/{path}", endpoint, methods=[method])


def _refusal(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        response = as_response({"message": error.detail}, error.status_code)
        response.headers.update(error.headers or {})
        return response
    return as_response({"message": str(error)}, 400 if isinstance(error, WrongCallError | ClientDisconnect) else 409)


def application(key: str, page: str, routes: list[BaseRoute]) -> Starlette:
    async def static(request: Request) -> Response:
        if (file := _STATIC.get(request.path_params.get("name", page))) is None:
            raise HTTPException(404, "There is no such page. Scan the QR code again.")
        return FileResponse(file, media_type=_TYPES[file.suffix], headers={"Cache-Control": "no-cache"})

    mount = Mount(f"/{key}", routes=[*routes, Route("/", static), Route("/{name}", static)])
    return Starlette(
        routes=[mount], exception_handlers=dict.fromkeys((TownscanError, HTTPException, ClientDisconnect), _refusal)
    )
