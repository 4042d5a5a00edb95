"""A grid in a photo, and the way from its cells to the photo's pixels."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from scanner.arrays import Floats, Points


def project(points: Points, homography: Floats) -> Points:
    mapped = points @ homography[:, :2].T + homography[:, 2]
    return mapped[..., :2] / mapped[..., 2:]


def mesh(steps: Floats) -> Points:
    """N×N×2: every (x, y) with both from `steps`, indexed [y, x]."""
    return np.dstack(np.meshgrid(steps, steps))


@dataclass(frozen=True, eq=False)
class Grid:
    crossings: Points
    """(size + 1)×(size + 1)×2 pixels, indexed [row, column], from the corner nearest the photo's top left."""
    quality: float = 1
    """0 to 1: how much of the grid was seen as it should be."""
    cut_at: tuple[str, ...] = ()
    """The photo's edges (`top`, `right`, ...) that the grid runs over."""

    @property
    def size(self) -> int:
        return len(self.crossings) - 1

    @property
    def corners(self) -> Points:
        """4×2 pixels, clockwise."""
        return self.crossings[[0, 0, -1, -1], [0, -1, -1, 0]]

    @cached_property
    def cell_pixels(self) -> float:
        return float(np.sqrt(cv2.contourArea(self.corners.astype(np.float32)))) / self.size

    @cached_property
    def _fit(self) -> tuple[Floats, Points]:
        nodes = mesh(np.arange(self.size + 1.0))
        homography = cv2.findHomography(nodes.reshape(-1, 2), self.crossings.reshape(-1, 2))[0]
        return homography, self.crossings - project(nodes, homography)

    @cached_property
    def unevenness(self) -> float:
        """The most, in cells, by which a crossing is out of its place in an even grid."""
        return float(
            np.abs(project(self.crossings, np.linalg.pinv(self._fit[0])) - mesh(np.arange(self.size + 1.0))).max()
        )

    def locate(self, places: Points) -> Points:
        """Pixels for places in cells: the perspective, bent to pass through every crossing."""
        homography, bends = self._fit
        nearness = np.maximum(0, 1 - np.abs(places.clip(0, self.size)[..., None] - np.arange(self.size + 1)))
        weights = nearness[..., 1, :, None] * nearness[..., 0, None, :]
        return project(places, homography) + weights.reshape(*places.shape[:-1], -1) @ bends.reshape(-1, 2)

    def scaled(self, factor: Points | float) -> "Grid":
        """The same grid in a resized photo."""
        return replace(self, crossings=(self.crossings + 0.5) * factor - 0.5)
