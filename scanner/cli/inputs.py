"""From the paths on a command line to sheets."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from scanner.errors import UnreadableFileError, WrongCallError

if TYPE_CHECKING:
    from PIL.Image import Image

Sheet = TypeVar("Sheet")


def sheets_under(
    paths: list[str], read: Callable[[str, str | bytes], Iterable[Sheet]], failure: Callable[[str, str], Sheet]
) -> Iterator[Sheet]:
    """A folder or zip file stands for the photos in it. `read` gets a name and a photo, `failure` a name and why."""
    for path in paths:
        if Path(path).suffix.lower() != ".zip" and not os.path.isdir(path):  # noqa: PTH112, as it never raises
            yield from read(path, path)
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
                    yield from read(item.name, item.location.read())
            except UnreadableFileError as error:
                found = True
                yield failure(item.name, str(error))
        if not found:
            yield failure(path, "there is no photo in it. Check that it is the right one.")


def one_at_most(sheets: Iterable[Sheet], found: Callable[[Sheet], object], refusal: str) -> list[Sheet]:
    kept: list[Sheet] = []
    for sheet in sheets:
        if found(sheet) and any(map(found, kept)):
            raise WrongCallError(refusal)
        kept.append(sheet)
    return kept


def with_pictures(
    sheets: Iterable[Sheet], found: Callable[[Sheet], object], draw: Callable[[Sheet], Image], path: Path
) -> Iterator[Sheet]:
    """One sheet's picture is `path`; several get numbers before the ending."""
    from scanner.pictures import picture_format, save_picture

    picture_format(path)
    sheets, first, count, number = iter(sheets), list[Sheet](), 0, 0
    while count < 2 and (more := list(islice(sheets, 1))):
        first, count = first + more, count + bool(found(more[0]))
    for sheet in chain(first, sheets):
        if found(sheet):
            number += 1
            save_picture(draw(sheet), path.with_stem(f"{path.stem}-{number}") if count > 1 else path)
        yield sheet
