"""The likeliest map, and each single way in which the ink might mean something else."""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from scanner.townbyturn.evidence import Evidence
from scanner.townbyturn.identify import Hypothesis, Placing
from scanner.townbyturn.labels import OTHER_WORD_RATE
from scanner.townbyturn.pose import Pose
from scanner.townbyturn.rules import CELLS, LINKS, Cell, Landmark, Link, TownMap
from scanner.townbyturn.rulings import LINK_STATES, LinkState, Rulings

_OPEN = 0.4  # the chance given to the other side of a matter that only the players can settle
_WAIVED = 0.1  # that they will not count a bare or struck-out word; so a score of 0.6 for either is asked about
_PLAIN_X, _THE_X = 0.97, 8  # a chance of the CLOSED X; short of it, times the odds that it passed for a cancelling
_BURNT_OUT = 0.15  # of bare pictures in a landmark's cell and in glare, that have lost their word to it
_RARER_IN_LIFE = 0.1  # training has a bare or struck-out word in 1 landmark of 25; tables, by a guess, in 1 of 250


class LinkReading(NamedTuple):
    state: LinkState
    chance: float  # that the state is right
    road_chance: float
    hidden: bool = False
    ruled: bool = False


class Doubt(NamedTuple):
    """If it comes true, `link` changes from a road to none or back, or `word` is in `cells` instead."""

    chance: float
    link: Link | None = None
    word: str = ""
    cells: tuple[Cell, ...] = ()
    cause: str = ""

    @property
    def is_open(self) -> bool:
        """Only the players can settle it."""
        return self.cause not in ("", "unclear")

    def applied(self, town: TownMap) -> TownMap:
        if self.link:
            return replace(town, roads=town.roads ^ {self.link})
        return Rulings(words={self.word: self.cells}).applied(town)


def read_links(evidence: Evidence, pose: Pose, rulings: Rulings) -> dict[Link, LinkReading]:
    """By the map's own names. A link under a thumb is never read as blank: it stays open."""
    seen = {}
    for link, chances, hidden in zip(
        LINKS, evidence.marks.links.tolist(), evidence.marks.link_hidden.tolist(), strict=True
    ):
        if link in rulings.links:
            seen[link] = LinkReading(rulings.links[link], 1, rulings.links[link] == "road", ruled=True)
            continue
        road = chances[1] + hidden * (min(max(chances[1], _OPEN), 1 - _OPEN) - chances[1])
        state = 1 if road > 0.5 else max((0, 2), key=chances.__getitem__)
        chance = road if state == 1 else (1 - road) * chances[state] / max(chances[0] + chances[2], 1e-12)
        seen[link] = LinkReading(LINK_STATES[state], chance, road, hidden > 0.5)
    return {link: seen[pose.seen_link(link)] for link in LINKS}


def _other_landmarks(evidence: Evidence, hypothesis: Hypothesis, placing: Placing) -> list[Landmark]:
    """Labelled pictures whose words are not on the card."""
    labels, found = hypothesis.labels, dict[Cell, str]()
    card_words = hypothesis.card.words if hypothesis.card else ()
    rate = OTHER_WORD_RATE if hypothesis.card else 0.25
    for row in np.argsort(labels.no_word):
        where, text = int(labels.cells[row].argmax()), labels.texts[row]
        likely = rate * labels.any_word[row] > labels.no_word[row] and evidence.marks.picture[where] > 0.5
        if likely and len(text) > 1 and text not in card_words:
            found.setdefault(hypothesis.pose.named(CELLS[where]), text)
    taken = {landmark.cell for landmark in placing}
    return [Landmark(text, cell) for cell, text in found.items() if cell not in taken]


