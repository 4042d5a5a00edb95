"""The commands, and the one place where an error becomes a line and an exit status."""

import sys
from typing import Annotated

import typer

from scanner.cli import squaretown
from scanner.cli.batch import batch
from scanner.cli.cards import cards
from scanner.cli.check import check
from scanner.cli.console import prepare_streams, tell
from scanner.cli.measure import measure
from scanner.cli.pages import review, serve
from scanner.cli.printing import print_kit
from scanner.cli.score import score
from scanner.errors import TownscanError
from scanner.package import VERSION

app = typer.Typer(
    help="Score Town by Turn maps from photos, and referee Squaretown.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _version(asked: bool) -> None:
    if asked:
        print(f"townscan {VERSION}")
        raise typer.Exit


@app.callback()
def _main(
    version: Annotated[bool, typer.Option("--version", callback=_version, help="Show the version.")] = False,
) -> None:
    pass


for command in (score, check, batch, review, serve, cards, measure):
    app.command()(command)
app.command("print")(print_kit)
app.add_typer(squaretown.app, name="squaretown")


def run(arguments: list[str] | None = None) -> None:
    prepare_streams()
    try:
        app(arguments, prog_name="townscan")
    except TownscanError as error:
        tell(error)
        sys.exit(error.exit_status)
