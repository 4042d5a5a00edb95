from dataclasses import replace

import numpy as np
import pytest
from PIL import ImageOps

from scanner.ink.alphabet import spell
from scanner.ink.finder import find_page_grids
from scanner.ink.flatten import flatten
from scanner.ink.strips import TextBox
from scanner.ink.writing import Writing, read_closely, read_writings, way_fits
from scanner.intake.sources import open_page
from scanner.townbyturn.closer import look_closer, look_longer, sweep
from scanner.townbyturn.labels import weigh_labels
from scanner.townbyturn.marks import MARGIN, SCALE, Marks, survey
from scanner.townbyturn.reading import _cells_to_sweep, first_look
from scanner.townbyturn.rules import CELLS, LINKS, Cell, Link
from scanner.townbyturn.rulings import Rulings
from scanner.townbyturn.verdict import verdict
from tests.samples import picture

B2, C2 = (CELLS.index(Cell.parse(name)) for name in ("B2", "C2"))


@pytest.fixture(params=["map-1", "map-2", "map-3"])
def read(request, results):
    reading = results[request.param].reading
    return reading, flatten(reading.photo, reading.grid, SCALE, MARGIN)


@pytest.mark.parametrize("look", ["cell model", "sweep"])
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


def unread_cells(evidence, text, x=1.5, **marks):
    """Where a word may yet be, on an empty map with `text` in its second row and with `marks` set to 1."""
    frames = np.zeros((2, 1, *evidence.writings[0].frames.shape[2:]))
    frames[..., np.arange(32), [*spell(text), *[0] * (32 - len(text))]] = 1
    seen = Marks(*map(np.zeros_like, evidence.marks))
    for name, places in marks.items():
        getattr(seen, name)[places] = 1
    writing = Writing(TextBox(x, 1.5, 0.5, 0.2, 0), 1, frames)
    labels = weigh_labels(replace(evidence, marks=seen, writings=(writing,)), ("lamp",), False)
    return {str(CELLS[cells.argmax()]) for cells, read in zip(labels.cells, labels.texts, strict=True) if not read}


@pytest.mark.parametrize(("note", "unread"), [("c4", {"B2"}), ("v", {"B2"}), ("closed", set()), ("visit", set())])
def test_only_a_long_note_explains_why_its_cell_seems_to_have_a_word(results, note, unread):
    assert unread_cells(results["map-1"].reading.evidence, note, word=[B2]) == unread


def test_one_writing_on_a_border_does_not_stand_for_the_words_of_both_cells(results):
    evidence = results["map-1"].reading.evidence
    assert unread_cells(evidence, "lamp", 2, word=[B2, C2]) == {"B2", "C2"}
    assert unread_cells(evidence, "lamp", 2, word=[B2]) == set()


def test_a_word_may_lie_under_a_pencil_that_hides_only_the_way_into_its_cell(results):
    hidden = [LINKS.index(Link.parse("C4-D4"))]
    assert unread_cells(results["map-1"].reading.evidence, "lamp", link_hidden=hidden) == {"C4", "D4"}


def without_a_word(reading, chance):
    """A landmark's word and cell, and the evidence had only its picture been found and a word had `chance` there."""
    word, cell = reading.verdict.town.landmarks[0]
    home, evidence = reading.verdict.pose.seen(cell), reading.evidence
    others = tuple(w for w in evidence.writings if max(abs(np.subtract(w.box[:2], home) - 0.5)) > 0.6)
    marks = evidence.marks._replace(word=np.where([other == home for other in CELLS], chance, evidence.marks.word))
    return word, home, replace(evidence, writings=others, marks=marks)


def test_a_picture_is_searched_for_its_word_however_sure_the_models_are_of_none(results):
    word, home, blind = without_a_word(results["map-1"].reading, 0)
    judged = verdict(blind, Rulings())
    assert word not in dict(judged.town.landmarks)
    assert home in _cells_to_sweep(blind, judged)


@pytest.mark.parametrize(("chance", "is_asked"), [(0.0005, False), (0.015, True)])
def test_a_faint_sign_of_a_word_in_a_landmarks_picture_is_asked_about(results, chance, is_asked):
    word, _, blind = without_a_word(results["map-1"].reading, chance)
    assert any(word in question.text for question in verdict(blind, Rulings()).questions) == is_asked


