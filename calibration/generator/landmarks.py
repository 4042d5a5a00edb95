"""Draw a landmark: a picture and its word, laid out as people lay them out."""

import math

import numpy as np

from calibration.generator.doodles import doodle, shading
from calibration.generator.drawing import Drawing, Pen, Role, random_pen
from calibration.generator.handwriting import Hand, put
from calibration.generator.plan import PlannedLandmark
from calibration.generator.strokes import (
    Rng,
    chance,
    cross,
    log_uniform,
    pick,
    rectangle,
    rotation,
    shaky,
    weighted,
    zigzag,
)
from scanner.arrays import Points


def draw_landmark(
    rng: Rng, drawing: Drawing, landmark: PlannedLandmark, hand: Hand, pen: Pen, facing: float
) -> tuple[Points, float]:
    """Return the picture's centre and radius, which roads may stop at or bend round."""
    home, angle = np.add(landmark.cell, 0.5), facing + rng.normal(0, pick(rng, (0.04, 0.08, 0.16)))
    turn = rotation(facing)
    layout = weighted(rng, {"below": 62 / drawing.busy, "above": 20, "beside": 12, "inside": 3, "fills": 3})
    lines = [landmark.line or hand.write(rng, landmark.word)]
    if not landmark.line and len(landmark.word) > 6 and " " not in landmark.word and drawing.has(rng, 0.12):
        cut = len(landmark.word) // 2 + int(rng.integers(2))
        lines = [hand.write(rng, part) for part in (landmark.word[:cut], landmark.word[cut:])]
        drawing.tags.add("word-on-two-lines")
    longest = {"beside": 0.6, "inside": 0.6}.get(layout) or (
        rng.uniform(1, 1.25) if chance(rng, 0.15) else rng.uniform(0.75, 0.98)
    )
    if layout in ("beside", "inside") and len(lines[0].text) > 6:
        layout, longest = "below", 0.9
    letter_width, tallest, stretch = (
        log_uniform(rng, 0.07, 0.18),
        rng.uniform(0.2, 0.33) / len(lines) ** 0.8,
        log_uniform(rng, 0.85, 1.25),
    )
    sizes = [line.size(letter_width, longest, tallest) * (1, stretch) for line in lines]
    width, height = max(size[0] for size in sizes), sum(size[1] + 0.02 for size in sizes)

    size = rng.uniform(0.2, 0.55) if chance(rng, 0.88) else rng.uniform(0.55, 0.78)
    side = -1 if layout == "above" else 1
    word_at = np.array(
        [rng.uniform(-1, 1) * max(0.04, 0.5 - width / 2), side * (0.5 - height / 2 - rng.uniform(-0.03, 0.16))]
    )
    picture_at = np.array([rng.normal(0, 0.05), -side * rng.uniform(0, 0.2)])
    if chance(rng, 0.45):  # kept clear of the roads, or spilling over the border
        picture_at = np.array([pick(rng, (-1, 1)) * rng.uniform(0.12, 0.33), -side * rng.uniform(0.1, 0.32)])
    if layout == "beside":
        side, y = pick(rng, (-1, 1)), rng.uniform(-0.3, 0.3)
        size = rng.uniform(0.2, 0.38)
        word_at, picture_at = (
            np.array([side * (0.48 - width / 2), y]),
            np.array([-side * (0.47 - size / 2), y + rng.normal(0, 0.06)]),
        )
    elif layout in ("inside", "fills"):
        size, picture_at = rng.uniform(0.72, 0.98), rng.normal(0, 0.03, 2)
        word_at = rng.normal(0, 0.05, 2) if layout == "inside" else word_at
    centre = home + picture_at @ turn
    drawing.tags |= {f"word-{layout}"} if layout != "below" else set()

    if landmark.pictured:
        picture = doodle(rng, hand.library, size, centre, angle)
        if layout == "inside":  # the word needs room, so only the outline is drawn
            picture = (
                [shaky(rng, rectangle(-0.5, 0.5) * (size, size * 0.7) @ turn + centre, 0.03)]
                if chance(rng, 0.5)
                else picture[:2]
            )
        drawing.add(picture, pen, Role.PICTURE)
        if layout not in ("inside", "fills") and drawing.has(rng, 0.08):
            drawing.add(shading(rng, centre, size), pick(rng, (pen, random_pen(rng).scaled(2, 0.6))), Role.PICTURE)
            drawing.tags.add("coloured-in")
    if landmark.labelled:
        top = -height / 2
        for line, line_size in zip(lines, sizes, strict=True):
            put(
                drawing,
                line,
                line_size,
                home + word_at @ turn + (top + line_size[1] / 2) * rotation(angle)[1],
                angle,
                pen,
            )
            top += line_size[1] + 0.02
        frame = rectangle(-0.5, 0.5) * (width + 0.08, height + 0.06) @ rotation(angle) + home + word_at @ turn
        if hand.printed and chance(rng, 0.6):
            drawing.add([frame], pen.scaled(0.6, 0.35))
            drawing.tags.add("printed-label")
        elif chance(rng, 0.03):
            drawing.add([shaky(rng, frame[2:4], 0.005)], pen)
    if landmark.struck:
        _strike(rng, drawing, pen, centre, home + word_at @ turn, rotation(angle)[0] * width / 2)
    return centre, size / 2 if landmark.pictured else 0


def _strike(rng: Rng, drawing: Drawing, pen: Pen, picture: Points, word: Points, half_word: Points) -> None:
    kind = pick(rng, ("cross", "lines", "scribble"))
    if kind == "cross":
        strokes = cross(rng, (picture + word) / 2, rng.uniform(0.55, 0.8), rng.normal(0, 0.1) + math.pi / 2)
    elif kind == "lines":
        strokes = [
            shaky(rng, word + np.array([-half_word, half_word]) * 1.15, 0.01),
            *cross(rng, picture, rng.uniform(0.35, 0.5)),
        ]
    else:
        strokes = [
            zigzag(rng, word - half_word, word + half_word, 0.16, int(rng.integers(5, 12))),
            *shading(rng, picture, 0.55),
        ]
    drawing.add(strokes, pen, Role.CANCEL)
