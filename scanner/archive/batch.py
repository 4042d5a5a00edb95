"""Score every picture under some paths."""

import tempfile
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TypeAlias

from scanner.archive.archive import Archive, Outcome, Settings
from scanner.archive.expected import read_notes
from scanner.errors import TownscanError, WrongCallError
from scanner.intake.listing import Paths, list_files
from scanner.townbyturn.rules import Card, Deck

Progress: TypeAlias = Callable[[int], AbstractContextManager[Callable[[], None]]]
"""Given the number of files, something to call as each is done."""


def run_batch(
    paths: Paths,
    out: Path | None,
    card: Card | None,
    deck: Deck,
    expected: Path | None = None,
    report: Path | None = None,
    jobs: int | None = None,
    executor: Executor | None = None,
    progress: Progress = lambda count: nullcontext(lambda: None),
) -> Outcome:
    """Without `out`, nothing is kept."""
    if jobs is not None and jobs < 1:
        raise WrongCallError(f"{jobs} jobs would do nothing. Give 1 or more.")
    with tempfile.TemporaryDirectory() if out is None else nullcontext("") as scratch:
        archive = Archive(out or Path(scratch, "results.jsonl"))
        archive.check_targets(report)
        if expected and out and expected.resolve() == out.resolve():
            raise WrongCallError(
                f"{out} cannot be both the written scores and the results. Choose another name for --out."
            )
        notes = read_notes(expected, deck) if expected else []
        home_made = [str(known) for known in deck if known.number is None]
        settings = Settings(
            str(card) if card else None, home_made, notes, archive.from_folder(report) if report else None
        )
        listing = list_files(paths)
        if out and out.exists() and all(item.named and not Path(item.location.path).exists() for item in listing.items):
            raise TownscanError(
                f"There is nothing to score under those paths, so {out} is left as it is. Check their names."
            )
        with progress(len(listing.items)) as advance:
            return archive.update(listing, settings, jobs, executor, advance)
