"""The printed kit: blank maps, the cards, a score slip and the rules."""

from scanner.paperwork import MM, Press
from scanner.townbyturn.rules import Card, Deck
from scanner.townbyturn.rules.cells import COLUMNS, SIZE
from scanner.townbyturn.rules.games import MAPS, label

_RULES = {
    "What you need": "4 to 12 players, the cards, three blank maps and a pen. You all play as one team and share one "
    "score. Keep the same seats all game. Choose a first player, and somebody else to keep score; they play too.",
    "Set up a map": "Turn over a card; you may swap it for another before you plan. It names four landmarks and their "
    "cells, a VISIT cell that the roads must reach, a CLOSED cell, and a ROAD LIMIT. Note the VISIT beside the grid "
    "and put a small X in the CLOSED cell.",
    "Plan": "Talk for up to 60 seconds, without drawing or writing. In the quiet game nobody hints at the route after "
    "that, though anybody may ask about the card or a rule. In open planning you keep talking, and say each new mark "
    "aloud. Do not compare scores from the two.",
    "Take 16 turns": "Pass the map round. On your turn draw one landmark (a picture with its word), or one road from "
    "the middle of a cell to the middle of a cell that shares a side with it, or pass. Nothing is rubbed out or "
    "moved. A diagonal, or a second road in one turn, is crossed out and counts as nothing. Take as long as you like "
    "to draw, or have a helper draw for you.",
    "Score up to 3 points": "LANDMARKS: each of the four is on the map once, in its own cell.\n"
    "CONNECTIONS: one network of roads joins the card's four landmark cells and its VISIT cell.\n"
    "CAREFUL ROUTE: you have CONNECTIONS, all your roads together are within the limit, "
    "and none touches the CLOSED cell.\n"
    "Take the photo now. Decorate afterwards.",
    "Play three maps": "Each has a new card and a new scorekeeper, and starts with whoever would have been next. Leave "
    "used cards out of later games until fewer than three remain.",
    "Credit": "Town by Turn and its cards are by Round & Revel. This summary is townscan's.",
}


def _blank_map(press: Press) -> None:
    cell, size = 41 * MM, press.type_size
    left, top = (press.width - SIZE * cell) / 2 + 3 * MM, press.height - 52 * MM
    press.write("Town by Turn", left, press.height - 26 * MM, 1.8 * size, bold=True)
    press.canvas.setLineWidth(2.2 if press.large else 1.2)
    press.canvas.setLineCap(2)
    press.canvas.grid([left + at * cell for at in range(SIZE + 1)], [top - at * cell for at in range(SIZE + 1)])
    for at, name in enumerate(COLUMNS):
        press.write(name, left + (at + 0.5) * cell, top + 4 * MM, size + 14, bold=True, centred=True)
        press.write(str(at + 1), left - 7 * MM, top - (at + 0.5) * cell - 3 * MM, size + 14, bold=True, centred=True)
    press.write("VISIT  ________", left, top - SIZE * cell - 20 * MM, size + 7, bold=True)
    press.write("Take the photo before you decorate.", left, top - SIZE * cell - 34 * MM, size + 2)
    press.new_page()


def _card(press: Press, card: Card, left: float, top: float, width: float, height: float) -> None:
    from reportlab.platypus import KeepInFrame

    press.canvas.setDash(3, 3)
    press.canvas.setLineWidth(0.5)
    press.canvas.rect(left, top - height, width, height)
    draw = "\n".join(f"{word} at {cell}" for word, cell in card.landmarks)
    rest = f"VISIT: {card.visit}\nCLOSED: {card.closed}\nROAD LIMIT: {card.limit}"
    size = press.type_size + 2
    parts = [
        press.paragraph("DRAW", size, bold=True),
        press.paragraph(draw, size),
        press.paragraph(rest, size, bold=True),
    ]
    text = KeepInFrame(width - 10 * MM, height - 8 * MM, parts)
    _, used = text.wrapOn(press.canvas, width - 10 * MM, height - 8 * MM)
    text.drawOn(press.canvas, left + 5 * MM, top - (height + used) / 2)


def _cards(press: Press, deck: Deck) -> None:
    across, down = (2, 3) if press.large else (3, 4)
    width, height = (press.width - 2 * press.margin) / across, (press.height - 2 * press.margin) / down
    for start in range(0, len(deck), across * down):
        for place, card in enumerate(deck[start : start + across * down]):
            _card(
                press, card, press.margin + place % across * width, press.top - place // across * height, width, height
            )
        press.new_page()


def _score_slip(press: Press) -> None:
    size, canvas = press.type_size, press.canvas
    for _ in range(1 if press.large else 2):
        press.flow("Score slip", 1.7, bold=True)
        press.flow("\nDate  ______________      Planning:  quiet  /  open")
        top, step, first = press.top - 2 * size, 3 * size, press.width - press.margin - MAPS * 33 * MM
        for number in range(MAPS):
            press.write(f"Map {number + 1}", first + (number + 0.5) * 33 * MM, top, size, bold=True, centred=True)
        for row, name in enumerate(("LANDMARKS", "CONNECTIONS", "CAREFUL ROUTE"), 1):
            press.write(name, press.margin, top - row * step, size, bold=True)
            for number in range(MAPS):
                canvas.rect(first + (number + 0.5) * 33 * MM - size, top - row * step - 0.6 * size, 2 * size, 2 * size)
        press.top = top - 4 * step
        press.flow("Total  ______  of 9", 1.2, bold=True)
        press.flow("\n".join(f"{low} to {high}: {label(low)}" for low, high in ((0, 3), (4, 6), (7, 9))))
        press.top = press.height / 2 - press.margin / 2
    press.new_page()


def draw_kit(press: Press, deck: Deck, maps: int) -> None:
    for _ in range(maps):
        _blank_map(press)
    _cards(press, deck)
    _score_slip(press)
    press.prose("How to play Town by Turn", _RULES)
