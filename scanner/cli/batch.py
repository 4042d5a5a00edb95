"""`townscan batch`."""

import json
import sys
from collections import Counter
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, progressbar

from scanner.cli.console import tell
from scanner.cli.options import CardFile, CardName
from scanner.errors import WrongCallError
from scanner.saving import replacing
from scanner.townbyturn.result import FORMAT
from scanner.townbyturn.rules import find_card, load_deck
from scanner.wording import counted

_OPENING = json.dumps({"format": FORMAT, "file": ""})[:-3].encode()


def _holds_records(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_OPENING)) == _OPENING


def batch(
    paths: Annotated[list[str], Argument(metavar="PATH...", help="Photos, PDFs and folders of them.")],
    out: Annotated[Path, Option(metavar="RESULTS.jsonl", help="Where the records go.", readable=False)],
    card: CardName = None,
    cards: CardFile = None,
    jobs: Annotated[int | None, Option(metavar="N", help="Cores to use. Default: all.")] = None,
) -> None:
    """Score every map in some folders."""
    from scanner.archive.batch import score_files
    from scanner.archive.walk import find_files

    if out.suffix.lower() not in (".jsonl", ".ndjson"):
        raise WrongCallError(f"{out}: the records are JSON Lines. End the name with .jsonl.")
    deck, listing, counts = load_deck(cards), find_files(paths), Counter[str]()
    scored = score_files(listing.files, None if card is None else find_card(card, deck), deck, jobs, None)
    problems = []
    with (
        replacing(out, _holds_records) as file,
        progressbar(scored, len(listing.files), file=sys.stderr, hidden=not sys.stderr.isatty(), show_pos=True) as bar,
    ):
        for records in bar:
            counts["passed over"] += not records
            for record in records:
                file.write(json.dumps(record).encode() + b"\n")
                counts.update([record["status"], *["scored"] * (record["score"] is not None)])
                problems += [f"{record['file']}: {record['message']}"] if record["status"] == "error" else []
    for problem in problems:
        tell(problem)
    tell(
        f"{counted(counts['sure'] + counts['unsure'], 'map')}: {counts['sure']} sure, {counts['unsure']} unsure. "
        f"{counts['no-map']} with no map, {counts['error']} unreadable, "
        f"{counts['passed over'] + listing.passed_over} passed over. The records are in {out}."
    )
    raise Exit(bool(counts["error"] or not counts["scored"]))
