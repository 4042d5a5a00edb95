import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from scanner.squaretown.lines import find_block, searched
from scanner.squaretown.phrases import read_request
from scanner.squaretown.scanning import _WORTH_ASKING

UNASKED = 1 - _WORTH_ASKING["bring"]
OUTLINE = np.array([[50, 50], [250, 50], [250, 250], [50, 250]], float)


def block_of(*lines, blur=0.1):
    draw = ImageDraw.Draw(paper := Image.new("L", (300, 300), 225))
    draw.rectangle((50, 50, 250, 250), outline=40, width=3)
    for row, line in enumerate(lines):
        at = (150, 150 + 44 * (row - (len(lines) - 1) / 2))
        draw.text(at, line, fill=40, font=ImageFont.load_default(32), anchor="mm")
    return find_block(cv2.GaussianBlur(np.array(paper), (0, 0), blur), OUTLINE)


@pytest.mark.parametrize("verb", ["GAIN", "DROP", "TAKE"])
def test_a_blurred_effect_is_not_taken_for_a_request(verb):
    assert read_request(block_of("ZEBRA", "BRING 2", "PLANTS", blur=3.5)).bring == {"plants": 2}
    assert read_request(block_of("ZEBRA", f"{verb} 2", "PLANTS", blur=3.5)).bring is None


def test_the_search_finds_a_line_that_was_missed():
    block = block_of("castle", "bring", "3 tools")
    rows = [box.y for box in searched(block._replace(boxes=block.boxes[::2])).boxes]
    assert rows == pytest.approx([-0.22, 0, 0.22], abs=0.04)


@pytest.mark.parametrize("blur", [0.1, 3])
@pytest.mark.parametrize("words", ["a smile", "4 friends", "3 spoons", "your mum"])
def test_a_request_of_no_usual_kind_is_never_taken_for_one_without_a_question(words, blur):
    request = read_request(block_of("castle", "bring", words, blur=blur))
    assert request.bring is None or request.chance < 0.97


@pytest.mark.parametrize(("word", "is_clear"), [("money", True), ("mo", False)])
def test_a_kind_of_which_only_a_letter_or_two_can_be_read_is_asked_about(word, is_clear):
    request = read_request(block_of("bring", "3 tools", "and 1", word))
    assert (request.bring == {"tools": 3, "money": 1} and request.chance > UNASKED) == is_clear
