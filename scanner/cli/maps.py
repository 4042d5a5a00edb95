"""From the paths on a command line to Town by Turn results."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from scanner import api
from scanner.cli.inputs import one_at_most, sheets_under
from scanner.townbyturn.result import Result
from scanner.townbyturn.rules import Card, Deck


def results_under(
    paths: list[str], card: Card | None, deck: Deck, page: int | None, map: int | None
) -> Iterator[Result]:
    def read(name: str, photo: str | bytes) -> Iterator[Result]:
        return (replace(result, file=name) for result in api.score_maps(photo, card, deck=deck, page=page, map=map))

    return sheets_under(paths, read, lambda name, message: Result("error", name, message=message))


def one_map_at_most(results: Iterable[Result], purpose: str) -> list[Result]:
    refusal = f"{purpose} is about one map, but there are several. Give one photo, and pick with --page or --map."
    return one_at_most(results, lambda result: result.town, refusal)
