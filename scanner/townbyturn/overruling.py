"""Tie the players' rulings to places in the photo, and judge again."""

from dataclasses import replace

from scanner.townbyturn.result import Reading
from scanner.townbyturn.rules import Deck
from scanner.townbyturn.rulings import Rulings
from scanner.townbyturn.verdict import verdict


def _rejudged(reading: Reading, deck: Deck, rulings: Rulings) -> Reading:
    return replace(reading, rulings=rulings, verdict=verdict(reading.evidence, rulings, reading.given, deck))


def overruled(reading: Reading, deck: Deck, whole: Rulings, places: Rulings) -> Reading:
    """The card and the turn come first, as they decide which cell the players mean by B2."""
    if whole != Rulings():
        reading = _rejudged(reading, deck, reading.rulings.then(whole))
    pose = reading.verdict.pose
    links = {pose.seen_link(link): state for link, state in places.links.items()}
    words = {word: tuple(map(pose.seen, cells)) for word, cells in places.words.items()}
    return _rejudged(reading, deck, reading.rulings.then(Rulings(links, words)))
