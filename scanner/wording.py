"""Small pieces of English that messages share."""

import textwrap
import unicodedata
from collections.abc import Iterable

from scanner.errors import WrongCallError

LONGEST_NAME = 40
_WIDTH = 79


def listed(items: Iterable[object], last: str = "and") -> str:
    """`A1`, `A1 and B2`, `A1, B2 and C3`."""
    *most, final = map(str, items)
    return f"{', '.join(most)} {last} {final}" if most else final


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def printable(text: str) -> str:
    """Users' text with its control characters spelt out, so that a file name cannot drive the terminal."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def wrapped(lead: str, text: str) -> list[str]:
    """`text` beside `lead`, with links such as A1-B1 kept whole."""
    return textwrap.wrap(
        printable(text), _WIDTH, initial_indent=lead, subsequent_indent=" " * len(lead), break_on_hyphens=False
    )


def place_of(file: str, page: int | None, map: int | None = None) -> str:
    """Where a sheet is, for people. The first page and the first map go without saying."""
    parts = [f"{name} {number}" for name, number in (("page", page), ("map", map)) if (number or 1) > 1]
    return ", ".join([printable(file), *parts])


def sentence(clause: str) -> str:
    return f"{clause[:1].upper()}{clause[1:].removesuffix('.')}."


def tidy_name(name: str) -> str:
    """A player's name, as it may be kept and shown."""
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME or any(unicodedata.category(char) in ("Cc", "Cs") for char in name):
        raise WrongCallError(f"A name has 1 to {LONGEST_NAME} letters. Type it again.")
    return name
