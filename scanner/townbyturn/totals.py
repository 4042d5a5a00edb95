"""Add up three results as one game."""

from collections.abc import Iterable

from scanner.errors import TownscanError
from scanner.townbyturn.result import Result
from scanner.townbyturn.rules.games import Game


def total_game(results: Iterable[Result], open_planning: bool = False) -> Game:
    """Pages with no map are passed over; a map with no score is not."""
    maps, sure = [], True
    for result in results:
        if result.card and result.score is not None:
            maps.append((result.card, result.score))
            sure &= result.status == "sure"
        elif result.status != "no-map" or result.map:
            raise TownscanError(f"The game has no total, because {result.place} has no score. Settle that first.")
    return Game(maps, open_planning, sure)
