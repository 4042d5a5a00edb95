"""Rule on whether two cells are joined, from the same reading that gives the score."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from scanner.errors import WrongCallError
from scanner.graph import Graph
from scanner.townbyturn.asking import photo_fault
from scanner.townbyturn.doubts import link_doubts
from scanner.townbyturn.result import Result
from scanner.townbyturn.rules import Cell, Link, TownMap, score
from scanner.townbyturn.rules.routes import missing_links
from scanner.townbyturn.stakes import weigh_stakes
from scanner.wording import listed

if TYPE_CHECKING:
    from PIL.Image import Image

    from scanner.townbyturn.tracing import Trace

_SURE = 0.99  # a confidence by the ink alone, as a dispute may be about a link that no card needs


@dataclass(frozen=True, repr=False)
class Dispute:
    result: Result
    town: TownMap
    cells: tuple[Cell, Cell]
    link: str | None
    """`road`, `cancelled`, `none` or `hidden`; None where the cells are not neighbours."""
    confidence: float
    """The chance that `link` and `connected` are both right."""
    doubts: tuple[str, ...]
    """What keeps the ruling from being sure."""

    @property
    def sure(self) -> bool:
        return not self.doubts

    @property
    def route(self) -> list[Cell] | None:
        return Graph(self.town.roads).route(*self.cells)

    @property
    def connected(self) -> bool:
        return self.route is not None

    @property
    def networks(self) -> list[list[Cell]]:
        return [sorted(network) for network in Graph(self.town.roads).networks(self.cells)]

    @property
    def missing(self) -> list[Link]:
        """The fewest links that would join the two cells."""
        return sorted(missing_links(self.cells, self.town.roads, [self.result.card.closed] if self.result.card else ()))

    @property
    def scores(self) -> dict[str, int] | None:
        """The map's score with the disputed or missing links, and without them."""
        links = {Link.between(*self.cells)} if self.link else set(self.missing)
        if not (links and self.result.card):
            return None
        ways = {"with": self.town.roads | links, "without": self.town.roads - links}
        return {way: score(replace(self.town, roads=roads), self.result.card).points for way, roads in ways.items()}

    @cached_property
    def trace(self) -> "Trace":
        from scanner.townbyturn.tracing import trace_link  # scikit-image is slow to import

        return trace_link(self.result.need_reading(), Link.between(*self.cells))

    @property
    def reason(self) -> str:
        """For neighbours, what the ink shows; for other cells, the rule."""
        one, other = self.cells
        if self.link:
            from scanner.townbyturn.tracing import explain

            link = Link.between(one, other)
            return explain(self.trace, link, self.result.need_reading().verdict.links[link])
        if abs(one.column - other.column) == abs(one.row - other.row) == 1:
            return "they meet only at a corner, and a diagonal counts as nothing: a road links cells that share a side"
        return "they share no side, so only a chain of roads can join them"

    def to_dict(self) -> dict[str, Any]:
        return {
            "cells": [str(cell) for cell in self.cells],
            "link": self.link,
            "connected": self.connected,
            "route": [str(cell) for cell in self.route] if self.route else None,
            "sure": self.sure,
            "confidence": round(self.confidence, 4),
            "reason": self.reason,
            "doubts": list(self.doubts),
            "networks": [[str(cell) for cell in network] for network in self.networks],
            "missing": [str(link) for link in self.missing],
            "scores": self.scores,
            "card_text": str(self.result.card) if self.result.card else None,
            "file": self.result.file,
            "page": self.result.page,
            "map": self.result.map,
        }

    def evidence(self) -> "Image":
        """The disputed stretch, enlarged: untouched on one side, traced on the other."""
        from scanner.townbyturn.present.evidence import draw_evidence

        return draw_evidence(self)

    def __str__(self) -> str:
        from scanner.townbyturn.present.ruling import ruling

        return "\n".join(ruling(self))

    def __repr__(self) -> str:
        return f"<Dispute {self.cells[0]} {self.cells[1]}: link {self.link}, connected {self.connected}>"

    def _repr_png_(self) -> bytes | None:
        return self.evidence()._repr_png_()


def settle(result: Result, one: Cell, other: Cell) -> Dispute:
    if one == other:
        raise WrongCallError(f"{one} is named twice. Name two different cells, such as B2 C2.")
    reading = result.need_reading()
    judged = reading.verdict
    link = Link.between(one, other) if one.touches(other) else None
    stakes = weigh_stakes(
        judged.town,
        link_doubts(judged.links),
        lambda town: (link in town.roads, Graph(town.roads).route(one, other) is None),
    )
    unclear = [doubt.link for (doubt, _), weight in stakes.weights.items() if weight > (1 - _SURE) / 4]
    confidence, state = stakes.holds * judged.pose_confidence, None
    if link:
        read = judged.links[link]
        state = "hidden" if read.hidden else str(read.state)
        if read.state != "road":  # cancelled or blank is a further matter
            confidence *= (which := read.chance / (1 - read.road_chance))
            unclear += [link] if which < 1 - (1 - _SURE) / 4 else []
    doubts = []
    if confidence < _SURE:
        doubts += [f"the ink is unclear or hidden at {listed(sorted(set(map(str, unclear))))}"] if unclear else []
        if judged.pose_confidence < 1 - (1 - _SURE) / 4:
            doubts.append("it is not certain which corner is A1; give the card, or a ruling such as turn=90")
        doubts = doubts or ["much of the ink is unclear"]
    if (fault := photo_fault(reading.evidence)) and "photo" not in reading.rulings.accepted:
        doubts.append(f"the map is too {fault[0]}; {fault[1]}")
    return Dispute(result, judged.town, (one, other), state, confidence, tuple(doubts))
