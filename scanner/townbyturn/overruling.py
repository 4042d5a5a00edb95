"""Tie the players' rulings to places in the photo, and judge again."""

from dataclasses import replace

from scanner.townbyturn.result import Reading
from scanner.townbyturn.rulings import Rulings
from scanner.townbyturn.verdict import verdict


def rejudged(reading: Reading, rulings: Rulings) -> Reading:
    return replace(reading, rulings=rulings, verdict=verdict(reading.evidence, rulings, reading.given, reading.deck))


def overruled(reading: Reading, whole: Rulings, places: Rulings) -> Reading:
    """The card and the turn come first, as they decide which cell the players mean by B2."""
    if whole != Rulings():
        reading = rejudged(reading, reading.rulings.then(whole))
    pose = reading.verdict.pose
    links = {pose.seen_link(link): state for link, state in places.links.items()}
    words = {word: tuple(map(pose.seen, cells)) for word, cells in places.words.items()}
    return rejudged(reading, reading.rulings.then(Rulings(links, words)))