def test_a_labelled_picture_that_the_card_does_not_explain_is_searched(results):
    reading = results["map-1"].reading
    taken = {reading.verdict.pose.seen(cell) for _, cell in reading.verdict.town.landmarks}
    spare = np.array([cell == min(set(CELLS) - taken) for cell in CELLS])
    marks = reading.evidence.marks
    marks = marks._replace(word=np.maximum(marks.word, spare), picture=np.maximum(marks.picture, spare))
    assert _cells_to_sweep(reading.evidence, reading.verdict) == []
    assert _cells_to_sweep(replace(reading.evidence, marks=marks), reading.verdict) == [CELLS[spare.argmax()]]


def test_many_views_tell_which_cells_have_a_word_and_a_picture(read):
    reading, sheet = read
    blind = replace(reading.evidence, marks=Marks(*(np.full_like(part, 0.5) for part in reading.evidence.marks)))
    seen = survey(sheet)
    marks = look_longer(sheet, seen._replace(lattice=np.zeros_like(seen.lattice)), blind, CELLS).marks
    found = {cell for cell, chance in zip(CELLS, marks.word * marks.picture, strict=True) if chance > 0.5}
    assert found == {reading.verdict.pose.seen(cell) for _, cell in reading.verdict.town.landmarks}


def test_one_line_of_a_word_on_two_speaks_for_that_word(results):
    evidence = results["map-1"].reading.evidence
    frames = np.zeros((2, 3, *evidence.writings[0].frames.shape[2:]))
    frames[..., np.arange(32), [*spell("house"), *[0] * 27]] = 1
    half = replace(evidence, writings=(replace(evidence.writings[0], frames=frames),))
    lighthouse, house, telescope = weigh_labels(half, ("lighthouse", "house", "telescope"), False).fits[0]
    assert house > lighthouse > 1000 > 1 > telescope


def test_a_seeming_word_counts_for_less_where_it_leaves_no_picture(results):
    word, _, blind = without_a_word(results["map-1"].reading, 0.5)
    bare = replace(blind, marks=blind.marks._replace(picture=np.zeros(len(CELLS))))
    with_picture, without = (weigh_labels(evidence, (word,), False) for evidence in (blind, bare))
    at = with_picture.texts.index("")
    assert without.no_word[at] > 2 * with_picture.no_word[at]


def test_a_lone_picture_is_likelier_a_second_copy_than_one_among_decoration(results):
    reading = results["map-1"].reading
    marks, doubts = reading.evidence.marks, []
    spare = np.flatnonzero(marks.picture < 0.5)
    for count in (1, 5):
        picture, word = marks.picture.copy(), marks.word.copy()
        picture[spare[:count]], word[spare[0]] = 1, 0.3
        judged = verdict(replace(reading.evidence, marks=marks._replace(picture=picture, word=word)), Rulings())
        doubts.append(judged.unclear[CELLS[spare[0]]])
    assert doubts[0] > 3 * doubts[1]


@pytest.mark.parametrize(("zoom", "is_in_full_detail"), [(1, True), (2, False)])
def test_only_a_large_photo_is_first_read_in_less_than_full_detail(zoom, is_in_full_detail):
    page = open_page(ImageOps.scale(picture("map-1"), zoom), 1)
    (grid,) = find_page_grids(page, 4)
    assert np.array_equal(first_look(page, grid).pixels, flatten(page, grid, SCALE, MARGIN).pixels) == is_in_full_detail


def test_a_badly_framed_word_in_a_mirrored_photo_is_framed_and_read_again(read):
    reading, sheet = read
    good = max(reading.evidence.writings, key=lambda writing: writing.letters)
    image = good.box._replace(x=4 - good.box.x, angle=-good.box.angle)
    x, y = image.axes()[0] * 0.12 * image.length + image[:2]
    flipped = sheet._replace(pixels=np.ascontiguousarray(sheet.pixels[:, ::-1]))
    found = read_writings(flipped, [(image._replace(x=x, y=y, angle=image.angle + 0.15), 1)])
    (mended,) = read_closely(flipped, found, mirrored=True)
    assert np.hypot(mended.box.x - image.x, mended.box.y - image.y) < 0.06 * image.length
    assert abs(mended.box.angle - image.angle) < 0.07
    words = reading.verdict.card.words
    plain, mirrored = (fits.max(0) for fits in way_fits([good.frames, mended.mirrored], words))
    assert mirrored[plain.argmax()] > 0.7 * plain.max() > 0
