"""The symbols that the letter reader knows. It ignores letter case."""

import string
import unicodedata

BLANK = "_"
NOT_TEXT = "#"  # a picture, or writing that is upside down or mirrored
SYMBOLS = BLANK + string.ascii_lowercase + string.digits + " " + NOT_TEXT


def spell(text: str) -> list[int]:
    """Positions in `SYMBOLS` for a text, less its accents and anything else that the reader cannot see."""
    return [SYMBOLS.index(char) for char in unicodedata.normalize("NFKD", text.casefold()) if char in SYMBOLS[1:-1]]
