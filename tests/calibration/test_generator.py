import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from calibration.generator.boards import draw_board
from calibration.generator.drawing import Drawing, Pen
from calibration.generator.flat import render_flat
from calibration.generator.games import played_plan
from calibration.generator.library import Library
from calibration.generator.photo import Photo
from calibration.generator.sheets import compose_sheet
from calibration.generator.strokes import ellipse, rectangle
from calibration.generator.tracks import random_track
from scanner.graph import Graph
from scanner.townbyturn.rules import printed_deck, score


@given(st.integers(0, 9999), st.sampled_from(printed_deck()))
def test_a_map_played_without_slips_scores_three(seed, card):
    assert score(played_plan(np.random.default_rng(seed), card, slips=0)[1], card).points == 3


def test_a_seed_gives_the_same_photo_again():
    first, again, other = (compose_sheet(np.random.default_rng(seed), Library(), 500) for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("free", [False, True])
@settings(max_examples=10)
@given(seed=st.integers(0, 9999))
def test_a_track_is_whole_and_its_crown_is_a_dead_end(free, seed):
    track = random_track(np.random.default_rng(seed), free)
    assert len(Graph(track.links).network(0)) == len(track.squares)
    assert len(Graph(track.links).neighbours[track.crown]) == 1
    assert len({*track.exits, track.crown}) == 5


@pytest.mark.parametrize("seed", range(25))
def test_no_square_of_a_free_track_is_nearer_an_edge_than_its_exit(seed):
    track = random_track(np.random.default_rng(seed), free=True)
    xs, ys = np.mean(track.squares, axis=1).T
    assert [ys.argmin(), xs.argmax(), ys.argmax(), xs.argmin()] == track.exits


@pytest.mark.parametrize("seed", range(25))
def test_the_middle_of_every_square_is_well_on_the_paper(seed):
    drawing, track, *_ = draw_board(np.random.default_rng(seed), Library())
    centres, margin = np.mean(track.squares, axis=1), drawing.paper[0]
    assert np.minimum(centres, (drawing.columns, drawing.rows) - centres).min() + margin > 0.19


@pytest.mark.parametrize("shift", [(0, 0), (0, 1), (1, 0)])
@pytest.mark.parametrize("seed", range(4))
def test_a_flat_rendering_has_the_ink_where_its_mapping_says(seed, shift, monkeypatch):
    monkeypatch.setattr("calibration.generator.photo.cover", lambda *_: None)
    drawing, dot = Drawing(), np.array([2.7, 0.3])
    drawing.add([ellipse(dot, 0.06)], Pen("felt-tip", 0.01, 0.97, grainy=False), filled=True)
    flat = render_flat(np.random.default_rng(seed), Library(), drawing, np.array(shift))
    ink = cv2.morphologyEx(flat.grey, cv2.MORPH_BLACKHAT, np.ones((31, 31), np.uint8))
    x, y = flat.mapping(dot).astype(int)
    near = ink[y - 24 : y + 25, x - 24 : x + 25]
    assert np.abs(np.argwhere(near > near.max() / 2).mean(0) - 24).max() < 2


def test_what_an_obstacle_covers_is_measured_in_the_drawings_cells():
    photo = Photo(None, [], lambda points: points * (100, 50), rectangle(np.array([95, 0]), np.array([400, 100])))
    shares = [photo.covered_share(np.array(centre), 0.4 * np.eye(2)) for centre in ((2, 1), (1, 1), (2, 3))]
    assert shares == [1, 0.6, 0]


@pytest.mark.parametrize(("busy", "share"), [(1, 0.2), (4, 0.5)])
def test_a_busy_drawing_multiplies_the_odds_of_rare_things(busy, share):
    rng = np.random.default_rng(0)
    assert np.mean([Drawing(busy=busy).has(rng, 0.2) for _ in range(4000)]) == pytest.approx(share, abs=0.02)
