"""Draw roads in the many ways that people do, with their cancellings and the lines that count as nothing."""

import math
from collections.abc import Callable

import numpy as np

from calibration.generator.drawing import Drawing, Pen, Role, random_pen
from calibration.generator.library import Library
from calibration.generator.plan import Plan, spare_links
from calibration.generator.strokes import (
    Rng,
    Strokes,
    chance,
    cross,
    ellipse,
    log_uniform,
    normals,
    pick,
    rectangle,
    resampled,
    rotation,
    shaky,
    smoothed,
    weighted,
    zigzag,
)
from scanner.arrays import Points
from scanner.townbyturn.rules.cells import CELLS, Cell, Link

STYLES = {
    "plain": 56,
    "traced-twice": 12,
    "two-sided": 10,
    "centre-line": 3,
    "dashed": 6,
    "thick": 4,
    "arrowed": 4,
    "railway": 5,
}
CANCELLINGS = {"cross": 25, "crosses": 18, "zigzag": 16, "hatch": 15, "slash": 9, "wave": 9, "scribble": 8, "loops": 8}
# Training never sees these, so that evaluation meets habits that are new to the models.
HELD_OUT_STYLES = {"dash-dot": 2}
HELD_OUT_CANCELLINGS = {"mesh": 5}
_MESH_SIDES = (0, 1, 2, 3), (1, 2, 3, 0)


def _dashes(rng: Rng, path: Points, pattern: tuple[int, ...]) -> Strokes:
    """Cut a path by a pattern of drawn and skipped lengths, in hundredths of a cell."""
    fine, dashes, at = resampled(path, 0.01), [], 0
    while at < len(fine) - 2:
        for drawn, skipped in zip(pattern[::2], pattern[1::2], strict=True):
            end = at + max(2, int(drawn * rng.uniform(0.75, 1.25)))
            dashes.append(fine[at:end] + rng.normal(0, 0.004, 2))
            at = end + int(skipped * rng.uniform(0.75, 1.25))
    return [dash for dash in dashes if len(dash) > 1]


def _styled(rng: Rng, path: Points, style: str, gauge: float) -> Strokes:
    across = normals(path)
    if style == "traced-twice":
        return [path, *(shaky(rng, path + rng.normal(0, 0.014, 2), 0.013) for _ in range(pick(rng, (1, 1, 1, 2))))]
    if style in ("two-sided", "centre-line"):
        half = gauge * (1.4 if style == "centre-line" else 1)
        sides = [shaky(rng, path + side * half * across, 0.005) for side in (-1, 1)]
        return sides + (_dashes(rng, path, (8, 8)) if style == "centre-line" else [])
    if style == "dashed":
        return _dashes(rng, path, (int(rng.integers(2, 17)), int(rng.integers(5, 11))))
    if style == "dash-dot":
        return _dashes(rng, path, (16, 6, 2, 6))
    if style == "arrowed":
        tip = int(len(path) * pick(rng, (0.55, 0.99, 0.99)))
        back = across[tip] @ rotation(math.pi / 2) * rng.uniform(0.07, 0.14)
        return [path, path[tip] + np.array([back @ rotation(0.55), (0, 0), back @ rotation(-0.55)])]
    if style == "railway":
        step, half = int(rng.integers(2, 5)), rng.uniform(0.025, 0.055)
        reach = [half * side @ rotation(rng.normal(0, 0.08)) for side in across[1::step]]
        rails = [path + side * half * 0.55 * across for side in (-1, 1)] if chance(rng, 0.25) else [path]
        return rails + [np.array([at - tie, at + tie]) for at, tie in zip(path[1::step], reach, strict=True)]
    return [path]


