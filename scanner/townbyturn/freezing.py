"""A result as bytes and back, so that it can be corrected and rescored without reading the photo again."""

import json
import zlib
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from scanner.arrays import Floats
from scanner.ink.grid import Grid
from scanner.ink.strips import TextBox
from scanner.ink.writing import Writing
from scanner.intake.page import Page
from scanner.townbyturn.evidence import Evidence
from scanner.townbyturn.marks import Marks
from scanner.townbyturn.result import Reading, Result
from scanner.townbyturn.rules import Card, Cell, Deck, Link, TownMap, find_card
from scanner.townbyturn.rules.deck import with_cards
from scanner.townbyturn.rulings import Rulings
from scanner.townbyturn.verdict import verdict


def _text(thing: Card | TownMap | None) -> str | None:
    return None if thing is None else str(thing)


def _evidence_data(evidence: Evidence, arrays: list[bytes]) -> dict[str, Any]:
    def kept(array: Floats | None, kind: str = "<f8") -> object:
        if array is None:
            return None
        arrays.append(array.astype(kind).tobytes())
        return [kind, array.shape, sum(map(len, arrays[:-1]))]

    def writings(some: tuple[Writing, ...]) -> list[object]:
        return [[w.box, w.strength, kept(w.frames, "<f2"), kept(w.mirrored, "<f2")] for w in some]

    return {
        "crossings": kept(evidence.grid.crossings),
        "quality": evidence.grid.quality,
        "marks": {name: kept(chances) for name, chances in evidence.marks._asdict().items()},
        "writings": writings(evidence.writings),
        "margin": writings(evidence.margin),
        "blur": evidence.blur,
        "bleached": evidence.bleached,
        "glaring": sorted(map(str, evidence.glaring)),
    }


def _evidence(data: dict[str, Any], arrays: bytes) -> Evidence:
    def array(place: Any) -> Floats:
        kind, shape, offset = place
        return (
            np.frombuffer(arrays, kind, int(np.prod(shape)), offset).reshape(shape).astype(np.promote_types(kind, "f4"))
        )

    def writings(rows: list[Any]) -> tuple[Writing, ...]:
        return tuple(
            Writing(TextBox(*box), strength, array(plain), back and array(back)) for box, strength, plain, back in rows
        )

    marks = Marks(**{name: array(place) for name, place in data["marks"].items()})
    return Evidence(
        Grid(array(data["crossings"]), data["quality"]),
        marks,
        writings(data["writings"]),
        data["blur"],
        data.get("bleached", False),  # early stores lack these two
        frozenset(map(Cell.parse, data.get("glaring", ()))),
        writings(data["margin"]),
    )


def _rulings_data(rulings: Rulings) -> dict[str, Any]:
    return {
        "links": {str(link): state for link, state in rulings.links.items()},
        "words": {word: [str(cell) for cell in cells] for word, cells in rulings.words.items()},
        "card": _text(rulings.card),
        "quarters": rulings.quarters,
        "mirrored": rulings.mirrored,
        "accepted": sorted(rulings.accepted),
    }


def _rulings(data: dict[str, Any], card: Card | None) -> Rulings:
    links = {Link.parse(link): state for link, state in data["links"].items()}
    words = {word: tuple(map(Cell.parse, cells)) for word, cells in data["words"].items()}
    return Rulings(links, words, card, data["quarters"], data["mirrored"], frozenset(data["accepted"]))


def freeze(result: Result) -> bytes:
    """zlib over a line of JSON, followed by the arrays that it points into."""
    arrays: list[bytes] = []
    data: dict[str, Any] = {
        "status": result.status,
        "page": result.page,
        "map": result.map,
        "message": result.message,
        "card": _text(result.card),
        "town": _text(result.town),
        "fixes": result.fixes,
        "as_read": result.as_read,
    }
    if reading := result.reading:
        data["size"], data["given"] = reading.photo.size, _text(reading.given)
        data["evidence"], data["rulings"] = _evidence_data(reading.evidence, arrays), _rulings_data(reading.rulings)
    return zlib.compress(b"".join([json.dumps(data).encode(), b"\n", *arrays]), 1)


def thaw(state: bytes, deck: Deck, open_page: Callable[[int], Page]) -> Result:
    """`open_page` gives a page of the photo by its number, and is called only once pixels are needed."""
    line, _, arrays = zlib.decompress(state).partition(b"\n")
    data = json.loads(line)

    def card(text: str | None) -> Card | None:
        return find_card(Card.parse(text), deck) if text else None

    played, town = card(data["card"]), None if data["town"] is None else TownMap.parse(data["town"])
    deck = with_cards(deck, [played] if played else [])
    result = Result(data["status"], None, data["page"], data["map"], played, town, data["message"], deck)
    result = replace(result, fixes=tuple(data["fixes"]), as_read=data["as_read"])
    if "evidence" not in data:
        return result
    evidence, given = _evidence(data["evidence"], arrays), card(data["given"])
    rulings = _rulings(data["rulings"], card(data["rulings"]["card"]))
    photo = Page.later(tuple(data["size"]), lambda: open_page(data["page"]))
    return result.with_reading(Reading(evidence, verdict(evidence, rulings, given, deck), given, photo, rulings))
