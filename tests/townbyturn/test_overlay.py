from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

import scanner
from scanner.townbyturn.present.canvas import MapCanvas
from scanner.townbyturn.present.overlay import map_picture
from scanner.townbyturn.rules import Cell
from tests.samples import picture


def tags(monkeypatch, result):
    """Where each text is put, in the map's cells."""
    spots = {}
    monkeypatch.setattr(MapCanvas, "tag", lambda _, spot, text, *style, **options: spots.update({text: spot}))
    map_picture(result)
    return spots


@pytest.mark.parametrize("degrees", [0, 90, 180])
@pytest.mark.parametrize("height", [0.15, 0.85])
def test_a_landmarks_tag_leaves_the_players_word_in_view(monkeypatch, degrees, height):
    result = scanner.score_photo(picture("map-1").rotate(degrees, Image.Resampling.NEAREST, expand=True))
    reading, (word, cell) = result.reading, min(result.town.landmarks)
    x, y = reading.verdict.pose.place(cell[0] + 0.5, cell[1] + height)
    first = reading.evidence.writings[0]
    evidence = replace(reading.evidence, writings=(replace(first, box=first.box._replace(x=x, y=y)),))
    spot = tags(monkeypatch, replace(result, reading=replace(reading, evidence=evidence)))[word]
    assert Cell(*np.floor(spot).astype(int)) == cell
    assert abs(spot[1] - cell[1] - height) > 0.5


def test_a_landmark_in_the_visit_cell_has_both_tags_apart(monkeypatch, results):
    result = results["map-1"]
    word = min(result.town.landmarks).word
    spots = tags(monkeypatch, result.fix(f"{word}={result.card.visit}"))
    assert abs(spots[word][1] - spots["VISIT"][1]) > 0.5
