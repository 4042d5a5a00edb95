"""Find a track of drawn squares, which may curve and need follow no lattice."""

from typing import NamedTuple

import cv2
import numpy as np

from scanner.arrays import Floats, Pixels, Points
from scanner.ink.contrast import bare_paper, ink_and_shade
from scanner.ink.flatten import shrunk
from scanner.ink.models import SYMMETRIES, run_turned, sigmoid
from scanner.intake.page import Page

FEWEST_SQUARES, _MOST_CORES = 8, 400  # joined together; on a page, which bounds the time spent on clutter
CORE = 0.68  # the middle of a square that the model marks, as a share of its width
_MODELS = ("board", "track")  # the quicker first; about half of the boards that one misreads, the other reads rightly
_STRIDE, _BLOCK = 2, 32  # pixels: of the maps once they are doubled, and of the model's coarsest layer
_LOOKS = (640, 1100)  # pixels on the longer side: the usual look, and one for a board that is far away
_CLOSE_WIDTHS, _LARGEST_VIEW = (43, 53), 1200  # pixels a square, amid the 27 to 75 of training; pixels
_LEAST_WIDTH = 25  # pixels a square; smaller ones are measured too small
_FAINTEST_CORE, _JOINT_PLACES = 0.1, 12  # a chance; how many of a border's places vote on whether it is shared
_PLAIN_AT_A_GLANCE = 0.95  # see `Track.plainness`
_AROUND, _TINT_GAIN = 120, 8  # pixels, about three squares; a tint takes as little as 6% of the light
_FLUSH, _FLUSH_JOINT = 0.27, 0.6  # squares between two sides' middles; the chance that they are then one side


class Track(NamedTuple):
    """Every place that may be a square, likely or not."""

    outlines: Points  # N×4×2 pixels, clockwise
    chances: Floats  # N: that it is a square
    joints: Floats  # N×N: that two share a side
    written: Floats
    crown: Floats
    exit: Floats
    seam: Floats  # that a joint runs through its middle, so that it is two narrow squares

    @property
    def centres(self) -> Points:
        return self.outlines.mean(1)

    @property
    def widths(self) -> Floats:
        return np.sqrt([cv2.contourArea(outline.astype(np.float32)) for outline in self.outlines])

    @property
    def sides(self) -> Points:
        """N×4×2: their middles."""
        return (self.outlines + np.roll(self.outlines, 1, 1)) / 2

    def with_flush_joints(self) -> "Track":
        """Two squares whose sides lie on each other are joined, though doubtfully if the model saw no joint."""
        apart = np.linalg.norm(self.sides[:, None, :, None] - self.sides[:, None], axis=4).min((2, 3))
        flush = (apart < _FLUSH * (self.widths + self.widths[:, None]) / 2) & ~np.eye(len(apart), dtype=bool)
        return self._replace(joints=np.where(flush & (self.joints <= 0.5), _FLUSH_JOINT, self.joints))

    def only(self, kept: Floats) -> "Track":
        return Track(*(part[kept] for part in self))._replace(joints=self.joints[np.ix_(kept, kept)])

    def largest_piece(self) -> Floats:
        """Which of the likely squares are in the largest joined-up piece."""
        likely = self.chances > 0.5
        reach = ((self.joints > 0.5) | np.eye(len(likely), dtype=bool)) & likely & likely[:, None]
        for _ in range(len(likely).bit_length()):
            reach = reach.astype(np.float32) @ reach > 0
        return reach[reach.sum(1).argmax()] if len(likely) else likely

    def plainness(self) -> float:
        """The largest piece's mean chance. Most boards have 0.99; puzzles and pages of handwriting, about 0.85."""
        return float(self.chances[self.largest_piece()].mean())


