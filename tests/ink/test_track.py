import numpy as np

from scanner.ink.track import Track


def test_squares_whose_sides_coincide_are_joined_and_those_that_meet_at_a_corner_are_not():
    corners = np.array([(0, 0), (104, 0), (204, 100), (0, 135)])
    outlines = corners[:, None] + np.array([[0, 0], [100, 0], [100, 100], [0, 100.0]])
    track = Track(outlines, np.ones(4), np.zeros((4, 4)), *np.zeros((3, 4)))
    assert np.argwhere(track.with_flush_joints().joints > 0.5).tolist() == [[0, 1], [1, 0]]
