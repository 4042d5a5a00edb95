"""`townscan serve` and `townscan review`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from scanner.cli.options import CardFile
from scanner.townbyturn.rules import load_deck

Port = Annotated[int, Option(min=0, max=65535, metavar="N", help="0 takes any free port.")]


def serve(
    host: Annotated[
        str, Option("--host", metavar="HOST", help="127.0.0.1 keeps the page to this machine.")
    ] = "0.0.0.0",
    port: Port = 8470,
    data: Annotated[
        Path | None,
        Option(
            metavar="FOLDER",
            envvar="TOWNSCAN_DATA",
            help="Where games are kept. Default: your data folder.",
            readable=False,
        ),
    ] = None,
    new_key: Annotated[bool, Option("--new-key", help="Shut out every phone that has the old address.")] = False,
    cards: CardFile = None,
) -> None:
    """Serve the page for phones at the table."""
    from scanner.web.serving import serve_night

    serve_night(host, port, data, load_deck(cards), new_key)


def review(
    results: Annotated[
        Path, Argument(metavar="RESULTS", help="The .csv or .jsonl file that a batch wrote.", readable=False)
    ],
    port: Port = 0,
    new: Annotated[bool, Option("--new", help="Start an empty archive, to drop a folder on.")] = False,
    cards: CardFile = None,
) -> None:
    """Answer an archive's open questions in a browser."""
    from scanner.web.serving import serve_review

    serve_review(results, port, new, load_deck(cards))
