"""Draw a Squaretown board, filled in as a group would, with the truth about it."""

import math
import textwrap
from typing import NamedTuple

import cv2
import numpy as np

from calibration.generator.doodles import doodle, shading
from calibration.generator.drawing import Drawing, Pen, Role, printer, random_pen
from calibration.generator.handwriting import Hand, put, random_hand, random_text
from calibration.generator.library import Library
from calibration.generator.paper import ruling
from calibration.generator.strokes import (
    Rng,
    Strokes,
    chance,
    ellipse,
    fitted,
    log_uniform,
    pick,
    rectangle,
    resampled,
    rotation,
    shaky,
    smoothed,
    weighted,
)
from calibration.generator.tracks import Track, random_track
from scanner.arrays import Points

KINDS = ("animals", "plants", "tools", "money")
_PAST_THE_MIDDLE = 0.2  # squares
_NUMBERS = ("", "one", "two", "three", "four", "five", "six")
_EFFECTS = (
    "miss a turn", "miss a go", "roll again", "double next roll", "go back {n}", "go forward {n}", "move {n} more",
    "gain {some}", "gain {some}", "gain {some}", "take {some}", "swap a token", "drop a token", "lose {some}",
    "place {some}", "move a player", "close a square", "move a board", "safe from theft", "add 1 to rolls",
)  # fmt: skip


class DrawnBoard(NamedTuple):
    drawing: Drawing
    track: Track
    bring: dict[str, int]
    written: list[int]


def some_tokens(count: int, kind: str, in_words: bool) -> str:
    return f"{_NUMBERS[count] if in_words else count} {kind.removesuffix('s') if count == 1 else kind}"


def _request(rng: Rng) -> tuple[dict[str, int], str]:
    form, in_words = weighted(rng, {"one": 3, "two": 5, "every": 2}), chance(rng, 0.2)
    one, other = (KINDS[index] for index in rng.permutation(4)[:2])
    total = 4 if chance(rng, 0.7) else int(rng.integers(2, 7))
    if form == "every":
        ending = pick(rng, ("of each", "of each token", "of every kind", "of each kind", "of everything"))
        return dict.fromkeys(KINDS, 1), f"bring {pick(rng, ('1', 'one'))} {ending}"
    first = total if form == "one" else int(rng.integers(1, total))
    bring = {one: first} | ({other: total - first} if form == "two" else {})
    return bring, "bring " + pick(rng, (" and ", " and ", " and ", " ")).join(
        some_tokens(n, kind, in_words) for kind, n in bring.items()
    )


def _effect(rng: Rng, library: Library) -> str:
    if chance(rng, 0.3):
        words = [pick(rng, (random_text(rng, library)[:6], str(rng.integers(10)), "a")) for _ in range(2)]
        return " ".join([random_text(rng, library)[:7], *words])
    count = int(rng.integers(1, 5))
    return pick(rng, _EFFECTS).format(n=count, some=some_tokens(count, pick(rng, KINDS), chance(rng, 0.15)))


def crown_shape(rng: Rng) -> Strokes:
    points = pick(rng, (3, 3, 3, 4, 5))
    top = np.stack([np.linspace(-1, 1, 2 * points - 1), np.resize([-1, rng.uniform(-0.4, 0.3)], 2 * points - 1)], 1)
    base = rng.uniform(0.7, 1)
    strokes = [
        shaky(
            rng,
            np.vstack([top, [[base, 0.8], [-base, 0.8]], top[:1]]) / 3 + rng.normal(0, 0.012, (len(top) + 3, 2)),
            0.006,
        )
    ]
    strokes += [ellipse(tip / 3 - (0, 0.04), 0.04) for tip in top[::2]] if chance(rng, 0.35) else []
    return strokes + ([np.array([[-base, 0.5], [base, 0.5]]) / 3] if chance(rng, 0.3) else [])


def slant_of(square: Points) -> float:
    """The angle of whichever of its sides lie nearest to level."""
    angle = math.atan2(*(square[1] - square[0] + square[2] - square[3])[::-1])
    return (angle + math.pi / 4) % (math.pi / 2) - math.pi / 4


