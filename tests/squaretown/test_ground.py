import numpy as np
import pytest

from scanner.ink.track import Track
from scanner.squaretown.ground import stands_out

MIDDLE = 4


@pytest.mark.parametrize(("ground", "middle", "plain"), [(200, 220, True), (200, 200, False), (220, 220, False)])
def test_only_a_tinted_ground_tells_a_walled_in_square_from_a_gap(ground, middle, plain):
    corners = np.array([(x, y) for y in (100, 200, 300) for x in (100, 200, 300)])
    outlines = corners[:, None] + np.array([[0, 0], [100, 0], [100, 100], [0, 100.0]])
    joints = np.linalg.norm(corners - corners[:, None], axis=2) == 100
    track = Track(outlines, np.ones(9), joints.astype(float), *np.zeros((4, 9)))
    photo = np.full((500, 500), ground, np.uint8)
    photo[100:400, 100:400], photo[200:300, 200:300] = 220, middle
    photo[100:401:100, 100:400] = photo[100:400, 100:401:100] = 30
    assert stands_out(track, photo, (500, 500))[MIDDLE] == plain
