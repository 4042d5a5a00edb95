"""Squaretown: from a photo to a board, and from boards to a town and a game. Importing this loads no NumPy."""

from scanner.squaretown.api import join_town, scan_board, scan_boards
from scanner.squaretown.records import load_scan
from scanner.squaretown.rules.board import advice
from scanner.squaretown.rules.moves import legal_ends, why_not
from scanner.squaretown.rules.referee import Referee, new_game
from scanner.squaretown.rules.town import warnings
from scanner.squaretown.scan import Scan

__all__ = [
    "Referee",
    "Scan",
    "advice",
    "join_town",
    "legal_ends",
    "load_scan",
    "new_game",
    "scan_board",
    "scan_boards",
    "warnings",
    "why_not",
]
