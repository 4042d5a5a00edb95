"""Start a server, and tell people how to reach it."""

import io
import secrets
import signal
import socket
import sys
import threading
import webbrowser
from contextlib import suppress
from dataclasses import asdict
from ipaddress import ip_address
from pathlib import Path

import ifaddr
import platformdirs
import segno
import uvicorn
from starlette.types import ASGIApp

from scanner.archive.archive import Archive, Settings
from scanner.errors import TownscanError, WrongCallError
from scanner.store import SUFFIX, keep_setting, open_store, setting, transaction
from scanner.townbyturn.rules import Deck
from scanner.townbyturn.rules.deck import with_cards
from scanner.web.guard import Guard
from scanner.web.night import Night
from scanner.web.review import Review
from scanner.web.routing import application
from scanner.web.squaretown import squaretown_routes
from scanner.web.uploads import Uploads

_PATIENCE = 60  # seconds without a phone before advice is given
_ADVICE = """No phone has joined yet. Things to try:
  - Put the phone on the same Wi-Fi as this computer.
  - Let Python through this computer's firewall, for private networks.
  - Guest Wi-Fi often keeps devices apart. Turn on a phone's hotspot, join this computer to it, and start again."""


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
        # asyncio leaves this off for a socket that it did not make, and each answer would then wait 40 ms.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return listener
    except (OSError, UnicodeError) as error:
        raise TownscanError(
            f"Nothing can be served at {host}, port {port} ({error}). "
            "Stop the other server, or try another --port or --host."
        ) from error


def _run(app: ASGIApp, listener: socket.socket) -> None:
    """Until Ctrl-C or a request to terminate, after either of which the caller tidies up."""
    config = uvicorn.Config(
        app, log_level="warning", access_log=False, proxy_headers=False, ws="none", timeout_graceful_shutdown=3
    )
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), listener:
        uvicorn.Server(config).run([listener])


def addresses(host: str) -> list[tuple[str, str]]:
    """Each network's name and this machine's address on it, home networks first."""
    if host not in ("0.0.0.0", "::", ""):
        return [("", f"[{host}]" if ":" in host else host)]
    found = [
        (adapter.nice_name, ip.ip) for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)
    ]
    found = [(name, ip) for name, ip in found if not (ip_address(ip).is_loopback or ip_address(ip).is_link_local)]
    return sorted(found, key=lambda pair: not pair[1].startswith("192.168.")) or [("", "127.0.0.1")]


def _qr_code(url: str) -> str:
    """In half blocks where the terminal can show them."""
    segno.make(url, error="l").terminal(
        code := io.StringIO(), compact="utf" in (sys.stdout.encoding or "").lower(), border=2
    )
    return code.getvalue()


def _key(store: Path, new: bool) -> str:
    with open_store(store) as database, transaction(database):
        if new or not setting(database, "key"):
            keep_setting(database, "key", secrets.token_urlsafe(16))
        return setting(database, "key")


def serve_night(host: str, port: int, folder: Path | None, deck: Deck, new_key: bool) -> None:
    store = (folder or platformdirs.user_data_path("townscan", appauthor=False)) / f"games{SUFFIX}"
    key, joined = _key(store, new_key), threading.Event()
    store.chmod(0o600)  # it holds the key
    listener = _listen("0.0.0.0" if host == "::" else host, port)
    here = addresses(host)
    for network, address in here:
        url = f"http://{address}:{listener.getsockname()[1]}/{key}/"
        print(f"{_qr_code(url)}{f'On {network}: ' if len(here) > 1 else ''}{url}\n")
    local = here[0][1].startswith(("127.", "localhost", "[::1]"))
    print(
        "Only this machine can open it." if local else "Scan the code with a phone on the same Wi-Fi.",
        "Ctrl-C stops the server.",
        flush=True,
    )

    def admitted(address: str) -> None:
        if not address.startswith("127.") and address not in (own for _, own in here):
            joined.set()

    def advise() -> None:
        if not (local or joined.wait(_PATIENCE)):
            print(_ADVICE, file=sys.stderr, flush=True)

    threading.Thread(target=advise, daemon=True).start()
    uploads = Uploads(store)
    routes = [*Night(store, deck).routes(uploads), *squaretown_routes(store, uploads)]
    _run(Guard(application(key, "night.html", routes), key, admitted), listener)


def serve_review(results: Path, port: int, new: bool, deck: Deck) -> None:
    archive = Archive(results)
    if not (new or archive.store.exists()):
        raise WrongCallError(
            f"{results} has no store ({archive.store.name}) beside it. "
            "Run `townscan batch` first, or add --new to start from a dropped folder."
        )
    archive.check_targets(None)
    with open_store(archive.store) as database:
        if (settings := archive.settings(database)) is None:
            if not new:
                raise WrongCallError(
                    f"No batch has written {results.name} here. Check the name, or run `townscan batch` first."
                )
            settings = Settings(home_made=[str(card) for card in deck if card.number is None])
            keep_setting(database, f"output {results.name}", asdict(settings))
    review, key = Review(archive, with_cards(settings.deck, deck)), secrets.token_urlsafe(16)
    listener = _listen("127.0.0.1", port)
    url = f"http://127.0.0.1:{listener.getsockname()[1]}/{key}/"
    print(f"{url}\nOpen that in a browser. Answers are saved at once; Ctrl-C stops the server.", flush=True)
    if sys.stdout.isatty():
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
    review.changed()  # the last run may have been killed before its export
    _run(Guard(application(key, "review.html", review.routes()), key), listener)
    if problem := review.close():
        raise TownscanError(problem)
