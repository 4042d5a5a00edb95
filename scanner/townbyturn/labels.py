"""What each piece of writing inside the grid may be: a landmark's word, some other word, a note, or no writing at all.

Rates are expected numbers in one cell. They need only be of the right size, as a legible word outweighs them.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from scanner.arrays import Floats
from scanner.ink.letters import clarity, free_text, legibility, text_chance
from scanner.ink.models import FITTED, sigmoid
from scanner.ink.writing import Writing, way_fits
from scanner.townbyturn.evidence import Evidence
from scanner.townbyturn.marks import Marks
from scanner.townbyturn.rules import CELLS, LINKS

OTHER_WORD_RATE = 0.004
_LONG_NOTES, _SHORT_NOTES = ("visit", "closed"), ("v", *(str(cell).lower() for cell in CELLS))
"""The models take a long one for a landmark's word. A short one leaves its cell's word to be found."""
_NOTES = _LONG_NOTES + _SHORT_NOTES
_NOTE_RATE = 0.003
_PLAIN_NOTE = 0.1  # the rate times fit from which a writing is a note
_CLAIMED = 0.7  # the chance that some writing is a cell's, from which its word counts as found
_LEGIBLE = 2  # letters, from which a reading has the full trust
_BROKEN_FROM = 7  # letters, from which a word may take two lines
_HALF_RATE = 0.005  # of such words: that one given half is all that is found
_FAINT_COVER = 20  # so that a cell with any sign of being hidden counts as partly covered
_FAINTEST_WORD = 0.01  # the least chance of a word in a cell at which one that was not framed is allowed for
_PLAIN_PICTURE, _NO_PICTURE = 0.002, 10  # odds against a picture, beyond which they say no more about a word
_CENTRES, _TOUCHES = np.array(CELLS) + 0.5, np.array([[cell in link for link in LINKS] for cell in CELLS])


class Labels(NamedTuple):
    """One row for each piece of writing. Fits are likelihood ratios against 'any text'."""

    fits: Floats  # N×words
    any_word: Floats  # N: the fit of a word that is not on the card
    no_word: Floats  # N: rate times fit of a note, or of a mark taken for writing
    cells: Floats  # N×16: the chance that it belongs to each cell
    texts: list[str]  # its likeliest text
    downs: Floats  # N×2: the likeliest direction of 'down' for its letters


def _cell_chances(writing: Writing, evidence: Evidence) -> Floats:
    inside = sigmoid((0.5 - np.abs(_CENTRES - writing.box[:2])) / FITTED["border"]).prod(1)
    marks = evidence.marks
    chances = inside * (marks.picture + FITTED["unseen_picture"]) * (marks.word + FITTED["unseen_word"])
    return chances / chances.sum()


def _partly_covered(marks: Marks) -> Floats:
    """For each cell. It is `cell_hidden` only if much of it is covered, but a word takes little room."""
    return np.maximum(np.minimum(_FAINT_COVER * marks.cell_hidden, 1), (marks.link_hidden * _TOUCHES).max(1))


def _odds_against(chance: float) -> float:
    return (1 - chance) / max(chance, 1e-3)


def _false_rate(presence: float, picture: float) -> float:
    """A seeming word with no picture left beside it is often the picture itself."""
    alone = min(max(_odds_against(picture), _PLAIN_PICTURE), _NO_PICTURE) / _PLAIN_PICTURE
    return FITTED["false_word"] * _odds_against(presence) ** FITTED["presence_power"] * alone ** FITTED["alone_power"]


@lru_cache(8)
def _halves(words: tuple[str, ...]) -> tuple[tuple[str, ...], list[int]]:
    """The lines that the long words might be broken into, and the place in `words` of each."""
    lines = [
        (line, at)
        for at, word in enumerate(words)
        for cut in (len(word) // 2, len(word) // 2 + 1)
        for line in (word[:cut], word[cut:])
        if len(word) >= _BROKEN_FROM
    ]
    return tuple(line for line, _ in lines), [at for _, at in lines]


def _half_fits(frames: Floats, words: tuple[str, ...], trust: float) -> Floats:
    """For each word: the fit, were it on two lines of which only this one was found."""
    lines, owners = _halves(words)
    if not lines:
        return np.zeros(len(words))
    (by_way,) = way_fits([frames[:2, :1]], lines)
    return _HALF_RATE * np.bincount(owners, np.exp(min(trust, 1) * by_way).sum(0), len(words))


def weigh_labels(evidence: Evidence, words: tuple[str, ...], mirrored: bool) -> Labels:
    readings = [w.mirrored if mirrored and w.mirrored is not None else w.frames for w in evidence.writings]
    misread = FITTED["misread_unclear"], FITTED["misread_clear"]
    rows, claimed = [], np.zeros(len(CELLS))
    for writing, frames, by_way in zip(evidence.writings, readings, way_fits(readings, words + _NOTES), strict=True):
        trust = np.interp(legibility(frames).max(), (0, _LEGIBLE), (FITTED["dim_trust"], FITTED["trust"]))
        odds, is_text, clear = np.exp(trust * by_way), text_chance(frames).mean(1), clarity(frames).mean(1)
        fits = odds.sum(0)[: len(words)] + np.interp(clear.max(), (0, 1), misread)
        if frames.shape[1] > 1:  # only a writing in doubt was read in several crops, and is worth the time
            fits += _half_fits(frames, words, trust)
        cells = _cell_chances(writing, evidence)
        presence = min(1, writing.strength / 0.6) ** FITTED["peak_power"] * min(1, cells @ evidence.marks.word)
        notes = _NOTE_RATE * odds.sum(0)[len(words) :]
        no_word = _false_rate(presence, float(cells @ evidence.marks.picture))
        no_word += FITTED["not_text"] * (1 - is_text.max()) + notes.sum()
        way = int((odds.mean(1) + is_text).argmax())
        text = words[int(fits.argmax())] if fits.max() > len(words) else free_text(frames[way, 0])
        rows.append(
            (
                fits,
                0.7 * max(is_text.max(), 0.05) + 0.3 * fits.mean(),
                no_word,
                cells,
                text,
                writing.box.axes()[1] * (-1) ** way,
            )
        )
        claimed += cells * (notes[len(_LONG_NOTES) :].sum() < _PLAIN_NOTE * max(1, fits.max()))
    # A word that the model sensed in a cell but could not frame, or that may be under a thumb, could say anything.
    covered = _partly_covered(evidence.marks)
    unread = np.maximum(evidence.marks.word, 0.3 * covered) * (claimed < _CLAIMED)
    for index in np.flatnonzero(unread > _FAINTEST_WORD):
        no_word = _false_rate(unread[index], max(evidence.marks.picture[index], covered[index]))
        no_word *= 1 if covered[index] > 0.5 else FITTED["unframed"]
        rows.append((np.ones(len(words)), 1, no_word, np.eye(len(CELLS))[index], "", np.zeros(2)))
    columns = list(zip(*rows, strict=True)) or [()] * 6
    return Labels(
        np.reshape(columns[0], (-1, len(words))),
        np.array(columns[1]),
        np.array(columns[2]),
        np.reshape(columns[3], (-1, len(CELLS))),
        list(columns[4]),
        np.reshape(columns[5], (-1, 2)),
    )
