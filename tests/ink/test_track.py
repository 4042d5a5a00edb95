import numpy as np
import pytest

from scanner.ink.track import Track, _track


def test_squares_whose_sides_coincide_are_joined_and_those_that_meet_at_a_corner_are_not():
    corners = np.array([(0, 0), (104, 0), (204, 100), (0, 135)])
    outlines = corners[:, None] + np.array([[0, 0], [100, 0], [100, 100], [0, 100.0]])
    track = Track(outlines, np.ones(4), np.zeros((4, 4)), *np.zeros((4, 4)))
    assert np.argwhere(track.with_flush_joints().joints > 0.5).tolist() == [[0, 1], [1, 0]]


def test_a_faint_joint_through_a_core_is_kept_as_a_seam():
    maps = np.zeros((6, 40, 260))
    for left in range(10, 250, 30):
        maps[0, 10:30, left : left + 20] = 1
    maps[1, 10:30, 79:81] = 0.3
    assert _track(maps).seam == pytest.approx([0, 0, 0.3, 0, 0, 0, 0, 0])
