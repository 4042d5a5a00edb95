"""What is on a map, and its one-line text form."""

import re
from dataclasses import dataclass

from scanner.errors import WrongCallError
from scanner.townbyturn.rules.cards import Landmark, tidy_word
from scanner.townbyturn.rules.cells import Cell, Link

TURNS = 16  # each draws at most one landmark or road
LONGEST_MAP_TEXT = 4000  # characters; a full map has under 500
_PART = re.compile(
    r"""(?:"(?P<phrase>[^"]*)"|(?P<word>[^\s,;"=@]+))\s*[=@]\s*(?P<cell>\w+)
      | (?P<cancelled>~?)(?P<cells>\w+(?:\s*[\u2010-\u2015-]\s*\w+)+)
      | [^\s,;]+""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class TownMap:
    """A cancelled link counts as nothing, and is kept only so that it can be shown."""

    roads: frozenset[Link] = frozenset()
    landmarks: tuple[Landmark, ...] = ()
    cancelled: frozenset[Link] = frozenset()

    def __post_init__(self) -> None:
        object.__setattr__(self, "landmarks", tuple(sorted(self.landmarks, key=lambda mark: (mark.cell, mark.word))))
        object.__setattr__(self, "cancelled", self.cancelled - self.roads)  # cancelled and drawn afresh is a road

    def __str__(self) -> str:
        marks = [f"{word}={cell}" if word.isalnum() else f'"{word}"={cell}' for word, cell in self.landmarks]
        return " ".join([*map(str, sorted(self.roads)), *(f"~{link}" for link in sorted(self.cancelled)), *marks])

    @classmethod
    def parse(cls, text: str) -> "TownMap":
        """Read roads (`A1-B1`, or a run, `A1-B1-C1`), cancelled links (`~C1-C2`) and landmarks (`drum=B4`)."""
        if len(text) > LONGEST_MAP_TEXT:
            raise WrongCallError(f"A map's text has at most {LONGEST_MAP_TEXT} characters. Give one map at a time.")
        roads, cancelled, landmarks = set[Link](), set[Link](), []
        for part in _PART.finditer(text):
            if part["cell"] and (word := tidy_word(part["phrase"] or part["word"] or "")):
                landmarks.append(Landmark(word, Cell.parse(part["cell"])))
            elif part["cells"]:
                cells = [Cell.parse(name) for name in re.findall(r"\w+", part["cells"])]
                (cancelled if part["cancelled"] else roads).update(map(Link.between, cells, cells[1:]))
            else:
                raise WrongCallError(
                    f"{part[0]!r} is no road or landmark. "
                    "Write a road as A1-B1, a cancelled one as ~A1-B1, a landmark as drum=B4."
                )
        return cls(frozenset(roads), tuple(landmarks), frozenset(cancelled))
