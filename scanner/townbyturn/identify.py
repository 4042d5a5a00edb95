"""Weigh every card, every way up and every placing of the landmarks together."""

import math
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np

from scanner.arrays import Floats
from scanner.ink.models import FITTED
from scanner.townbyturn.evidence import Evidence
from scanner.townbyturn.labels import OTHER_WORD_RATE, Labels, weigh_labels
from scanner.townbyturn.marks import Marks
from scanner.townbyturn.pose import POSES, Pose
from scanner.townbyturn.rules import CELLS, Card, Cell, Deck, Landmark
from scanner.townbyturn.surroundings import Margin, cross_odds, facing_odds

# How one of the card's landmarks ends up: in its cell, nowhere, or moved to one given cell.
_AT_HOME, _MISSING, _NEXT_DOOR, _FAR_OFF = 0.88, 0.03, 0.008, 0.0025
_SWAPPED = 0.006  # two given landmarks are in each other's cells
_COPIED = 0.025  # a landmark is drawn again in one given cell; set by held-out scores, as a fit to placings is too low
_REPEATED = 0.05  # a second find of a word in the same cell is part of the first
_SHARED = 0.008  # two landmarks seldom share a cell
_LEAST_DECORATION, _USUAL_DECORATION = 0.3, 0.8  # pictures without a word
_UNKNOWN_CARD, _MIRRORED = 0.02, 0.01  # shares of photos
_PLAINLY_READ = 10
_NEGLIGIBLE, _BEAM, _MOST_WEIGHED = 1e-6, 40, 6  # a share of the best weight; counts of placings and of cards

Placing: TypeAlias = frozenset[Landmark]


class Hypothesis(NamedTuple):
    card: Card | None  # None stands for a card that is not in the deck
    pose: Pose
    weight: float
    placings: dict[Placing, float]  # the chance of each placing of the card's words, given the card and pose
    labels: Labels
    support: float = 0  # nats by which the card's words were read, wherever they lie; at most `_PLAINLY_READ` a word


def _prior(home: Cell, cells: list[Cell], absent: float) -> float:
    if not cells:
        return absent
    first = _AT_HOME if home in cells else _NEXT_DOOR if any(map(home.touches, cells)) else _FAR_OFF
    return first * _COPIED ** (len(cells) - 1)


def _swap_gain(placing: Placing, card: Card, mark: Landmark, cell: Cell) -> float:
    """If `mark`'s word in `cell` completes a swap: how much likelier that one slip is than two."""
    owner = next((other for other in card.landmarks if other.cell == cell and other != mark), None)
    if owner and Landmark(owner.word, mark.cell) in placing and placing.isdisjoint((mark, owner)):
        return _SWAPPED / _prior(mark.cell, [cell], 0) ** 2
    return 1


def _away_odds(marks: Marks) -> list[float]:
    """For each cell, of a landmark that does not belong there. A lone picture is seldom decoration."""
    decoration = marks.picture * (1 - marks.word)
    others = (decoration.sum() - decoration + _LEAST_DECORATION) / _USUAL_DECORATION
    odds: list[float] = (others ** -FITTED["decoration_power"]).tolist()
    return odds


def _placings(
    labels: Labels, fits: Floats, absent: list[float], away: list[float], card: Card, pose: Pose
) -> dict[Placing, float]:
    """Give each writing to one of the card's words or to none. Weights are relative to giving all to none."""
    odds = fits / (OTHER_WORD_RATE * labels.any_word + labels.no_word)[:, None]
    weights = {Placing(): math.prod(absent)}
    for row in np.argsort(-odds.max(1)):
        options = odds[row, :, None] * labels.cells[row]
        onward = defaultdict(float, weights)
        for which, where in np.argwhere(options > max(1e-3, _NEGLIGIBLE * options.max())).tolist():
            word, home = mark = card.landmarks[which]
            cell = pose.named(CELLS[where])
            for placing, weight in weights.items():
                cells = [there for other, there in placing if other == word]
                change = _prior(home, [*cells, cell], 0) / _prior(home, cells, absent[which])
                change *= 1 if cell == home else away[where] * _swap_gain(placing, card, mark, cell)
                change *= _SHARED if any(there == cell for _, there in placing) else 1
                onward[placing | {Landmark(word, cell)}] += (
                    weight * options[which, where] * (_REPEATED if cell in cells else change)
                )
        ranked = sorted(onward.items(), key=lambda item: -item[1])[:_BEAM]
        weights = {placing: weight for placing, weight in ranked if weight > _NEGLIGIBLE * ranked[0][1]}
    return weights


