"""What a worker does. The slow libraries are imported in the worker alone."""

import io
from typing import NamedTuple

from scanner.errors import UnreadableFileError
from scanner.intake.files import Location
from scanner.townbyturn.result import Result
from scanner.townbyturn.rules import Card, Deck, printed_deck
from scanner.townbyturn.sheets import Version

_THUMBNAIL_SCALE = 96  # pixels a cell when flattened; it is then halved


class Part(NamedTuple):
    """Some pages of a file, read."""

    versions: list[Version]
    pages: int = 0
    """How many the whole file has."""
    taken: str | None = None


def read_pages(location: Location, numbers: range, card: Card | None, home_made: Deck) -> Part:
    from scanner.intake.sources import open_pages
    from scanner.townbyturn.photos import score_page

    try:
        pages = list(open_pages(location.read()))
    except UnreadableFileError as error:
        return Part([Version.of(Result("error", message=str(error)))])
    deck = printed_deck() + home_made
    results = (
        result
        for number in numbers
        if number <= len(pages)
        for result in score_page(pages[number - 1].copy(), None, number, card, deck)
    )
    return Part([Version.of(result) for result in results], len(pages), pages[0].taken)


def thumbnail(location: Location, state: bytes) -> bytes:
    """The upright grid, small and grey."""
    from PIL import Image, ImageOps

    from scanner.ink.flatten import flatten
    from scanner.intake.sources import open_page
    from scanner.townbyturn.freezing import thaw

    reading = thaw(state, printed_deck(), lambda number: open_page(location.read(), number)).need_reading()
    picture = Image.fromarray(flatten(reading.photo, reading.grid, _THUMBNAIL_SCALE, 0).pixels).reduce(2)
    ImageOps.autocontrast(picture).save(file := io.BytesIO(), "WEBP", quality=35, method=1)
    return file.getvalue()
