"""A game's three towns and its total, as one picture to share."""

from PIL import Image

from scanner.canvas import paragraph
from scanner.townbyturn.present.overlay import map_picture
from scanner.townbyturn.result import Result
from scanner.townbyturn.totals import total_game

_SIDE, _PAD = 520, 30  # pixels


def draw_poster(results: list[Result], open_planning: bool, date: str) -> Image.Image:
    game = total_game(results, open_planning)
    poster = Image.new("RGB", (len(results) * (_SIDE + _PAD) + _PAD, _SIDE + 250), "white")
    top = paragraph(poster, f"{game.total} of 9: {game.label}", _PAD, _PAD, poster.width, 54)
    top = paragraph(
        poster, f"Town by Turn, {'open' if open_planning else 'quiet'} planning, {date}", _PAD, top, poster.width, 24
    )
    for place, (result, (card, points)) in enumerate(zip(results, game.maps, strict=True)):
        left = _PAD + place * (_SIDE + _PAD)
        poster.paste(map_picture(result).resize((_SIDE, _SIDE), Image.Resampling.LANCZOS), (left, top + 10))
        paragraph(poster, f"{points} of 3: {card.name}", left + 28, top + _SIDE + 10, _SIDE - 28, 24)
    return poster
