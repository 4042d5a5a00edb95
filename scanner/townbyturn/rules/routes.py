"""The fewest roads that join some cells."""

from collections.abc import Collection, Iterable
from functools import lru_cache
from itertools import combinations

from scanner.graph import Graph
from scanner.townbyturn.rules.cards import Card
from scanner.townbyturn.rules.cells import CELLS, LINKS, SIZE, Cell, Link

_BIT = {cell: 1 << index for index, cell in enumerate(CELLS)}


def _ways(links: Iterable[Link]) -> tuple[int, int]:
    """As bits, the cells that have a link downwards and those that have one to the right."""
    down, right = 0, 0
    for first, second in links:
        down |= _BIT[first] * (first.column == second.column)
        right |= _BIT[first] * (first.row == second.row)
    return down, right


def _pieces(cells: int, ways: tuple[int, int]) -> int:
    """How many networks the cells fall into. Bits, because a search asks this of up to 2,048 sets."""
    (down, right), count = ways, 0
    while cells:
        piece, grown = 0, cells & -cells
        while grown != piece:
            piece = grown
            grown = cells & (
                piece | (piece & down) << 1 | (piece >> 1) & down | (piece & right) << SIZE | (piece >> SIZE) & right
            )
        cells, count = cells ^ piece, count + 1
    return count


@lru_cache(512)  # an archive has few cards, and each has a few hundred such sets
def _joinable(base: int, spare: tuple[int, ...], count: int) -> tuple[int, ...]:
    """The sets of `base` and `count` of the `spare` cells that links could make one network."""
    anywhere, sets = _ways(LINKS), (base + sum(extra) for extra in combinations(spare, count))
    return tuple(cells for cells in sets if _pieces(cells, anywhere) == 1)


def _spanning_tree(cells: set[Cell], roads: Collection[Link]) -> frozenset[Link]:
    tree, pieces = [], {cell: {cell} for cell in cells}
    for link in sorted(LINKS, key=lambda link: link not in roads):
        if cells.issuperset(link) and link.second not in pieces[link.first]:
            tree.append(link)
            pieces |= dict.fromkeys(joined := pieces[link.first] | pieces[link.second], joined)
    return frozenset(tree)


def shortest_network(
    stops: Iterable[Cell], avoid: Collection[Cell] = (), roads: Collection[Link] = (), limit: int = len(LINKS)
) -> frozenset[Link] | None:
    """A network through all of `stops` that needs the fewest links besides `roads`, and has at most `limit`.

    None if there is none. A tree has one link fewer than it has cells, so the search is over sets of cells.
    """
    needed = set(stops)
    spare = tuple(_BIT[cell] for cell in CELLS if cell not in needed and cell not in avoid)
    base, drawn = sum(map(_BIT.__getitem__, needed)), _ways(roads)
    floor = len(Graph(road for road in roads if not any(cell in avoid for cell in road)).networks(needed))
    best, fewest = None, len(CELLS) + 1
    for count in range(min(len(spare), limit + 1 - len(needed)) + 1):
        # Each cell beyond those that have roads is a piece of its own, so larger sets cannot do better.
        if fewest <= max(floor, len(needed) + count - len(roads)):
            break
        for cells in _joinable(base, spare, count):
            if (pieces := _pieces(cells, drawn)) < fewest:
                best, fewest = cells, pieces
                if fewest == floor:
                    break
    return None if best is None else _spanning_tree({cell for cell in CELLS if _BIT[cell] & best}, roads)


def best_network(card: Card) -> frozenset[Link] | None:
    """A shortest network for the card that stays out of its CLOSED cell."""
    return shortest_network(card.stops, {card.closed})


def missing_links(
    stops: Collection[Cell], roads: frozenset[Link], rather_avoid: Collection[Cell] = ()
) -> frozenset[Link]:
    """The fewest links that would join `stops`, keeping out of `rather_avoid` where that costs nothing."""
    networks = (shortest_network(stops, avoid, roads) for avoid in dict.fromkeys((tuple(rather_avoid), ())))
    return min((network - roads for network in networks if network is not None), key=len)
