"""Small pieces of English that messages share."""

import unicodedata
from collections.abc import Iterable

from scanner.errors import WrongCallError

LONGEST_NAME = 40


def listed(items: Iterable[object], last: str = "and") -> str:
    """`A1`, `A1 and B2`, `A1, B2 and C3`."""
    *most, final = map(str, items)
    return f"{', '.join(most)} {last} {final}" if most else final


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def printable(text: str) -> str:
    """Users' text with its control characters spelt out, so that a file name cannot drive the terminal."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def sentence(clause: str) -> str:
    return f"{clause[:1].upper()}{clause[1:].removesuffix('.')}."


def tidy_name(name: str) -> str:
    """A player's name, as it may be kept and shown."""
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME or any(unicodedata.category(char) in ("Cc", "Cs") for char in name):
        raise WrongCallError(f"A name has 1 to {LONGEST_NAME} letters. Type it again.")
    return name
