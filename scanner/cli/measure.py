"""`townscan measure`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit

from scanner.cli.options import AsJson, CardFile, Jobs
from scanner.townbyturn.rules import load_deck
from scanner.wording import printable


def measure(
    answers: Annotated[
        Path, Argument(metavar="ANSWERS.jsonl", help="Records that you have confirmed or corrected.", readable=False)
    ],
    cards: CardFile = None,
    jobs: Jobs = None,
    as_json: AsJson = False,
) -> None:
    """Measure the scorer on your own sheets."""
    from scanner.archive import measure as measuring

    marked = measuring.measure(answers, load_deck(cards), jobs)
    misses = [str(one) for one in marked if not one.right]
    if as_json:
        print(json.dumps(measuring.figures(marked) | {"misses": misses}))
    else:
        print(*map(printable, misses), measuring.headline(marked), sep="\n")
    raise Exit(any(one.record["status"] == "error" for one in marked))
