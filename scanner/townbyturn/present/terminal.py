"""A result as plain ASCII, which survives any pipe and code page."""

from collections.abc import Collection, Mapping

from scanner.townbyturn.present.checks import boxes, outcome, rulings
from scanner.townbyturn.result import Result
from scanner.townbyturn.rules import Card, Cell, Link, TownMap, best_network
from scanner.townbyturn.rules.cells import COLUMNS, SIZE
from scanner.wording import counted, printable, wrapped

_PITCH, _SMALL_PITCH = 12, 4  # characters a cell


def diagram(town: TownMap, names: Mapping[Cell, str], doubtful: Collection[str], pitch: int) -> list[str]:
    """Roads are `-` and `|`, a cancelled link is `x`, and a link in question is `?`."""
    rows = [[" "] * (SIZE * pitch) for _ in range(2 * SIZE - 1)]
    for link in town.roads | town.cancelled | set(map(Link.parse, doubtful)):
        (column, row), flat = link.first, link.first.row == link.second.row
        x, mark = column * pitch + pitch // 2, "?" if str(link) in doubtful else "" if link in town.roads else "x"
        if flat:
            rows[2 * row][x : x + pitch] = ("-" if link in town.roads else " ") * pitch
            rows[2 * row][x + pitch // 2] = mark or "-"
        else:
            rows[2 * row + 1][x] = mark or "|"
    for row in range(SIZE):
        for column in range(SIZE):
            cell = Cell(column, row)
            name = names.get(cell, "+" if any(cell in road for road in town.roads) else ".")[: pitch - 2]
            start = column * pitch + pitch // 2 - (len(name) - 1) // 2
            rows[2 * row][start : start + len(name)] = name
    header = "".join(f"{name:>{pitch // 2 + 1}}".ljust(pitch) for name in COLUMNS)
    return [f" {header}", *(f"{' ' if y % 2 else y // 2 + 1}{''.join(row)}" for y, row in enumerate(rows))]


def _diagrams(town: TownMap, card: Card | None, doubtful: list[str]) -> list[str]:
    names = {card.visit: "(visit)", card.closed: "(closed)"} if card else {}
    names |= {cell: printable(word) for word, cell in town.landmarks}
    lines = [f"The map: {counted(len(town.roads), 'road')}", *diagram(town, names, doubtful, _PITCH)]
    if card and (best := best_network(card)):
        stops = dict.fromkeys(card.stops, "o") | {card.closed: "X"}
        beside = [f"A shortest network: {len(best)}", *diagram(TownMap(best), stops, (), _SMALL_PITCH)]
        lines = [f"{left:<{SIZE * _PITCH + 5}}{right}" for left, right in zip(lines, beside, strict=True)]
    if keys := ["x cancelled"] * bool(town.cancelled) + ["? in question"] * bool(doubtful):
        lines.append(f"({', '.join(keys)})")
    return [line.rstrip() for line in lines]


def summary(result: Result) -> str:
    if result.town is None:
        return f"{result.place}: {result.message}"
    lines = [f"{result.place}: {outcome(result)}"]
    if result.card:
        lines += wrapped(
            "Card: ",
            f"{result.card.name} (visit {result.card.visit}, closed {result.card.closed}, limit {result.card.limit})",
        )
    doubtful = [question.about for question in result.questions if "-" in question.about]
    lines += ["", *_diagrams(result.town, result.card, doubtful), ""]
    for box in boxes(result):
        lines += wrapped(f"{'[yes]' if box.passed else '[no]':<6}{box.name:<15}", box.text)
    for line in rulings(result):
        lines += wrapped("", line)
    return "\n".join(lines + [line for question in result.questions for line in question.lines()])
