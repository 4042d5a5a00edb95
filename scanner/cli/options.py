"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

CardName = Annotated[
    str | None,
    Option(
        "--card", metavar="CARD", help="A number, a word or two, or a card's whole text. Default: read from the map."
    ),
]
CardFile = Annotated[
    Path | None, Option("--cards", metavar="FILE", help="Add the home-made cards in this file.", readable=False)
]
Fixes = Annotated[
    list[str] | None,
    Option("--fix", metavar="FIX", help="A players' ruling, such as B2-C2=road, B2-C2=none, drum=B4 or turn=90."),
]
AsJson = Annotated[bool, Option("--json", help="Print JSON, a line for each record.")]
PageNumber = Annotated[int | None, Option("--page", metavar="N", help="Only this page of a PDF or TIFF.")]
MapNumber = Annotated[int | None, Option("--map", metavar="N", help="Only this map of a page, in reading order.")]
Jobs = Annotated[int | None, Option("--jobs", metavar="N", help="Cores to use. Default: all.")]
Ask = Annotated[bool, Option("--ask", help="Walk through the open questions.")]
Overlay = Annotated[Path | None, Option(metavar="OUT.png", help="Save a picture of what was read.", readable=False)]
