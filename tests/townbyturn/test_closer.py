from dataclasses import replace

import numpy as np
import pytest

from scanner.ink.alphabet import spell
from scanner.ink.flatten import flatten
from scanner.ink.writing import read_closely, read_writings
from scanner.townbyturn.closer import look_closer, sweep
from scanner.townbyturn.labels import weigh_labels
from scanner.townbyturn.marks import MARGIN, SCALE, survey
from scanner.townbyturn.rules import CELLS
from scanner.townbyturn.rulings import Rulings
from scanner.townbyturn.verdict import verdict


@pytest.fixture(params=["map-1", "map-2", "map-3"])
def read(request, results):
    reading = results[request.param].reading
    return reading, flatten(reading.photo, reading.grid, SCALE, MARGIN)


@pytest.mark.parametrize("look", ["close model", "sweep"])
def test_words_that_the_first_look_missed_are_found(read, look):
    reading, sheet = read
    blind, cells = replace(reading.evidence, writings=()), frozenset(CELLS)
    if look == "sweep":
        found = sweep(sheet, blind, cells)
    else:
        seen = survey(sheet)
        found = look_closer(sheet, seen._replace(maps=np.zeros_like(seen.maps)), blind, cells)
    assert verdict(blind, Rulings()).support == 0
    judged = verdict(found, Rulings())
    assert judged.support > 25
    assert (judged.card, judged.town) == (reading.verdict.card, reading.verdict.town)


def test_a_badly_framed_word_is_framed_again(read):
    reading, sheet = read
    good = max(reading.evidence.writings, key=lambda writing: writing.letters).box
    x, y = good.axes()[1] * 0.45 * good.height + good[:2]
    (mended,) = read_closely(sheet, read_writings(sheet, [(good._replace(x=x, y=y, angle=good.angle + 0.15), 1)]))
    assert np.hypot(mended.box.x - good.x, mended.box.y - good.y) < 0.2 * good.height
    assert abs(mended.box.angle - good.angle) < 0.07


def test_a_note_in_a_cell_does_not_stand_in_for_its_unread_word(results):
    evidence = results["map-1"].reading.evidence
    word = max(evidence.writings, key=lambda writing: writing.letters)
    frames = np.zeros_like(word.frames)
    frames[..., np.arange(32), [*spell("c4"), *[0] * 30]] = 1
    labels = weigh_labels(replace(evidence, writings=(replace(word, frames=frames),)), ("lamp",), False)
    unread = [cells.argmax() for cells, text in zip(labels.cells, labels.texts, strict=True) if not text]
    assert labels.cells[0].argmax() in unread


def test_one_line_of_a_word_on_two_speaks_for_that_word(results):
    evidence = results["map-1"].reading.evidence
    frames = np.zeros((2, 3, *evidence.writings[0].frames.shape[2:]))
    frames[..., np.arange(32), [*spell("house"), *[0] * 27]] = 1
    half = replace(evidence, writings=(replace(evidence.writings[0], frames=frames),))
    lighthouse, house, telescope = weigh_labels(half, ("lighthouse", "house", "telescope"), False).fits[0]
    assert house > lighthouse > 1000 > 1 > telescope
