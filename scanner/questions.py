"""A doubt that the players can settle."""

from typing import NamedTuple

from scanner.wording import printable, wrapped


def _quoted(fix: str) -> str:
    """Rulings hold no quotation mark, dollar or backslash, so double quotes do in every shell."""
    return printable(f'"{fix}"' if any(char in fix for char in " ',") else fix)


class Question(NamedTuple):
    about: str
    """The place or thing: a link (`D2-D3`), a cell (`B4`), a square (`12`), `card`, `crown` and the like."""
    text: str
    weight: float = 1
    """The chance that the answer changes the result."""
    yes: str | None = None
    """The ruling that a yes stands for."""
    no: str | None = None
    """The ruling that a no stands for; None where a no needs more said."""

    otherwise: str = "Say what differs, as in B2-C2=none or drum=B4."
    """How to answer where `no` is None."""

    def lines(self) -> list[str]:
        """For a terminal, with the options that answer it."""
        answers = [f"{word}: --fix {_quoted(fix)}" for word, fix in (("Yes", self.yes), ("No", self.no)) if fix]
        otherwise = [] if self.no else wrapped("  No: " if self.yes else "  ", self.otherwise)
        return [*wrapped("? ", self.text), *(f"  {answer}" for answer in answers), *otherwise]

    def to_dict(self) -> dict[str, str | None]:
        return {"about": self.about, "text": self.text, "yes": self.yes, "no": self.no}