def _cancelling(rng: Rng, path: Points, kind: str) -> Strokes:
    def at(share: float) -> Points:
        return path[int(np.clip(share, 0, 1) * (len(path) - 1))] + rng.normal(0, 0.012, 2)

    heading = math.atan2(*(path[-1] - path[0])[::-1])
    middle, span = rng.normal(0.5, 0.05), rng.uniform(0.2, 0.38)
    start, end = at(middle - span), at(middle + span)
    if kind == "cross":
        return cross(rng, at(rng.uniform(0.28, 0.72)), rng.uniform(0.14, 0.4), heading + rng.normal(0, 0.15))
    if kind == "crosses":
        size, shares = (
            rng.uniform(0.12, 0.27),
            np.linspace(middle - span * 0.8, middle + span * 0.8, pick(rng, (2, 2, 3, 3, 4))),
        )
        return [arm for share in shares for arm in cross(rng, at(share), size, heading + rng.normal(0, 0.12))]
    if kind in ("hatch", "slash"):
        lean = heading + pick(rng, (-1, 1)) * rng.uniform(0.7, 1.3 if kind == "hatch" else 1.15)
        reach = rotation(lean)[0] * (rng.uniform(0.1, 0.2) if kind == "hatch" else rng.uniform(0.16, 0.3))
        shares = np.array(
            np.linspace(-span, span, rng.integers(2, 8)) * rng.uniform(0.4, 1)
            if kind == "hatch"
            else [rng.normal(0, 0.08)]
        )
        ends = [at(middle + share) + np.array([-reach, reach]) * rng.uniform(0.85, 1.15, (2, 1)) for share in shares]
        return [shaky(rng, pair, 0.005) for pair in ends]
    if kind == "mesh":
        corners = rectangle(-0.5, 0.5)[:4] * rng.uniform(0.2, 0.4, 2) @ rotation(heading + rng.uniform(0.5, 1.1))
        bars = [np.linspace(corners[[a, b]], corners[[d, c]], rng.integers(4, 7))[1:-1] for a, b, c, d in _MESH_SIDES]
        return [shaky(rng, bar + at(middle), 0.005) for bar in np.concatenate(bars)]
    if kind == "loops":
        coil = ellipse(np.zeros(2), rng.uniform(0.06, 0.14), rng.uniform(3, 8))
        if chance(rng, 0.6):
            coil = shaky(rng, coil * (rng.uniform(0.5, 1), 1) @ rotation(heading + rng.normal(0, 0.3)), 0.008)
        return [coil + np.linspace(start, end, len(coil))]
    if kind == "wave":
        return [
            smoothed(resampled(zigzag(rng, start, end, rng.uniform(0.18, 0.34), int(rng.integers(4, 10))), 0.02), 3)
        ]
    swings = rng.integers(6, 18) if kind == "zigzag" else rng.integers(12, 28)
    return [
        zigzag(rng, start, end, rng.uniform(0.11, 0.3), int(swings))
        for _ in range(1 if kind == "zigzag" else pick(rng, (1, 2)))
    ]


def _runs(rng: Rng, roads: set[Link], join: float) -> list[list[Cell]]:
    """Group the roads into pen strokes, some of which pass through several cells."""
    left, runs = sorted(roads), []
    while left:
        run = list(left.pop(int(rng.integers(len(left)))))[:: pick(rng, (1, -1))]
        while chance(rng, join) and (onward := [link for link in left if run[-1] in link]):
            left.remove(link := pick(rng, onward))
            run.append(link.first if link.second == run[-1] else link.second)
        runs.append(run)
    return runs


