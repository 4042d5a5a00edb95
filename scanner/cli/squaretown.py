"""`townscan squaretown` and its commands."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option, Typer

from scanner.cli.ask import ask as ask_players
from scanner.cli.console import tell
from scanner.cli.inputs import one_at_most, sheets_under, with_pictures
from scanner.cli.options import AsJson, Ask, Overlay
from scanner.cli.printing import Output, PaperSize
from scanner.errors import TownscanError, WrongCallError
from scanner.paperwork import Paper, print_to
from scanner.pictures import save_picture
from scanner.wording import counted, sentence, wrapped

if TYPE_CHECKING:  # imported late, so that the other game's commands do not wait for it
    from scanner.squaretown import Scan
    from scanner.squaretown.rules.moves import Route
    from scanner.squaretown.rules.town import Spot, Town

app = Typer(help="Scan Squaretown boards, join them into a town, and settle moves.", no_args_is_help=True)
Boards = Annotated[list[str], Argument(metavar="BOARD...", help="Photos, scans, PDFs, or records saved from --json.")]
Fixes = Annotated[
    list[str] | None, Option("--fix", metavar="FIX", help="A ruling, such as 3-4=joined, 12=none or crown=17.")
]
Arrangement = Annotated[
    str | None, Option("--layout", metavar="ROWS", help='Such as "A B / C ."; B90 turns B. Default: a compact block.')
]
Picture = Annotated[Path | None, Option(metavar="OUT.png", help="Save the town as one picture.", readable=False)]


def _scans(paths: list[str], fixes: list[str] | None = None) -> Iterable[Scan]:
    from scanner.squaretown import Scan, scan_boards

    def read(name: str, photo: str | bytes) -> Iterator[Scan]:
        return (replace(scan, file=scan.file or name) for scan in scan_boards(photo))

    scans = sheets_under(paths, read, lambda name, message: Scan(name, message=message))
    if not fixes:
        return scans
    refusal = "--fix is about one board, but there are several. Give one, and save it with --json to join it later."
    return [scan.fix(*fixes) for scan in one_at_most(scans, lambda scan: scan.board, refusal)]


def _show(scans: Iterable[Scan], as_json: bool, text: Callable[[Scan], str]) -> None:
    read, failed, gap = dict[str | None, bool](), False, ""
    for scan in scans:
        read[scan.file], failed = read.get(scan.file) or bool(scan.board), failed or scan.status == "error"
        if as_json or scan.board:
            print(json.dumps(scan.to_dict()) if as_json else gap + text(scan), flush=True)
            gap = "\n"
        if not scan.board:
            tell(scan)
    raise Exit(failed or not all(read.values()))


def _keep_squares(scans: Iterable[Scan], folder: Path) -> Iterator[Scan]:
    from scanner.squaretown.api import with_photo
    from scanner.squaretown.present.pictures import closeup
    from scanner.squaretown.scan import centre

    for number, scan in enumerate(map(with_photo, scans), 1):
        for square in scan.board.written if scan.board else ():
            save_picture(closeup(scan, centre(scan.outlines[square])), folder / f"board-{number}-square-{square}.jpg")
        yield scan


@app.command()
def scan(
    boards: Boards,
    fixes: Fixes = None,
    ask: Ask = False,
    as_json: AsJson = False,
    overlay: Overlay = None,
    squares: Annotated[
        Path | None, Option(metavar="FOLDER", help="Save each written square's picture.", readable=False)
    ] = None,
) -> None:
    """Read the squares, exits, crown and writing of boards."""
    from scanner.squaretown.api import with_photo

    scans = _scans(boards, fixes)
    if ask:
        scans = map(ask_players, scans)
    if overlay:
        scans = with_pictures(scans, lambda scan: scan.board, lambda scan: with_photo(scan).overlay(), overlay)
    _show(_keep_squares(scans, squares) if squares else scans, as_json, str)


@app.command()
def check(boards: Boards, fixes: Fixes = None, as_json: AsJson = False) -> None:
    """Tell a board's author what to put right."""
    from scanner.squaretown.present.text import review

    _show(_scans(boards, fixes), as_json, review)


