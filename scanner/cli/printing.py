"""`townscan print`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from scanner.cli.console import tell
from scanner.cli.options import CardFile
from scanner.paperwork import Paper, print_to
from scanner.townbyturn.present.kit import draw_kit
from scanner.townbyturn.rules import load_deck

Output = Annotated[Path, Argument(metavar="OUT.pdf", help="Where the PDF goes.", readable=False)]
PaperSize = Annotated[Paper, Option(case_sensitive=False, help="The size of the paper.")]


def print_kit(
    out: Output,
    paper: PaperSize = Paper.A4,
    large: Annotated[bool, Option("--large-print", help="Type of 18 points or more.")] = False,
    maps: Annotated[int, Option(min=0, max=300, metavar="N", help="How many blank maps.")] = 3,
    cards: CardFile = None,
) -> None:
    """Make a PDF of blank maps, the cards, a score slip and the rules."""
    deck = load_deck(cards)
    print_to(out, "Town by Turn kit", paper, large, lambda press: draw_kit(press, deck, maps))
    tell(f"The kit is in {out}.")