@lru_cache(8)
def _tables(deck: Deck) -> tuple[tuple[str, ...], Floats, Floats]:
    """The deck's words; cards×4 positions in them; poses×cards×6 cells as photographed (landmarks, VISIT, CLOSED)."""
    words = {word: index for index, word in enumerate(sorted({word for card in deck for word in card.words}))}
    cells = [[[CELLS.index(pose.seen(cell)) for cell in (*card.stops, card.closed)] for card in deck] for pose in POSES]
    return tuple(words), np.array([[words[word] for word in card.words] for card in deck]), np.array(cells)


class Identifier:
    """Holds what can be worked out once for a sheet and a deck. `rough` weighs each pose and card, words apart."""

    def __init__(self, evidence: Evidence, deck: Deck) -> None:
        self.deck = deck
        words, self.word_places, cells = _tables(deck)
        crosses = cross_odds(evidence)
        self.absent = (_MISSING + FITTED["unlabelled"] * evidence.marks.picture * (1 - evidence.marks.word))[
            cells[..., :4]
        ]
        """poses×cards×4: the odds that a landmark's word is nowhere. A bare picture in its cell raises them."""
        self.away = _away_odds(evidence.marks)
        self.labels: dict[bool, Labels] = {}
        self.context: dict[Pose, Floats] = {}
        self.rough: dict[Pose, Floats] = {}
        self.unknown: dict[Pose, float] = {}
        mirror_read = any(writing.mirrored is not None for writing in evidence.writings)
        for mirrored in (False, True):
            labels = self.labels[mirrored] = (
                self.labels[False] if mirrored and not mirror_read else weigh_labels(evidence, words, mirrored)
            )
            margin = Margin(evidence, mirrored)
            other = OTHER_WORD_RATE * labels.any_word + labels.no_word
            sightings = (labels.fits / other[:, None]).T @ labels.cells
            # Four words of any kind, each in any cell.
            strange = 0.14 * (1 + 0.25 * np.minimum(labels.any_word, 1) / other).prod()
            for pose in POSES[4 * mirrored :][:4]:
                seen = cells[POSES.index(pose)]
                # Mirror images that were never read weigh next to nothing, but can still be ruled.
                shared = other.prod() * facing_odds(labels, pose) * margin.axis_odds(pose)
                shared *= 1 if not mirrored else _MIRRORED if mirror_read else 1e-30
                self.context[pose] = shared * crosses[seen[:, 5]] * margin.visit_odds[cells[0, :, 4]] / len(deck)
                each = (
                    self.absent[POSES.index(pose)]
                    + _NEXT_DOOR * sightings.sum(1)[self.word_places]
                    + _AT_HOME * sightings[self.word_places, seen[:, :4]]
                )
                self.rough[pose] = self.context[pose] * each.prod(1)
                self.unknown[pose] = shared * crosses.mean() * strange * _UNKNOWN_CARD

    def hypotheses(self, card: Card | None, poses: list[Pose]) -> list[Hypothesis]:
        """The likely cards (or the given one) in the given poses, best first, with weights that sum to 1."""
        rough = np.array([self.rough[pose] for pose in poses])
        if card is not None:
            rough = rough * (np.arange(len(self.deck)) == self.deck.index(card))
        found = [
            Hypothesis(None, pose, self.unknown[pose], {Placing(): 1}, self.labels[pose.mirrored])
            for pose in poses
            if card is None
        ]
        for flat in np.argsort(-rough, axis=None)[:_MOST_WEIGHED]:
            pose, index = poses[flat // len(self.deck)], flat % len(self.deck)
            if rough.flat[flat] > _NEGLIGIBLE * rough.max():
                labels = self.labels[pose.mirrored]
                absent = self.absent[POSES.index(pose), index].tolist()
                fits = labels.fits[:, self.word_places[index]]
                weights = _placings(labels, fits, absent, self.away, self.deck[index], pose)
                support = float(np.log(fits.max(0, initial=1)).clip(max=_PLAINLY_READ).sum())
                total = sum(weights.values())
                placings = {placing: weight / total for placing, weight in weights.items()}
                found.append(
                    Hypothesis(self.deck[index], pose, total * self.context[pose][index], placings, labels, support)
                )
        total = sum(hypothesis.weight for hypothesis in found)
        return sorted((h._replace(weight=float(h.weight / total)) for h in found), key=lambda h: -h.weight)