def _town(paths: list[str], layout: str | None) -> tuple[list[Scan], Town]:
    """A page with no board is passed over only if its file has others."""
    from scanner.squaretown import join_town
    from scanner.squaretown.rules.town import MOST_BOARDS

    scans: list[Scan] = []
    misses: list[Scan] = []
    for scan in _scans(paths):
        (scans if scan.board else misses).append(replace(scan, photo=scan.photo and scan.photo.copy()))
        if len(scans) > MOST_BOARDS:
            break
    for miss in misses:
        if miss.status == "error" or all(scan.file != miss.file for scan in scans):
            raise TownscanError(str(miss))
    for scan in scans:
        if scan.questions:
            tell(f"{scan.place} has {counted(len(scan.questions), 'open question')}: see `townscan squaretown scan`.")
    return scans, join_town(scans, layout)


def _draw(path: Path | None, scans: list[Scan], town: Town, routes: dict[Spot, Route] | None = None) -> None:
    if path:
        from scanner.squaretown.api import with_photo
        from scanner.squaretown.present.pictures import draw_town

        save_picture(draw_town([with_photo(scan) for scan in scans], town, routes), path)


@app.command()
def join(boards: Boards, layout: Arrangement = None, picture: Picture = None, as_json: AsJson = False) -> None:
    """Lay three or more boards side by side. They are lettered from A, in order."""
    from scanner.squaretown.present.text import town_text
    from scanner.squaretown.rules.town import FEWEST_BOARDS, layout_text, warnings

    scans, town = _town(boards, layout)
    if len(scans) < FEWEST_BOARDS:
        raise WrongCallError(f"{warnings(town)[0]} Give more.")
    _draw(picture, scans, town)
    record = {
        "boards": [scan.file for scan in scans],
        "layout": layout_text(town.layout),
        "seams": [list(map(str, seam)) for seam in town.seams],
        "warnings": warnings(town),
        "sure": not any(scan.questions for scan in scans),
    }
    print(json.dumps(record) if as_json else town_text(scans, town))


@app.command()
def move(
    boards: Boards,
    start: Annotated[str, Option("--from", metavar="SQUARE", help="Where the pawn stands, such as A12.")],
    roll: Annotated[int, Option(metavar="N", help="How many squares it moves.")],
    claim: Annotated[str | None, Option("--to", metavar="SQUARE", help="An end that somebody claims.")] = None,
    closed: Annotated[list[str] | None, Option(metavar="SQUARE", help="A square that has been closed.")] = None,
    layout: Arrangement = None,
    picture: Picture = None,
    as_json: AsJson = False,
) -> None:
    """Settle where a pawn may end its move."""
    from scanner.squaretown.rules.moves import legal_ends, route_text, why_not

    scans, town = _town(boards, layout)
    spot, end, shut = town.spot(start), town.spot(claim) if claim else None, set(map(town.spot, closed or ()))
    ends = legal_ends(town, spot, roll, shut)
    reason = why_not(town, spot, roll, end, shut) if end and end not in ends else None
    _draw(picture, scans, town, ends)
    if as_json:
        routes = {str(end): list(map(str, route)) for end, route in ends.items()}
        claimed = end and {"end": str(end), "legal": not reason, "reason": reason}
        sure = not any(scan.questions for scan in scans)
        print(json.dumps({"from": str(spot), "roll": roll, "ends": routes, "claim": claimed, "sure": sure}))
        return
    if end:
        print(*wrapped("", f"{end} is not legal. {sentence(reason)}" if reason else f"{end} is legal."), sep="\n")
    print(f"From {spot}, a move of {roll} has {counted(len(ends), 'legal end')}:")
    for legal, route in ends.items():
        print(f"  {legal!s:<5}{route_text(route, roll)}")


@app.command("print")
def print_kit(out: Output, paper: PaperSize = Paper.A4) -> None:
    """Make a PDF of four blank boards, tokens and the rules."""
    from scanner.squaretown.present.kit import draw_kit

    print_to(out, "Squaretown kit", paper, False, draw_kit)
    tell(f"The kit is in {out}.")