def write_square(
    rng: Rng, drawing: Drawing, square: Points, text: str, hand: Hand, pen: Pen, facing: float, crowned: bool = False
) -> None:
    """A name, then the text, in lines that may run over the square's edges."""
    size = math.sqrt(cv2.contourArea(square.astype(np.float32)))
    name, columns = random_text(rng, hand.library)[: 5 if crowned else 8].strip(), int(rng.integers(8, 14))
    lines = [
        name,
        *(
            textwrap.wrap(text, columns)
            if not crowned or chance(rng, 0.5)
            else ["bring", *textwrap.wrap(text[6:], columns)]
        ),
    ]
    pitch = min(rng.uniform(0.2, 0.3), rng.uniform(0.8, 0.96) / len(lines)) * size
    longest = size * (rng.uniform(1, 1.2) if chance(rng, 0.1) else rng.uniform(0.78, 0.95))
    centre, angle, letter = (
        square.mean(0) + rng.normal(0, 0.02, 2),
        facing + rng.normal(0, 0.04),
        rng.uniform(0.085, 0.14) * size,
    )
    for row, words in enumerate(lines):
        line, at = hand.write(rng, words), np.array([rng.normal(0, 0.025), (row - (len(lines) - 1) / 2) * pitch])
        beside_crown = crowned and row == 0
        extent = line.size(letter, longest * (0.5 if beside_crown else 1), pitch * rng.uniform(0.75, 1.05))
        if beside_crown:
            side, shape = (
                pick(rng, (-1, -1, 1)),
                np.array([rng.uniform(0.2, 0.4) * size, pitch * rng.uniform(0.75, 1.2)]),
            )
            gold = pick(rng, (pen, pen, random_pen(rng)))
            crown = fitted(crown_shape(rng), shape, centre + (at + (side * 0.24 * size, 0)) @ rotation(angle), angle)
            drawing.add(crown, gold.scaled(min(1, 0.022 / gold.width)), Role.PICTURE, filled=chance(rng, 0.15))
            at -= (side * 0.2 * size, 0)
        put(drawing, line, extent, centre + at @ rotation(angle), angle + rng.normal(0, 0.02), pen)


def _outlines(rng: Rng, drawing: Drawing, track: Track) -> list[Points]:
    style = weighted(rng, {"freehand": 6, "printed": 2.5, "one-by-one": 1.5})
    pen = (printer(rng) if style == "printed" else random_pen(rng)).scaled(rng.uniform(1, 1.6))
    shake, outlines = 0 if style == "printed" else log_uniform(rng, 0.005, 0.03), []
    sides: dict[frozenset[tuple[float, ...]], Points] = {}
    for square in track.squares:
        if style == "one-by-one":
            inset = square.mean(0) + (square - square.mean(0)) * rng.uniform(0.94, 1.02)
            outlines.append(
                shaky(rng, smoothed(resampled(inset[[0, 1, 2, 3, 0]], 0.035), pick(rng, (1, 3, 5))), shake / 2)
            )
            drawing.add([outlines[-1]], pen, Role.GRID)
            continue
        outlines.append(square)
        for ends in (square[[at, (at + 1) % 4]] for at in range(4)):
            sides.setdefault(frozenset(map(tuple, ends.round(3))), ends)
    reach = 0 if style == "printed" else pick(rng, (0, 0.02, 0.05))
    strokes = [shaky(rng, ends + (ends - ends[::-1]) * rng.normal(0, reach, (2, 1)), shake) for ends in sides.values()]
    drawing.add(strokes, pen, Role.GRID)
    drawing.tags |= {f"{style}-track", pen.name}
    return outlines


