import numpy as np
import pytest
from PIL import ImageDraw

import scanner
from scanner.townbyturn.doubts import LinkReading
from scanner.townbyturn.rules import LINKS, Link
from scanner.townbyturn.tracing import Trace, explain
from tests.samples import ANSWERS, picture


@pytest.mark.parametrize("name", ANSWERS)
def test_every_ruling_agrees_with_the_score_and_the_answer(results, name):
    for link in map(str, LINKS):
        truth = (
            "road" if link in ANSWERS[name]["roads"] else "cancelled" if link in ANSWERS[name]["cancelled"] else "none"
        )
        assert scanner.check(results[name], link).link == truth


@pytest.mark.parametrize(
    ("link", "words"), [("C2-C3", "crossed out near its middle"), ("A3-B3", "well into B3"), ("C4-D4", "no line")]
)
def test_the_reason_comes_from_the_ink(results, link, words):
    assert words in scanner.check(results["map-3"], link).reason


def test_a_short_line_is_measured(results):
    photo, grid = picture("map-3"), results["map-3"].reading.grid
    ImageDraw.Draw(photo).line(
        [tuple(point) for point in grid.locate(np.array([[2.45, 3.5], [2.8, 3.5]]))], (20, 70, 30), 6
    )
    dispute = scanner.check(photo, "C4", "D4")
    assert (dispute.link, dispute.reason) == ("none", "the line from C4 gives out a fifth of a cell before the border")


def test_far_cells_get_their_route_or_the_missing_links(results):
    assert scanner.check(results["map-3"], "a3 b2").to_dict()["route"] == ["A3", "A2", "B2"]
    apart = scanner.check(results["map-3"], "A3", "D1").to_dict()
    assert (apart["link"], apart["connected"], apart["missing"]) == (None, False, ["C1-D1"])
    assert apart["scores"] == {"with": 3, "without": 1}


def test_a_diagonal_gets_the_rule(results):
    assert "diagonal" in scanner.check(results["map-3"], "A1", "B2").reason


def test_results_draw_themselves_in_a_notebook(results):
    for thing in (results["map-3"], scanner.check(results["doubtful"], "B2-B3"), scanner.score_typed("A1-B1", 1)):
        assert thing._repr_png_().startswith(b"\x89PNG")


@pytest.mark.parametrize(("run", "source", "target"), [((0, 52), "B2", "B3"), ((32, 84), "B3", "B2")])
def test_a_road_that_barely_enters_a_cell_says_which(run, source, target):
    trace = Trace(np.zeros((85, 2)), [run], False, None, None)
    reason = explain(trace, Link.parse("B2-B3"), LinkReading("road", 0.6, 0.6))
    assert reason == f"a line from {source} crosses the border, and can be followed a tenth of a cell into {target}"
