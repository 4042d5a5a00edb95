import re
import zlib
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter, ImageOps

import scanner
from calibration.generator.clear import clear_town, plan_of, scanned
from calibration.generator.library import Library
from scanner.archive.measure import mark
from scanner.intake.sources import open_page
from scanner.townbyturn.freezing import freeze, thaw
from scanner.townbyturn.rules import Card, TownMap, best_network, printed_deck
from tests.samples import ANSWERS, BOARDS, MAPS, picture, puzzle, reading, saved, side_by_side

HOME_MADE = Card.parse("DRAW: zebra at A1; castle at D1; pizza at A4; wizard at C3. VISIT: B2. CLOSED: D4. LIMIT: 10")


def drawn(card, town, seed=0):
    rng = np.random.default_rng(seed)
    return scanned(rng, clear_town(rng, Library(), plan_of(card, town)))


def perfect(card):
    return TownMap(best_network(card), card.landmarks)


@pytest.mark.parametrize("name", ANSWERS)
def test_each_sample_is_read_right_and_sure(results, name):
    record = results[name].to_dict()
    assert (reading(record), record["status"]) == (reading(ANSWERS[name]), "sure")
    assert np.abs(np.subtract(record["corners"], ANSWERS[name]["corners"])).max() < 25


def test_a_line_that_only_just_enters_a_cell_is_one_question(results):
    (question,) = results["doubtful"].questions
    assert (results["doubtful"].status, question.about) == ("unsure", "B2-B3")
    assert [results["doubtful"].fix(fix).score for fix in (question.yes, question.no)] == [3, 1]
    assert results["doubtful"].fix(question.no).status == "sure"


def test_bytes_images_and_arrays_are_photos_too():
    for photo in (MAPS["map-2"].read_bytes(), picture("map-2"), np.asarray(picture("map-2"))):
        assert reading(scanner.score_photo(photo).to_dict()) == reading(ANSWERS["map-2"])


@pytest.mark.parametrize("name", ANSWERS)
@pytest.mark.parametrize(
    ("degrees", "zoom", "quality"),
    [(90, 1, 90), (180, 0.5, 60), (270, 1.7, 80), (23, 0.8, 30), (0, 0.3, 15), (131, 1, 50)],
)
def test_turning_rescaling_and_recompressing_never_give_another_sure_result(name, degrees, zoom, quality):
    photo = ImageOps.scale(picture(name), zoom).rotate(degrees, Image.Resampling.BICUBIC, expand=True)
    record = scanner.score_photo(saved(photo, quality=quality)).to_dict()
    right = (record["card"], record["checks"]) == (ANSWERS[name]["card"], ANSWERS[name]["checks"])
    assert right or (record["status"] != "sure" and quality < 50)


def test_a_map_that_is_not_found_does_not_take_its_neighbours_record(results):
    record = results["map-1"].to_dict() | {"file": "a.jpg"}
    there = record | {"corners": np.add(record["corners"], 2000).tolist()}
    assert [one.right for one in mark([there, record], [record])] == [False, True]


def test_a_mirrored_photo_is_read_by_its_words():
    record = scanner.score_photo(ImageOps.mirror(picture("map-3"))).to_dict()
    assert (reading(record), record["mirrored"]) == (reading(ANSWERS["map-3"]), True)


@pytest.mark.parametrize("number", [3, 17])
def test_the_card_never_invents_a_road(number):
    card = printed_deck()[number - 1]
    assert scanner.score_photo(drawn(card, perfect(card)), card).score == 3
    for seed, road in enumerate(sorted(best_network(card))):
        result = scanner.score_photo(drawn(card, replace(perfect(card), roads=best_network(card) - {road}), seed), card)
        assert road not in result.town.roads
        assert not result.checks.connections.passed


def test_a_home_made_card_is_asked_for_and_then_read_with_no_retraining():
    photo = drawn(HOME_MADE, perfect(HOME_MADE))
    unknown = scanner.score_photo(photo).to_dict()
    assert (unknown["status"], unknown["card"], unknown["score"]) == ("unsure", None, None)
    assert (unknown["questions"][0]["about"], len(unknown["roads"])) == ("card", len(best_network(HOME_MADE)))
    known = scanner.score_photo(photo, deck=(*printed_deck(), HOME_MADE)).to_dict()
    assert (known["score"], known["card"], known["card_text"]) == (3, None, str(HOME_MADE))


def test_a_wrong_card_is_questioned_by_the_right_one():
    result = scanner.score_photo(MAPS["map-1"], "drum")
    assert result.status == "unsure"
    assert "bun, oven, bell, moon" in result.questions[0].text


def test_more_marks_than_turns_are_a_question(results):
    result = results["map-2"].fix("A2-A3=road", "A3-A4=road", "D2-D3=road", "D3-D4=road")
    assert [question.about for question in result.questions] == ["marks"]
    assert result.fix("marks=ok").status == "sure"