def board_input(grey: Pixels) -> Floats:
    """3×H×W: ink, shade, and the shade against its surroundings, enlarged until the palest tint shows."""
    ink, shade = ink_and_shade(grey, bare_paper(grey, 11))
    light = 200 * cv2.blur(shade, (5, 5)) + 110  # about 110 on the mean paper, and 10 on black
    usual = cv2.medianBlur(cv2.convertScaleAbs(light[4::8, 4::8]), _AROUND // 8)
    around = cv2.resize(cv2.blur(usual.astype(np.float32), (3, 3)), grey.shape[::-1])
    return np.stack([ink, shade, 0.5 * np.tanh(_TINT_GAIN * (light / around - 1))])


def _maps(grey: Pixels, models: tuple[str, ...]) -> Floats:
    """Chances of core, joint, track, writing, crown and exit. Each model in turn gets the next turn or mirror image."""
    height, width = grey.shape
    ink = board_input(cv2.copyMakeBorder(grey, 0, -height % _BLOCK, 0, -width % _BLOCK, cv2.BORDER_REPLICATE))
    views = [sigmoid(run_turned(model, ink, *way)) for model, way in zip(models, SYMMETRIES, strict=False)]
    doubled = np.stack([cv2.resize(layer, None, fx=2, fy=2) for layer in np.mean(views, axis=0)])
    return doubled[:, : height // _STRIDE, : width // _STRIDE]


def _cores(core: Floats) -> Floats:
    """Numbered regions: each plain core, and each faint one that touches none of those."""
    plain = np.asarray(cv2.connectedComponents((core > 0.5).astype(np.uint8), connectivity=4)[1], int)
    areas = np.bincount(plain.ravel())[1:]
    usual = np.median(np.repeat(areas, areas)) if len(areas) else np.inf
    plain[np.append(0, areas)[plain] < 0.25 * usual] = 0
    clear = cv2.distanceTransform((plain == 0).astype(np.uint8), cv2.DIST_L2, 3) > 0.25 * np.sqrt(usual)
    _, faint, stats, _ = cv2.connectedComponentsWithStats(((core > _FAINTEST_CORE) & clear).astype(np.uint8))
    faint[stats[faint, cv2.CC_STAT_AREA] < 0.25 * usual] = 0
    regions = np.where(faint > 0, faint + plain.max(), plain)
    return np.cumsum(np.bincount(regions.ravel()) > 0)[regions] - (regions == 0).any()


def _outline(points: Points) -> Points:
    hull = cv2.convexHull(points.astype(np.float32))
    corners = (cv2.approxPolyN(hull, 4) if len(hull) > 4 else cv2.boxPoints(cv2.minAreaRect(hull))).reshape(-1, 2)
    corners = corners[np.argsort(np.arctan2(*(corners - corners.mean(0)).T[::-1]))] - corners.mean(0)
    return points.mean(0) + corners * np.sqrt(len(points) / max(cv2.contourArea(corners), 1)) / CORE


def _joints(regions: Floats, joint: Floats) -> Floats:
    """Every place belongs to its nearest core. Where two of these lands meet, the joint map is read."""
    _, nearest = cv2.distanceTransformWithLabels(
        (regions == 0).astype(np.uint8), cv2.DIST_L2, 5, labelType=cv2.DIST_LABEL_PIXEL
    )
    owners = np.zeros(nearest.max() + 1, int)
    owners[nearest[regions > 0]] = regions[regions > 0] - 1
    land, count = owners[nearest], regions.max()
    pairs, values = [], []
    for lands, chances in ((land, joint), (land.T, joint.T)):
        border = lands[1:] != lands[:-1]
        one, other = lands[1:][border], lands[:-1][border]
        pairs.append(np.minimum(one, other) * count + np.maximum(one, other))
        values.append(np.maximum(chances[1:][border], chances[:-1][border]))
    pair, value, joints = np.concatenate(pairs), np.concatenate(values), np.zeros((count, count))
    for key in np.unique(pair[value > 0.01]):
        joints.flat[key] = np.sort(value[pair == key])[-_JOINT_PLACES:].sum() / _JOINT_PLACES
    return joints + joints.T


def _track(maps: Floats) -> Track | None:
    regions = _cores(maps[0] * (1 - maps[1]))  # a joint parts two cores that nearly touch
    if not FEWEST_SQUARES <= regions.max() <= _MOST_CORES:
        return None
    ys, xs = np.nonzero(regions)
    outlines, readings = [], []
    for number in range(1, regions.max() + 1):
        points = np.stack([xs, ys], 1)[regions[ys, xs] == number]
        middle = points[np.argsort(np.hypot(*(points - points.mean(0)).T))[: max(1, len(points) // 3)]]
        outlines.append((_outline(points) + 0.5) * _STRIDE - 0.5)
        values = maps[:, middle[:, 1], middle[:, 0]]
        readings.append([*values.mean(1), np.sort(values[1])[-_JOINT_PLACES:].mean()])
    core, _, _, written, crown, exit, seam = np.transpose(readings).astype(float)
    return Track(np.array(outlines), core, _joints(regions, maps[1]), written, crown, exit, seam)


def _glimpse(page: Page, looks: int) -> Track | None:
    """A quick look, in the page's own pixels."""
    found = None
    for side in _LOOKS[:looks]:
        grey = shrunk(page.pixels(side * 3 // 2), side)
        track = _track(_maps(grey, _MODELS[:1])) if min(grey.shape) >= _BLOCK else None
        if track and track.largest_piece().sum() >= FEWEST_SQUARES:
            found = track._replace(outlines=(track.outlines + 0.5) * max(page.size) / side - 0.5)
            if np.median(track.widths) >= _LEAST_WIDTH:
                break
    return found


def shows_track(page: Page) -> bool:
    """By one quick look."""
    track = _glimpse(page, 1)
    return track is not None and track.plainness() > _PLAIN_AT_A_GLANCE


def _subject(track: Track) -> Track:
    """The largest piece, and whatever lies within two squares of it, or of those."""
    apart = np.linalg.norm(track.centres - track.centres[:, None], axis=2) / np.median(track.widths)
    kept = track.largest_piece()
    for _ in range(len(kept)):
        kept = kept | (apart[kept & (track.chances > 0.5)].min(0) < 2.5)
    return track.only(np.flatnonzero(kept))


def find_track(page: Page) -> Track | None:
    """The page's main track, looked at closely, at two sizes and every way up."""
    if (rough := _glimpse(page, len(_LOOKS))) is None:
        return None
    rough = _subject(rough)
    width = float(np.median(rough.widths))
    low, high = rough.outlines.min((0, 1)) - 1.5 * width, rough.outlines.max((0, 1)) + 1.5 * width
    low, high = np.maximum(low, 0), np.minimum(high, page.size)
    zooms = [min(close / width, _LARGEST_VIEW / (high - low).max()) for close in _CLOSE_WIDTHS]
    photo = page.pixels(round(1.5 * zooms[-1] * max(page.size)))
    share = max(photo.shape) / max(page.size)
    (left, top), (right, bottom) = (low * share).astype(int), np.ceil(high * share).astype(int)
    crop = photo[top:bottom, left:right]
    small, large = (
        _maps(shrunk(crop, round(zoom / share * max(crop.shape))), 4 * _MODELS[::order])
        for zoom, order in zip(zooms, (1, -1), strict=True)
    )
    maps = (large + np.stack([cv2.resize(layer, large.shape[:0:-1]) for layer in small])) / 2
    if (track := _track(maps)) is None or track.largest_piece().sum() < FEWEST_SQUARES:
        return None
    outlines = (track.outlines + 0.5) * np.divide(crop.shape[::-1], maps.shape[:0:-1]) / _STRIDE + (left, top)
    return _subject(track._replace(outlines=outlines / share - 0.5))
