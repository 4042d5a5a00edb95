"""townscan: score Town by Turn maps from photos. Importing this loads neither NumPy nor OpenCV."""

from scanner.api import check, find_grids, score_batch, score_maps, score_photo, score_typed
from scanner.errors import TownscanError, UnreadableFileError, WrongCallError
from scanner.package import VERSION
from scanner.townbyturn.result import Result
from scanner.townbyturn.rules import load_deck
from scanner.townbyturn.totals import total_game

__version__ = VERSION
__all__ = [
    "Result",
    "TownscanError",
    "UnreadableFileError",
    "WrongCallError",
    "check",
    "find_grids",
    "load_deck",
    "score_batch",
    "score_maps",
    "score_photo",
    "score_typed",
    "total_game",
]
