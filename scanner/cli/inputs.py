"""From the paths on a command line to results."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from scanner import api
from scanner.errors import UnreadableFileError, WrongCallError
from scanner.townbyturn.result import Result
from scanner.townbyturn.rules import Card, Deck


def results_under(
    paths: list[str], card: Card | None, deck: Deck, page: int | None, map: int | None
) -> Iterator[Result]:
    """A folder or zip file stands for the photos in it."""
    for path in paths:
        if Path(path).suffix.lower() != ".zip" and not os.path.isdir(path):  # noqa: PTH112, as it never raises
            yield from api.score_maps(path, card, deck=deck, page=page, map=map)
            continue
        from scanner.intake.listing import list_files
        from scanner.intake.sniffing import is_photo

        found = False
        for item in list_files(path).items:
            try:
                if item.problem:
                    raise UnreadableFileError(item.problem)
                if is_photo(item):
                    found = True
                    results = api.score_maps(item.location.read(), card, deck=deck, page=page, map=map)
                    yield from (replace(result, file=item.name) for result in results)
            except UnreadableFileError as error:
                found = True
                yield Result("error", item.name, message=str(error))
        if not found:
            yield Result("error", path, message="there is no photo in it. Check that it is the right one.")


def one_map_at_most(results: Iterable[Result], purpose: str) -> list[Result]:
    kept: list[Result] = []
    for result in results:
        if result.town and any(earlier.town for earlier in kept):
            raise WrongCallError(
                f"{purpose} is about one map, but there are several. Give one photo, and pick with --page or --map."
            )
        kept.append(result)
    return kept
