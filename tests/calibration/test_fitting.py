import json
from pathlib import Path

import numpy as np
import pytest

from calibration import fitting
from calibration.fitting import PARTS, is_found, read_sheets
from scanner.archive.measure import read_answers
from scanner.ink.grid import Grid, mesh
from scanner.ink.models import FITTED
from scanner.townbyturn.marks import link_chances
from scanner.townbyturn.rules import printed_deck
from tests.samples import MAPS, picture

ANSWERS = MAPS["map-1"].with_name("answers.jsonl")


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("quarters", range(4))
def test_a_sheet_counts_whichever_way_it_lies_but_not_if_its_grid_is_a_cell_off(quarters, step):
    grid = Grid(100 * mesh(np.arange(5.0)))
    corners = np.roll(grid.corners, quarters, 0)[::step]
    assert is_found(grid, corners)
    assert not is_found(grid, corners + np.array([100, 0]))


@pytest.mark.parametrize("is_turned", [False, True])
def test_links_are_fitted_on_the_scores_that_the_reader_had_and_against_their_own_answers(tmp_path, is_turned):
    for answer in read_answers(ANSWERS, printed_deck()):
        if is_turned:
            photo = picture(Path(answer["file"]).stem)
            photo.rotate(180).save(file := tmp_path / "turned.bmp")
            answer.update(file=file, corners=np.subtract(photo.size, answer["corners"]))
        (sheet,) = read_sheets([answer])
        *scores, truths = sheet.links
        assert np.allclose(link_chances(*scores), sheet.evidence.marks.links)
        assert (sheet.evidence.marks.links.argmax(1) == truths).all()


def test_calibrating_saves_every_value_that_the_reader_uses(monkeypatch, tmp_path):
    monkeypatch.setattr(fitting, "MODELS", tmp_path)
    for name, value in FITTED.items():
        monkeypatch.setitem(FITTED, name, value)
    assert len(list(fitting.calibrate([ANSWERS]))) == len(PARTS)
    saved = json.loads((tmp_path / "calibration.json").read_text())
    assert saved.keys() == FITTED.keys() == {name for values, *_ in PARTS.values() for name in values}
