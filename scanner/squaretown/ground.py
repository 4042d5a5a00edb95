"""Where the ground round a track is coloured in, its shade tells a blank square from a gap."""

import numpy as np

from scanner.arrays import Floats, Pixels
from scanner.ink.contrast import bare_paper
from scanner.ink.flatten import shrunk
from scanner.ink.track import Track

_SCALE = 24  # pixels a square, at which the paper's shade is read
_BEYOND = 0.3  # squares outside a side
_LEAST_TINT = 0.04  # share of the light that the ground must take


def stands_out(track: Track, photo: Pixels, size: tuple[int, int]) -> Floats:
    """For each square: whether the ground is tinted, and the square is as pale as those that it joins."""
    small = shrunk(photo, round(_SCALE * max(size) / np.median(track.widths)))
    paper = bare_paper(small, 7) + 1.0

    def shade(points: Floats) -> Floats:
        x, y = np.moveaxis((points / size * paper.shape[::-1]).astype(int), -1, 0)
        return paper[y.clip(0, len(paper) - 1), x.clip(0, paper.shape[1] - 1)]

    centres, sides = track.centres, track.sides
    beyond = sides + 2 * _BEYOND * (sides - centres[:, None])
    is_ground = (np.linalg.norm(beyond[:, :, None] - centres, axis=3) / track.widths).min(2) > 0.65
    inside = shade(centres)
    tint = 1 - np.median((shade(beyond) / inside[:, None])[is_ground]) if is_ground.any() else 0
    usual = np.array([np.median(inside[joined]) if joined.any() else np.inf for joined in track.joints > 0.5])
    return (tint > _LEAST_TINT) & (inside > (1 - tint / 3) * usual)