def _decorate(
    rng: Rng, library: Library, drawing: Drawing, track: Track, outlines: list[Points], pens: list[Pen], dense: bool
) -> None:
    tinted, filled_in = chance(rng, 0.8 if dense else 0.35), 0.25 if dense else 0.6
    if tinted:
        tint = Pen(
            "tint",
            0.01,
            rng.uniform(0.06, 0.24),
            (rng.uniform(0.4, 1.6), rng.uniform(0.4, 1.6), rng.uniform(0.4, 1.6)),
            chance(rng, 0.3),
        )
        ground = resampled(rectangle(-rng.uniform(0, 0.3), track.page + rng.uniform(0, 0.3)), 0.3)
        drawing.add([ground, *(resampled(np.vstack([shape, shape[:1]]), 0.2) for shape in outlines)], tint, filled=True)
        drawing.tags.add("tinted-ground")
    taken, wanted = [square.mean(0) for square in track.squares], int(rng.integers(0, 22))
    # A one-square gap with track all round looks like a square, so people fill it in.
    gaps = [(one + two) / 2 for at, one in enumerate(taken) for two in taken[:at] if 1.7 < math.dist(one, two) < 2.3]
    gaps = [
        gap
        for gap in gaps
        if (np.hypot(*(np.array(taken) - gap).T) < 1.25).sum() >= 4 and (not tinted or chance(rng, filled_in))
    ]
    for at, centre in enumerate([*gaps, *(rng.uniform(0.4, track.page - 0.4, (5 * wanted, 2)))]):
        room = np.hypot(*(np.array(taken) - centre).T).min()
        if room > 0.82 and (at < len(gaps) or len(taken) < len(track.squares) + wanted):
            size, pen = rng.uniform(0.4, min(1.6, 2 * room - 0.95)), pick(rng, pens)
            if chance(rng, 0.06) and at >= len(gaps):
                line = random_hand(rng, library).write(rng, random_text(rng, library))
                drawing.add(fitted(line.strokes, line.size(0.2, 1.2 * size, 0.4), centre), pen)
            else:
                drawing.add(doodle(rng, library, size, centre, rng.normal(0, 0.15)), pen, Role.PICTURE)
                drawing.add(shading(rng, centre, size) if chance(rng, 0.1) else [], pick(rng, pens).scaled(2, 0.6))
            taken.append(centre)
    for outline in outlines if chance(rng, 0.12) else ():
        if chance(rng, 0.2):
            drawing.add([outline], random_pen(rng).scaled(darkness=0.22), filled=True)
            drawing.tags.add("coloured-squares")


def draw_board(rng: Rng, library: Library, dense: bool = False, plain_paper: bool = False) -> DrawnBoard:
    """A `dense` board is for training: it has many gaps that only the ground's tint tells from squares."""
    free = chance(rng, 0.45) and not dense
    track = random_track(rng, free, dense)
    size, centres = track.page.round(), np.mean(track.squares, axis=1)
    # The paper's edge may cut an exit, but it leaves the square's middle and some more.
    least = max(0.05, _PAST_THE_MIDDLE - np.minimum(centres, size - centres).min())
    drawing = Drawing(int(size[0]), int(size[1]), paper=(least, max(least, 0.6)), most_blur=0.009)
    drawing.tags.add("free-curves" if free else "bent-lattice")
    pens, hands = (
        [random_pen(rng) for _ in range(pick(rng, (1, 2, 4)))],
        [random_hand(rng, library) for _ in range(pick(rng, (1, 3, 6)))],
    )
    _decorate(rng, library, drawing, track, _outlines(rng, drawing, track), pens, dense)
    bring, request = _request(rng)
    others = [square for square in rng.permutation(len(track.squares)).tolist() if square != track.crown]
    written, seated, upright = [track.crown, *others[: rng.integers(6, 15)]], chance(rng, 0.15), chance(rng, 0.5)
    for index in written:
        square = track.squares[index]
        slant = slant_of(square)
        facing = slant * (not upright or abs(slant) > 0.25) + seated * int(rng.integers(4)) * math.pi / 2
        text = request if index == track.crown else _effect(rng, library)
        write_square(rng, drawing, square, text, pick(rng, hands), pick(rng, pens), facing, index == track.crown)
    drawing.tags |= {"words-face-the-seats"} if seated else set()
    drawing.marks += [] if plain_paper else ruling(rng, library, drawing, track.page.max())
    return DrawnBoard(drawing, track, bring, sorted(written))
