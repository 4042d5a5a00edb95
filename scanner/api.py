"""What programs call. Each function imports the slow libraries only when it runs."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from scanner.errors import WrongCallError
from scanner.townbyturn.result import Result
from scanner.townbyturn.rules import Card, Deck, TownMap, find_card, printed_deck
from scanner.townbyturn.rules.cells import parse_cell_pair
from scanner.townbyturn.rules.deck import card_of
from scanner.wording import counted

if TYPE_CHECKING:
    from collections.abc import Iterator
    from concurrent.futures import Executor

    from scanner.ink.grid import Grid
    from scanner.intake.listing import Paths
    from scanner.intake.sources import Source
    from scanner.townbyturn.dispute import Dispute

GRID_SIZES = range(2, 17)


def _card_and_deck(card: str | int | Card | None, deck: Deck | None) -> tuple[Card | None, Deck]:
    deck = deck or printed_deck()
    return None if card is None else find_card(card, deck), deck


def score_maps(
    photo: Source,
    card: str | int | Card | None = None,
    *,
    deck: Deck | None = None,
    page: int | None = None,
    map: int | None = None,
) -> Iterator[Result]:
    """A result for each map in a photo or file, in reading order, and one for each page that has none.

    `page` and `map` count from 1. A file that cannot be read gives a result whose status is `error`.
    """
    from scanner.townbyturn.photos import score_source

    results = score_source(photo, *_card_and_deck(card, deck), page)
    return results if map is None else _only_map(results, map)


def _only_map(results: Iterator[Result], number: int) -> Iterator[Result]:
    most = 0
    for result in results:
        most = max(most, result.map or 0)
        if result.map in (None, number):
            yield result
    if most and not 1 <= number <= most:
        raise WrongCallError(f"There is no map {number}: the page has {counted(most, 'map')}.")


def score_photo(
    photo: Source,
    card: str | int | Card | None = None,
    *,
    deck: Deck | None = None,
    page: int | None = None,
    map: int | None = None,
) -> Result:
    """Score the first map in a photo: a path, bytes, a PIL image or an RGB array."""
    misses: list[Result] = []
    for result in score_maps(photo, card, deck=deck, page=page, map=map):
        if result.town:
            return result
        misses = misses or [result]
    return misses[0]


def score_typed(text: str, card: str | int | Card | None = None, *, deck: Deck | None = None) -> Result:
    """Score a map in its one-line form, such as `A1-B1 B1-B2 drum=B4`. Its words can stand in for the card."""
    given, deck = _card_and_deck(card, deck)
    town = TownMap.parse(text)
    return Result("sure", card=given or card_of(town, deck), town=town, deck=deck)


def check(photo: Source | Result, *cells: str, card: str | int | Card | None = None) -> Dispute:
    """Rule on whether two cells (`"B2", "C2"` or `"B2-C2"`) are joined, in a photo or in a result already read."""
    pair = parse_cell_pair(" ".join(cells))
    from scanner.townbyturn.dispute import settle

    if isinstance(photo, Result):
        return settle(photo if card is None else photo.fix(f"card={card}"), *pair)
    return settle(score_photo(photo, card), *pair)


def find_grids(photo: Source, size: int = 4) -> list[Grid]:
    """Every whole size×size grid on the first page, best first. Each has `corners`: 4×2 pixels, clockwise."""
    from scanner.ink.finder import find_page_grids
    from scanner.intake.sources import open_pages

    if size not in GRID_SIZES:
        raise WrongCallError(f"A grid cannot have size {size}. Give one from {GRID_SIZES[0]} to {GRID_SIZES[-1]}.")
    return [grid for grid in find_page_grids(next(open_pages(photo)), size) if not grid.cut_at]


def score_batch(
    paths: Paths,
    card: str | int | Card | None = None,
    *,
    deck: Deck | None = None,
    out: str | Path | None = None,
    report: str | Path | None = None,
    expected: str | Path | None = None,
    jobs: int | None = None,
    executor: Executor | None = None,
) -> list[dict[str, Any]]:
    """The records of every picture under some paths, in a stable order, read on `jobs` cores or by an `executor`.

    With `out`, it works as `townscan batch` does: results are stored, exported, and not read twice.
    """
    from scanner.archive.batch import run_batch

    results, scores, page = (None if path is None else Path(path) for path in (out, expected, report))
    return run_batch(paths, results, *_card_and_deck(card, deck), scores, page, jobs, executor).records