class RoadCrew:
    """One group's habits in drawing roads. `pictures` gives the centre and radius of each cell's picture."""

    def __init__(
        self,
        rng: Rng,
        library: Library,
        drawing: Drawing,
        pen: Callable[[], Pen],
        pictures: dict[Cell, tuple[Points, float]],
    ) -> None:
        self.rng, self.library, self.drawing, self.pen, self.pictures = rng, library, drawing, pen, pictures
        spread = log_uniform(rng, 0.015, 0.14)
        self.hubs = {cell: np.add(cell, 0.5) + rng.normal(0, spread, 2).clip(-0.27, 0.27) for cell in CELLS}
        self.styles = STYLES | {"plain": STYLES["plain"] / drawing.busy} | (HELD_OUT_STYLES if library.held_out else {})
        self.style, self.mixed = weighted(rng, self.styles), pick(rng, (0, 0, 0.15, 0.3, 0.9))
        self.shake, self.miss = log_uniform(rng, 0.003, 0.028), log_uniform(rng, 0.008, 0.06)
        self.bow, self.avoid = pick(rng, (0.01, 0.02, 0.03, 0.05, 0.11)), pick(rng, (0, 0, 0.5, 1))
        self.gauge = rng.uniform(0.025, 0.075)

    def _leg(self, start: Points, end: Points) -> Points:
        rng = self.rng
        path = resampled(np.array([start, end]), 0.035)
        share = np.linspace(0, 1, len(path))
        sway = np.sin(share * math.pi * pick(rng, (1, 1, 1, 2))) * np.clip(rng.normal(0, self.bow), -0.2, 0.2)
        if self.library.lines and chance(rng, 0.4):
            real = resampled(max(pick(rng, self.library.lines), key=len), 10)
            chord = real[-1] - real[0]
            off = (real - real[0]) @ chord[::-1].dot(np.diag([-1, 1])) / (chord @ chord + 1)
            if np.abs(off).max() < 0.12:
                sway += np.interp(share, np.linspace(0, 1, len(off)), off)
        return path + sway[:, None] * normals(path)

    def _path(self, run: list[Cell]) -> Points:
        rng = self.rng
        stops = [self.hubs[cell] + rng.normal(0, self.miss, 2).clip(-0.1, 0.1) for cell in run]
        path = np.concatenate([self._leg(*stops[i : i + 2])[(i > 0) :] for i in range(len(run) - 1)])
        if len(run) > 2:
            path = smoothed(path, pick(rng, (1, 1, 3, 7, 11)))  # the widest cuts corners
        for cell in run[1:-1]:
            if cell in self.pictures and chance(rng, 0.25 * self.avoid):
                centre, radius = self.pictures[cell]
                near = np.exp(-(((path - centre) / (radius + 0.08)) ** 2).sum(1))[:, None]
                path = path + pick(rng, (-1, 1)) * min(radius + 0.03, 0.24) * near * normals(smoothed(path, 5))
        for cell in (run[-1], run[0]):
            trim = int(rng.integers(0, 5)) if chance(rng, 0.2) else 0
            if cell in self.pictures and chance(rng, self.avoid):
                centre, radius = self.pictures[cell]
                trim = int((np.hypot(*(path[-14:] - centre).T) < radius).sum())
            # However early the pen lifts, the road goes well into its cell.
            depth = 0.5 - np.abs(path[-16:] - np.add(cell, 0.5)).max(1)
            path = path[: len(path) - min(trim, max(0, int((depth > 0.18).sum()) - 1))][::-1]
        return shaky(rng, path, self.shake)

    def _ink(self, path: Points, role: Role, pen: Pen) -> None:
        style = weighted(self.rng, self.styles) if chance(self.rng, self.mixed) else self.style
        if style == "thick":
            pen = pen.scaled(width=self.rng.uniform(0.05, 0.13) / pen.width)
        self.drawing.tags.add(f"{style}-roads")
        self.drawing.add(_styled(self.rng, path, style, self.gauge), pen, role)

    def _cancel(self, path: Points, pen: Pen, role: Role = Role.CANCEL) -> None:
        kind = weighted(self.rng, {**CANCELLINGS, **(HELD_OUT_CANCELLINGS if self.library.held_out else {})})
        self.drawing.tags.add(f"cancelled-by-{kind}")
        self.drawing.add(_cancelling(self.rng, path, kind), pen if chance(self.rng, 0.7) else self.pen(), role)

    def _part_way(self, link: Link, beyond_border: float) -> Points:
        start, end = (self.hubs[cell] for cell in link[:: pick(self.rng, (1, -1))])
        axis = int(link.first.column == link.second.column)
        share = (abs(link.second[axis] - start[axis]) + beyond_border) / abs(end[axis] - start[axis])
        return shaky(self.rng, np.array([start, start + max(share, 0.08) * (end - start)]), self.shake)

    def _redrawn(self, link: Link) -> None:
        aside = np.subtract(link.second, link.first)[::-1] * pick(self.rng, (-1, 1))
        middle = (np.add(link.first, link.second) + 1) / 2
        ends = np.array([self.hubs[cell] for cell in link])
        old, new = (
            shaky(
                self.rng,
                smoothed(
                    resampled(
                        np.array([ends[0] + aside * off / 3, middle + aside * off, ends[1] + aside * off / 3]), 0.035
                    ),
                    4,
                ),
                0.006,
            )
            for off in (-self.rng.uniform(0.02, 0.1), self.rng.uniform(0.22, 0.32))
        )
        pen = self.pen()
        self.drawing.add([old], pen)
        self._cancel(old, pen)
        self.drawing.add([new], self.pen(), Role.ROAD)
        self.drawing.tags.add("redrawn")

    def draw(self, plan: Plan) -> None:
        rng, drawing = self.rng, self.drawing
        redrawn = {link for link in sorted(plan.roads) if drawing.has(rng, 0.006)}
        checker = random_pen(rng).scaled(pick(rng, (1, 1, 3)), 0.6) if drawing.has(rng, 0.03) else None
        for run in _runs(rng, plan.roads - redrawn, pick(rng, (0, 0, 0.3, 0.9))):
            self._ink(path := self._path(run), Role.ROAD, self.pen())
            if checker:
                drawing.add([shaky(rng, path + rng.normal(0, 0.025, 2), 0.015)], checker, Role.ROAD)
                drawing.tags.add("checking-pen")
        for link in sorted(redrawn):
            self._redrawn(link)
        for link in sorted(plan.cancelled):
            self._ink(path := self._path(list(link)), Role.OTHER, pen := self.pen())
            self._cancel(path, pen)
        for link in sorted(plan.barely):
            drawing.add([self._part_way(link, rng.uniform(0.02, 0.09))], self.pen())
        if chance(rng, 0.2):
            radius, pen = rng.uniform(0.012, 0.045), self.pen()
            for cell in CELLS if chance(rng, 0.4) else sorted({cell for link in plan.roads for cell in link}):
                drawing.add([ellipse(self.hubs[cell], radius)], pen, filled=True)
            drawing.tags.add("centre-dots")
        self._draw_non_roads(plan)

    def _draw_non_roads(self, plan: Plan) -> None:
        rng, drawing, busy = self.rng, self.drawing, self.drawing.busy
        for link in spare_links(rng, plan, 4):
            middle, along = (np.add(link.first, link.second) + 1) / 2, np.subtract(link.second, link.first)
            kind = weighted(rng, {"road-stops-short": 2 * busy, "stray": 3 * busy, "eraser-ghost": busy, "": 100})
            if kind == "road-stops-short":
                self._ink(self._part_way(link, -rng.uniform(0.04, 0.25)), Role.OTHER, self.pen())
            elif kind == "stray":
                reach = along @ rotation(rng.normal(0, 0.7)) * rng.uniform(0.05, 0.19)
                centre = middle + along[::-1] * rng.uniform(-0.4, 0.4) + along * rng.normal(0, 0.04)
                drawing.add([shaky(rng, centre + np.array([-reach, reach]), 0.02)], self.pen())
            elif kind == "eraser-ghost":
                drawing.add([self._path(list(link))], Pen("ghost", rng.uniform(0.025, 0.09), rng.uniform(0.015, 0.05)))
            drawing.tags |= {kind} - {""}
        for _ in range(rng.poisson(0.16 * busy)):
            start = pick(rng, sorted(cell for link in plan.roads for cell in link) or CELLS)
            end = pick(
                rng, [cell for cell in CELLS if abs(cell.column - start.column) == abs(cell.row - start.row) == 1]
            )
            ends = [(self.hubs[cell] + np.add(cell, 0.5)) / 2 for cell in (start, end)]
            self._ink(path := shaky(rng, self._leg(*ends), self.shake), Role.OTHER, pen := self.pen())
            if chance(rng, 0.55):
                self._cancel(path, pen, Role.OTHER)
            drawing.tags.add("diagonal")
