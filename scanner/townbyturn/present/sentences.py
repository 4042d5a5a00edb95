"""A result as sentences, for reading aloud or a screen reader: no diagram, no symbols."""

import re
from collections.abc import Iterable

from scanner.graph import Graph
from scanner.townbyturn.present.checks import boxes
from scanner.townbyturn.result import Result
from scanner.townbyturn.rules import Card, Cell, Link, TownMap
from scanner.wording import counted, listed, printable


def _stretches(roads: Iterable[Link]) -> list[list[Cell]]:
    """The roads as a few unbroken walks, each from a dead end where there is one."""
    left, walks = set(roads), []
    while left:
        neighbours = Graph(sorted(left)).neighbours
        walk = [min(neighbours, key=lambda cell: (len(neighbours[cell]) % 2 == 0, len(neighbours[cell]), cell))]
        while onward := [cell for cell in neighbours[walk[-1]] if Link.between(walk[-1], cell) in left]:
            left.remove(Link.between(walk[-1], onward[0]))
            walk.append(onward[0])
        walks.append(walk)
    return walks


def _the_map(town: TownMap) -> list[str]:
    marks = [f"{word} in {cell}" for word, cell in town.landmarks]
    lines = [f"The map has {counted(len(marks), 'landmark')}" + (f": {listed(marks)}." if marks else ".")]
    lines.append(f"It has {counted(len(town.roads), 'road')}.")
    for start, *between, end in _stretches(town.roads):
        lines.append(f"A way runs from {start}{f' through {listed(between)}' if between else ''} to {end}.")
    return lines + [f"The road from {link} is cancelled." for link in sorted(town.cancelled)]


def describe_card(card: Card) -> list[str]:
    return [
        f"The card asks for {listed(f'{word} in {cell}' for word, cell in card.landmarks)}.",
        f"Roads must visit {card.visit}, stay out of {card.closed}, and number at most {card.limit}.",
    ]


def describe(result: Result) -> str:
    if result.town is None:
        return f"{result.place}: {result.message}"
    lines = describe_card(result.card) if result.card else []
    lines += _the_map(result.town)
    lines += [
        f"{box.name.capitalize()}: {'one point' if box.passed else 'no point'}. {box.text}" for box in boxes(result)
    ]
    if result.fixes:
        lines.append(f"This follows {counted(len(result.fixes), 'ruling')} by the players.")
    if result.score is not None:
        lines.append(f"The map {'probably ' if result.questions else ''}scores {result.score} out of 3.")
    lines += [f"A question: {question.text}" for question in result.questions]
    return "\n".join(printable(re.sub(r"\b([A-D][1-4])-(?=[A-D][1-4]\b)", r"\1 to ", line)) for line in lines)
