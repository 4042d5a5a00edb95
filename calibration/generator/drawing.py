"""A sheet as vector marks, with the truth about its writing."""

from dataclasses import dataclass, field, replace
from enum import Enum
from typing import NamedTuple

from calibration.generator.strokes import Rng, Strokes, chance, log_uniform, pick, weighted
from scanner.ink.strips import TextBox


class Role(Enum):
    ROAD = 0
    CANCEL = 1
    PICTURE = 2
    CROSS = 3
    TEXT = 4
    GRID = 5
    OTHER = 6


@dataclass(frozen=True)
class Pen:
    name: str
    width: float  # cells
    darkness: float  # share of the light that it takes away
    tint: tuple[float, float, float] = (1, 1, 1)  # how that is spread over red, green and blue
    grainy: bool = True

    def scaled(self, width: float = 1, darkness: float = 1) -> "Pen":
        return replace(self, width=self.width * width, darkness=min(0.97, self.darkness * darkness))


_BLUE, _RED, _GREEN = (1.15, 1.05, 0.4), (0.3, 1.3, 1.3), (1.4, 0.8, 1.0)


def random_pen(rng: Rng) -> Pen:
    name = weighted(rng, {"pencil": 3.5, "biro": 4, "felt-tip": 2, "crayon": 0.5})
    kinds: dict[str, tuple[tuple[float, float], tuple[float, float], list[tuple[float, float, float]]]] = {
        "pencil": ((0.01, 0.024), (0.24, 0.62), [(1, 1, 1)]),
        "biro": ((0.008, 0.022), (0.4, 0.85), [(1, 1, 1), _BLUE, _BLUE]),
        "felt-tip": ((0.02, 0.042), (0.45, 0.93), [(1, 1, 1), (1, 1, 1), _BLUE, _RED, _GREEN]),
        "crayon": ((0.02, 0.04), (0.28, 0.6), [_BLUE, _RED, _GREEN]),
    }
    width, darkness, tints = kinds[name]
    return Pen(name, log_uniform(rng, *width), rng.uniform(*darkness), pick(rng, tints), name != "felt-tip")


def printer(rng: Rng) -> Pen:
    return Pen("print", log_uniform(rng, 0.008, 0.03), rng.uniform(0.45, 0.95), grainy=False)


class Mark(NamedTuple):
    strokes: Strokes
    pen: Pen
    role: Role
    filled: bool = False


@dataclass
class Drawing:
    """Cells are one unit wide and the grid starts at (0, 0)."""

    columns: int = 4
    rows: int = 4
    marks: list[Mark] = field(default_factory=list)
    texts: list[tuple[str, TextBox]] = field(default_factory=list)
    tags: set[str] = field(default_factory=set)
    paper: tuple[float, float] = (0.45, 3)
    """The least and most cells of paper beyond the drawing."""
    most_blur: float = 0.01
    """Cells."""
    busy: float = 1
    """Multiplies the odds of the rare things, and makes pens paler: training wants more of them than life has."""

    def has(self, rng: Rng, share: float) -> bool:
        """Whether it is to have something that this share of real ones have."""
        return chance(rng, share * self.busy / (1 + share * (self.busy - 1)))

    def add(self, strokes: Strokes, pen: Pen, role: Role = Role.OTHER, filled: bool = False) -> None:
        if strokes:
            self.marks.append(Mark(strokes, pen, role, filled))
