"""The rules of Town by Turn. No pixels and no NumPy."""

from scanner.townbyturn.rules.cards import Card, Landmark
from scanner.townbyturn.rules.cells import CELLS, LINKS, Cell, Link
from scanner.townbyturn.rules.deck import Deck, find_card, load_deck, printed_deck
from scanner.townbyturn.rules.routes import best_network
from scanner.townbyturn.rules.scoring import Check, Score, score
from scanner.townbyturn.rules.town import TownMap

__all__ = [
    "CELLS",
    "LINKS",
    "Card",
    "Cell",
    "Check",
    "Deck",
    "Landmark",
    "Link",
    "Score",
    "TownMap",
    "best_network",
    "find_card",
    "load_deck",
    "printed_deck",
    "score",
]
