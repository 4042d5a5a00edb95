"""Undirected graphs, for the roads of a map or the track of a board."""

from collections import deque
from collections.abc import Hashable, Iterable, Set
from typing import Generic, TypeVar

Node = TypeVar("Node", bound=Hashable)


class Graph(Generic[Node]):
    def __init__(self, edges: Iterable[tuple[Node, Node]]) -> None:
        self.neighbours: dict[Node, list[Node]] = {}
        for one, other in edges:
            self.neighbours.setdefault(one, []).append(other)
            self.neighbours.setdefault(other, []).append(one)

    def without(self, nodes: Set[Node]) -> "Graph[Node]":
        kept = Graph[Node](())
        kept.neighbours = {
            node: [other for other in others if other not in nodes]
            for node, others in self.neighbours.items()
            if node not in nodes
        }
        return kept

    def _came_from(self, start: Node) -> dict[Node, Node]:
        came_from, waiting = {start: start}, deque([start])
        while waiting:
            node = waiting.popleft()
            for neighbour in self.neighbours.get(node, ()):
                if neighbour not in came_from:
                    came_from[neighbour] = node
                    waiting.append(neighbour)
        return came_from

    def network(self, start: Node) -> frozenset[Node]:
        """Everything that can be reached from `start`, itself included."""
        return frozenset(self._came_from(start))

    def networks(self, starts: Iterable[Node]) -> list[frozenset[Node]]:
        """The separate networks that hold `starts`, in their order."""
        found: list[frozenset[Node]] = []
        for start in starts:
            if not any(start in network for network in found):
                found.append(self.network(start))
        return found

    def route(self, start: Node, end: Node) -> list[Node] | None:
        """A shortest way from `start` to `end`, with both, or None where there is none."""
        came_from, route = self._came_from(end), [start]
        if start not in came_from:
            return None
        while route[-1] != end:
            route.append(came_from[route[-1]])
        return route