def test_a_link_under_a_thumb_is_never_read_as_blank(results):
    photo, grid = picture("map-2"), results["map-2"].reading.grid
    thumb = np.array([[2.25, 1.8], [2.1, 2], [2.25, 2.25], [6, 2.3], [6, 1.7]])
    ImageDraw.Draw(photo).polygon([tuple(point) for point in grid.locate(thumb)], (150, 105, 85))
    result = scanner.score_photo(photo)
    assert scanner.check(result, "C2-C3").link == "hidden"
    assert any("uncover" in question.text for question in result.questions)


def test_a_blurred_or_tiny_photo_is_not_sure():
    for photo in (picture("map-1").filter(ImageFilter.GaussianBlur(9)), picture("map-1").reduce(8)):
        assert scanner.score_photo(photo).status != "sure"


@pytest.mark.parametrize(("contrast", "is_washed_out"), [(0.6, False), (0.2, True)])
def test_a_photo_so_bright_that_roads_are_vanishing_is_not_sure_but_white_paper_is_no_fault(contrast, is_washed_out):
    card = printed_deck()[2]
    pale = 240 - contrast * (240.0 - drawn(card, perfect(card)))
    result = scanner.score_photo((1.2 * pale).clip(0, 255).astype(np.uint8), card)
    for one in (result, thaw(freeze(result), printed_deck(), lambda page: result.reading.photo)):
        assert any("softer light" in question.text for question in one.questions) == is_washed_out
    assert all(question.about != "photo" for question in result.fix("photo=ok").questions)


@pytest.mark.parametrize("glare", [False, True])
def test_a_picture_with_no_word_is_asked_about_if_glare_may_have_burnt_the_word_out(glare):
    card, rng = printed_deck()[2], np.random.default_rng(0)
    plan = plan_of(card, perfect(card))
    plan.landmarks[0].labelled = False
    photo = scanned(rng, clear_town(rng, Library(), plan))
    x, y = scanner.score_photo(photo, card).reading.grid.locate(np.add([plan.landmarks[0].cell], 0.5))[0]
    rows, columns = np.indices(photo.shape)
    light = 1 + 0.2 * (np.hypot(columns - x, rows - y) < len(photo) / 6 if glare else 1)
    result = scanner.score_photo((light * photo).clip(0, 255).astype(np.uint8), card)
    for one in (result, thaw(freeze(result), printed_deck(), lambda page: result.reading.photo)):
        assert not one.checks.landmarks.passed
        assert [question.text[:5] for question in one.questions] == ["Glare"] * glare
    for question in result.questions:
        assert [result.fix(fix).score for fix in (question.yes, question.no)] == [3, result.score]


def test_three_maps_give_three_records_in_reading_order():
    found = list(scanner.score_maps(side_by_side("map-3", "map-1", "map-2")))
    assert [(result.map, result.score) for result in found] == [(1, 1), (2, 3), (3, 2)]


def test_a_photo_with_no_whole_map_says_why():
    cut = picture("map-2").crop((0, 0, 1200, round(ANSWERS["map-2"]["corners"][2][1]) - 130))
    for photo, words in (
        (cut, "bottom edge"),
        (Image.new("L", (900, 700), 200), "no 4x4"),
        (puzzle(), "no 4x4"),
        (BOARDS[0], "squaretown scan"),
    ):
        result = scanner.score_photo(photo)
        assert (result.status, result.score) == ("no-map", None)
        assert words in result.message


def test_rulings_are_kept_beside_the_reading_and_outlast_a_turn(results):
    ruled = results["map-3"].fix("c1-d1=road")
    record = ruled.to_dict()
    assert (record["score"], record["as_read"]["score"], record["rulings"]) == (3, 1, ["c1-d1=road"])
    assert ruled.fix("turn=90").town.roads != ruled.town.roads
    assert ruled.fix("turn=90").fix("turn=0").town == ruled.town
    assert ruled.fix("cup=D4").checks.landmarks.reason == "'cup' is in D4, not B3"


def test_a_result_that_was_stored_with_no_word_on_its_exposure_opens(results):
    head, arrays = zlib.decompress(freeze(results["map-1"])).split(b"\n", 1)
    early, count = re.subn(rb', ?"bleached": ?false, ?"glaring": ?\[]', b"", head)
    thawed = thaw(zlib.compress(early + b"\n" + arrays), printed_deck(), lambda page: open_page(MAPS["map-1"], page))
    assert (count, thawed.status, thawed.town) == (1, "sure", results["map-1"].town)


def test_a_stored_result_is_judged_as_a_fresh_one(results):
    result = replace(results["doubtful"].fix("A1-B1=cancelled"), file=None)
    thawed = thaw(freeze(result), printed_deck(), lambda page: open_page(MAPS["doubtful"], page))
    assert thawed.to_dict() == result.to_dict()
    assert thawed.overlay().size == result.overlay().size
