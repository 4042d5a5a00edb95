"""Where a pawn may end its move."""

from collections.abc import Collection
from typing import TypeAlias

from scanner.errors import WrongCallError
from scanner.squaretown.rules.town import Spot, Town
from scanner.wording import counted

LONGEST_MOVE = 200  # squares; doubled rolls and bonuses stay far below

Route: TypeAlias = tuple[Spot, ...]


def legal_ends(town: Town, start: Spot, steps: int, closed: Collection[Spot] = ()) -> dict[Spot, Route]:
    """Each end, with one way to it. A pawn never turns back, may go round a ring, and stops early at a dead end."""
    if not 1 <= steps <= LONGEST_MOVE:
        raise WrongCallError(f"A move of {steps} is impossible. Give a roll from 1 to 6, or up to {LONGEST_MOVE}.")
    ends: dict[Spot, Route] = {}
    walks: dict[Route, Route] = {(start,): (start,)}  # by their last step, which is all that the future depends on
    for _ in range(steps):
        onward: dict[Route, Route] = {}
        for last, route in walks.items():
            ways = [to for to in town.graph.neighbours.get(last[-1], ()) if to not in closed and to not in last]
            if not ways:
                ends.setdefault(last[-1], route)
            for to in ways:
                onward.setdefault((last[-1], to), (*route, to))
        walks = onward
    return dict(sorted(({route[-1]: route for route in walks.values()} | ends).items()))


def route_text(route: Route, steps: int) -> str:
    return "-".join(map(str, route)) + (" (a dead end stops it)" if len(route) <= steps else "")


def why_not(town: Town, start: Spot, steps: int, end: Spot, closed: Collection[Spot] = ()) -> str:
    """For an end that is not legal."""
    if end in closed:
        return f"{end} is closed"
    if (route := town.graph.without(set(closed) - {start}).route(start, end)) is None:
        return f"no open track leads from {start} to {end}"
    away = counted(len(route) - 1, "square")
    if len(route) - 1 > steps:
        return f"{end} is {away} away, and the move is only {steps}"
    if end == start:
        return f"the pawn has to move, and no ring of exactly {counted(steps, 'square')} leads back to {start}"
    return f"{end} is only {away} away and is no dead end, so the pawn must go on, and it may not turn back"
