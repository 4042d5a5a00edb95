"""`townscan batch`."""

import os
import shlex
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, progressbar

from scanner.cli.console import tell
from scanner.cli.options import CardFile, CardName, Jobs
from scanner.townbyturn.rules import find_card, load_deck
from scanner.wording import counted, printable

_MOST_LISTED = 20
_INTERRUPTED = 130


@contextmanager
def _progress(count: int) -> Iterator[Callable[[], None]]:
    with progressbar(length=count, file=sys.stderr, hidden=not sys.stderr.isatty(), show_pos=True) as bar:
        yield lambda: bar.update(1)


def batch(
    paths: Annotated[list[str], Argument(metavar="PATH...", help="Photos, PDFs, folders and zip files.")],
    out: Annotated[
        Path, Option(metavar="RESULTS", help="A .jsonl or .csv file. The store is kept beside it.", readable=False)
    ],
    report: Annotated[
        Path | None, Option(metavar="OUT.html", help="Also write a page of totals and pictures.", readable=False)
    ] = None,
    expected: Annotated[
        Path | None, Option(metavar="SCORES.csv", help="Compare with what people wrote down.", readable=False)
    ] = None,
    card: CardName = None,
    cards: CardFile = None,
    jobs: Jobs = None,
) -> None:
    """Score a whole archive. Run again, it reads only what is new."""
    from scanner.archive.batch import run_batch
    from scanner.archive.report import summary
    from scanner.archive.rows import open_questions, record_place

    deck = load_deck(cards)
    try:
        outcome = run_batch(
            paths,
            out,
            None if card is None else find_card(card, deck),
            deck,
            expected,
            report,
            jobs,
            progress=_progress,
        )
    except KeyboardInterrupt:
        tell("Stopped. Run the same command again to carry on.")
        raise Exit(_INTERRUPTED) from None
    for remark in outcome.remarks:
        print(printable(remark))
    errors = [record for record in outcome.records if record["status"] == "error"]
    for record in errors[:_MOST_LISTED]:
        tell(f"{record_place(record)}: {record['message']}")
    for copy in outcome.set_aside:
        tell(f"The earlier export had been edited, so it is kept as {copy}.")
    tell(f"{summary(outcome.records)}; {counted(outcome.read, 'file')} newly read, {outcome.passed_over} passed over.")
    if expected:
        tell(f"{counted(len(outcome.remarks), 'disagreement')} with {expected}.")
    doubtful = sum(bool(open_questions(record)) for record in outcome.records)
    command = (subprocess.list2cmdline if os.name == "nt" else shlex.join)(
        ["townscan", "review", f"./{out}" if str(out).startswith("-") else str(out)]
    )
    tell(
        f"{counted(doubtful, 'map')} to settle: {command}"
        if doubtful
        else f"Nothing to settle. To look through them: {command}"
    )
    raise Exit(bool(errors) or all(record["score"] is None for record in outcome.records))
