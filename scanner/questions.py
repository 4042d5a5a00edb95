"""A doubt that the players can settle."""

from typing import NamedTuple


class Question(NamedTuple):
    about: str
    """The place or thing: a link (`D2-D3`), a cell (`B4`), `card`, `turn`, `marks` or `photo`."""
    text: str
    weight: float = 1
    """The chance that the answer changes the result."""
    yes: str | None = None
    """The ruling that a yes stands for."""
    no: str | None = None
    """The ruling that a no stands for; None where a no needs more said."""

    def to_dict(self) -> dict[str, str | None]:
        return {"about": self.about, "text": self.text, "yes": self.yes, "no": self.no}
