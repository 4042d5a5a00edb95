"""Small boards and towns for the rules' tests."""

from dataclasses import replace

from scanner.squaretown.rules.board import Board
from scanner.squaretown.rules.effects import EXAMPLES
from scanner.squaretown.rules.tokens import KINDS
from scanner.squaretown.rules.town import Town


def cross(**changes):
    """A hub, 0, with arms to the top (1, 2), right (3, 4), bottom (5, 6) and left (7, 8), and a crown, 9, off 1."""
    links = {(0, 1), (1, 2), (0, 3), (3, 4), (0, 5), (5, 6), (0, 7), (7, 8), (1, 9)}
    return replace(Board(10, frozenset(links), (2, 4, 6, 8), 9, {"plants": 2}, frozenset({9})), **changes)


def random_board(chance):
    """A tree with a few rings, and effects of every kind."""
    count = chance.randint(6, 12)
    links = {(chance.randrange(square), square) for square in range(1, count)}
    links |= {tuple(sorted(chance.sample(range(count), 2))) for _ in range(chance.randint(0, 2))}
    crown, *exits = chance.sample(range(count), 5)
    effects = {
        square: chance.choice(EXAMPLES)._replace(times=chance.randint(1, 3), kind=chance.choice((None, *KINDS)))
        for square in chance.sample(range(count), chance.randint(0, 4))
    }
    bring = {kind: chance.randint(1, 2) for kind in chance.sample(KINDS, chance.randint(1, 2))}
    return Board(count, frozenset(links), tuple(exits), crown, bring, frozenset({crown, *effects}), effects)


def random_town(chance):
    return Town.arranged([random_board(chance) for _ in range(chance.randint(3, 5))])