def likeliest_town(
    evidence: Evidence, hypothesis: Hypothesis, links: dict[Link, LinkReading], rulings: Rulings
) -> TownMap:
    placing = max(hypothesis.placings, key=hypothesis.placings.__getitem__)
    roads, cancelled = (
        frozenset(link for link in LINKS if links[link].state == state) for state in ("road", "cancelled")
    )
    ruled = {word: tuple(map(hypothesis.pose.named, cells)) for word, cells in rulings.words.items()}
    # A ruling on a cell also replaces a misreading of the word in it.
    others = [
        mark
        for mark in _other_landmarks(evidence, hypothesis, placing)
        if not any(mark.cell in cells for cells in ruled.values())
    ]
    return Rulings(words=ruled).applied(TownMap(roads, (*placing, *others), cancelled))


def _rarer(chance: float) -> float:
    return _RARER_IN_LIFE * chance / (1 - chance + _RARER_IN_LIFE * chance)


def _word_doubts(evidence: Evidence, hypothesis: Hypothesis, town: TownMap, landmark: Landmark) -> list[Doubt]:
    word, home = landmark
    cells = tuple(cell for other, cell in town.landmarks if other == word)
    chances: dict[tuple[Cell, ...], float] = {}
    for placing, chance in hypothesis.placings.items():
        there = tuple(sorted(cell for other, cell in placing if other == word))
        chances[there] = chances.get(there, 0) + chance
    doubts = [Doubt(chance, None, word, there, "unclear") for there, chance in chances.items() if there != cells]
    for cell in cells:
        where, rest = CELLS.index(hypothesis.pose.seen(cell)), tuple(other for other in cells if other != cell)
        causes = {
            "bare": _WAIVED * _rarer(1 - evidence.marks.picture[where]),
            "struck": _WAIVED * _rarer(evidence.marks.struck[where]),
            "hidden": _OPEN * evidence.marks.cell_hidden[where],
        }
        doubts += [Doubt(float(chance), None, word, rest, cause) for cause, chance in causes.items()]
    strangers = {cell for other, cell in town.landmarks if hypothesis.card and other not in hypothesis.card.words}
    if not cells and home in strangers:  # a word of their own for the same thing, or a card that is not in the deck
        doubts.append(Doubt(_OPEN, None, word, (home,), "unclear"))
    elif not cells and (seen := hypothesis.pose.seen(home)) in evidence.glaring:
        doubts.append(
            Doubt(_BURNT_OUT * float(evidence.marks.picture[CELLS.index(seen)]), None, word, (home,), "glare")
        )
    return doubts


def link_doubts(links: dict[Link, LinkReading]) -> list[Doubt]:
    return [
        Doubt(min(read.road_chance, 1 - read.road_chance), link, cause="hidden" if read.hidden else "")
        for link, read in links.items()
    ]


def _beside_closed(doubt: Doubt, town: TownMap, closed: Cell) -> Doubt:
    """A road into the CLOSED cell may run through its X, and so seem cancelled."""
    if doubt.link in town.cancelled and closed in (doubt.link or ()):
        return doubt._replace(chance=min(_THE_X * doubt.chance, 0.5))
    return doubt


def find_doubts(
    evidence: Evidence, hypothesis: Hypothesis, links: dict[Link, LinkReading], town: TownMap, rulings: Rulings
) -> list[Doubt]:
    doubts, card = link_doubts(links), hypothesis.card
    if card and evidence.marks.cross[CELLS.index(hypothesis.pose.seen(card.closed))] < _PLAIN_X:
        doubts = [_beside_closed(doubt, town, card.closed) for doubt in doubts]
    for landmark in card.landmarks if card else ():
        if landmark.word not in rulings.words:
            doubts += _word_doubts(evidence, hypothesis, town, landmark)
    return doubts


def unclear_cells(doubts: list[Doubt], town: TownMap, pose: Pose) -> dict[Cell, float]:
    """The summed chance of the doubts about each cell's landmarks, by the cell's place in the photo."""
    chances = defaultdict[Cell, float](float)
    for doubt in doubts:
        for cell in {cell for word, cell in town.landmarks if word == doubt.word} ^ set(doubt.cells):
            chances[pose.seen(cell)] += doubt.chance
    return dict(chances)
