"""Score every map in a photo or file."""

from collections.abc import Iterator
from dataclasses import replace

from scanner.arrays import Points
from scanner.errors import UnreadableFileError, WrongCallError
from scanner.ink.finder import find_page_grids, grid_at, in_reading_order
from scanner.ink.grid import Grid
from scanner.ink.track import shows_track
from scanner.intake.page import Page
from scanner.intake.sources import Source, open_pages, source_name
from scanner.townbyturn.reading import read_map
from scanner.townbyturn.result import Reading, Result
from scanner.townbyturn.rules import Card, Deck, TownMap
from scanner.townbyturn.rules.cells import SIZE
from scanner.townbyturn.rulings import Rulings
from scanner.townbyturn.verdict import verdict
from scanner.wording import counted, listed

MOST_MAPS = 12  # on one page
_NO_GRID = "no 4x4 grid was found. Take the photo from above, with the whole grid in view and in focus."
_A_BOARD = (
    "this looks like a Squaretown board, not a Town by Turn map. "
    "Use `townscan squaretown scan`, or Squaretown on the page."
)
_BLANK = "the grid is blank. Photograph the map once it has been played."
_PLAINLY_A_GRID = 0.8  # the quality at which a cut-off grid is mentioned beside whole ones


def _cut_off(grid: Grid) -> str:
    edges = f"{listed(grid.cut_at)} {'edge is' if len(grid.cut_at) == 1 else 'edges are'}"
    return f"the grid's {edges} outside the photo. Step back and take it again."


def _score_maps(page: Page, blank: Result, card: Card | None, deck: Deck) -> list[Result]:
    grids = find_page_grids(page, SIZE)
    maps, misses = [], []
    for grid in in_reading_order([grid for grid in grids if not grid.cut_at][:MOST_MAPS]):
        evidence, judged = read_map(page, grid, card, deck)
        if judged.town == TownMap():
            misses.append(_BLANK)
        else:
            maps.append(blank.with_reading(Reading(evidence, judged, card, page)))
    cut = [grid for grid in grids if grid.cut_at]
    if not maps:
        misses = misses or ([_A_BOARD] if shows_track(page) else [*map(_cut_off, cut), _NO_GRID])
        return [replace(blank, message=misses[0])]
    maps += [replace(blank, message=_cut_off(grid)) for grid in cut if grid.quality > _PLAINLY_A_GRID]
    return [replace(result, map=number) for number, result in enumerate(maps, 1)]


def score_page(page: Page, name: str | None, number: int, card: Card | None, deck: Deck) -> list[Result]:
    """One result for each map, in reading order, or one that says why there is none."""
    try:
        return _score_maps(page, Result("no-map", name, number, deck=deck), card, deck)
    except UnreadableFileError as error:
        return [Result("error", name, number, message=str(error), deck=deck)]


def score_source(source: Source, card: Card | None, deck: Deck, only: int | None = None) -> Iterator[Result]:
    """All pages, or `only` one. A page that cannot be decoded costs only its own result."""
    name, number = source_name(source), 0
    try:
        for number, page in enumerate(open_pages(source), 1):
            if only in (None, number):
                yield from score_page(page, name, number, card, deck)
    except UnreadableFileError as error:
        yield Result("error", name, message=str(error), deck=deck)
        return
    if only is not None and not 1 <= only <= number:
        raise WrongCallError(f"There is no page {only}: {name or 'the file'} has {counted(number, 'page')}.")


def score_at(result: Result, page: Page, corners: Points, card: Card | None) -> Result:
    """Read the map again, from corners that a person has placed. Their rulings stay."""
    evidence, _ = read_map(page, grid_at(page, corners, SIZE), card, result.deck)
    rulings = result.reading.rulings if result.reading else Rulings(card=result.card)
    reading = Reading(evidence, verdict(evidence, rulings, card, result.deck), card, page, rulings)
    return result.ruled_as(replace(result.with_reading(reading), map=result.map or 1, message=None), "corners=placed")
