"""`townscan score`."""

import json
from collections.abc import Iterable
from itertools import chain
from typing import Annotated

from typer import Argument, Exit, Option

from scanner import api
from scanner.cli.ask import ask as ask_players
from scanner.cli.console import tell
from scanner.cli.inputs import with_pictures
from scanner.cli.maps import one_map_at_most, results_under
from scanner.cli.options import AsJson, Ask, CardFile, CardName, Fixes, MapNumber, Overlay, PageNumber
from scanner.errors import TownscanError, WrongCallError
from scanner.townbyturn.result import Result
from scanner.townbyturn.rules import find_card, load_deck
from scanner.townbyturn.rulings import parse_fixes
from scanner.townbyturn.totals import total_game


def _show(results: Iterable[Result], as_json: bool, describe: bool, extra: dict[str, object]) -> bool:
    """Whether every input got a score."""
    scored, failed, gap = dict[str | None, bool](), False, ""
    for result in results:
        scored[result.file] = scored.get(result.file, False) or result.score is not None
        failed |= result.status == "error" or (result.town is not None and result.score is None)
        if as_json:
            print(json.dumps(result.to_dict() | extra), flush=True)
        elif result.town:
            print(gap + (f"{result.place}.\n{result.describe()}" if describe else str(result)), flush=True)
            gap = "\n"
        if not result.town:
            tell(result)
    return all(scored.values()) and not failed


def score(
    photos: Annotated[
        list[str] | None, Argument(metavar="PHOTO...", help="Photos, scans or PDFs.", show_default=False)
    ] = None,
    card: CardName = None,
    cards: CardFile = None,
    fixes: Fixes = None,
    ask: Ask = False,
    typed: Annotated[
        list[str] | None, Option(metavar="MAP", help='Score a typed map, such as "A1-B1 B1-B2 drum=B4".')
    ] = None,
    as_json: AsJson = False,
    describe: Annotated[bool, Option("--describe", help="Give sentences to read aloud, not a diagram.")] = False,
    overlay: Overlay = None,
    game: Annotated[bool, Option("--game", help="Add three maps up as one game.")] = False,
    open_planning: Annotated[bool, Option("--open-planning", help="The game allowed talk about routes.")] = False,
    page: PageNumber = None,
    map_number: MapNumber = None,
) -> None:
    """Score finished maps."""
    if not (photos or typed):
        raise WrongCallError("There is nothing to score. Name a photo, as in: townscan score map.jpg")
    if open_planning and not game:
        raise WrongCallError("--open-planning labels a game's total. Add --game.")
    deck = load_deck(cards)
    given = None if card is None else find_card(card, deck)
    parse_fixes(fixes or [], deck)  # a slip is reported before any photo is read
    results: Iterable[Result] = chain(
        results_under(photos or [], given, deck, page, map_number),
        [api.score_typed(text, given, deck=deck) for text in typed or ()],
    )
    if fixes:
        results = [result.fix(*fixes) for result in one_map_at_most(results, "--fix")]
    if ask:
        results = map(ask_players, results)
    if overlay:
        results = with_pictures(results, lambda result: result.town, Result.overlay, overlay)
    if not game:
        raise Exit(not _show(results, as_json, describe, {}))

    results = list(results)
    try:
        total = total_game(results, open_planning)
    except TownscanError as error:
        if _show(results, as_json, describe, {"game": None}):
            raise
        raise TownscanError(str(error)) from error  # the call was right, and a photo fell short
    all_scored = _show(results, as_json, describe, {"game": total.to_dict()})
    if not as_json:
        print(f"\n{total}")
    raise Exit(not all_scored)
