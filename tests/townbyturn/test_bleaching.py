import numpy as np
import pytest

from scanner.townbyturn.bleaching import _PALE, _road_level


@pytest.mark.parametrize("start", range(8))
@pytest.mark.parametrize("row", [21, 40, 58])
def test_a_dotted_or_off_centre_road_on_white_paper_is_as_pale_as_its_ink(start, row):
    crop = np.full((80, 128), 255, np.uint8)
    dots = (np.arange(128) + start) % 8 < 2
    crop[:, 63:65] = 0
    for ink in (245, 60):
        crop[row, dots] = ink
        assert (_road_level(crop) > _PALE) == (ink > _PALE)
