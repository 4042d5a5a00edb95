import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from calibration.generator.boards import draw_board
from calibration.generator.games import played_plan
from calibration.generator.library import Library
from calibration.generator.sheets import compose_sheet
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
