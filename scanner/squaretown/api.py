"""What programs call. Each function imports the slow libraries only when it runs."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from scanner.squaretown.records import SUFFIXES, read_records
from scanner.squaretown.rules.town import Town

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from scanner.intake.sources import Source
    from scanner.squaretown.scan import Scan


def scan_boards(source: Source) -> Iterator[Scan]:
    """A board for each page of a photo or file, or for each record of a `.json` or `.jsonl` file."""
    if isinstance(source, str | os.PathLike) and Path(source).suffix.lower() in SUFFIXES:
        return iter(read_records(Path(source)))
    from scanner.squaretown.scanning import scan_source

    return scan_source(source)


def scan_board(source: Source) -> Scan:
    """The first board in a photo: a path, bytes, a PIL image or an RGB array."""
    misses = []
    for scan in scan_boards(source):
        if scan.board:
            return scan
        misses.append(replace(scan, photo=None))
    return misses[0]


def with_photo(scan: Scan) -> Scan:
    """A loaded record with the photo that it names, if that is still there and of the same size."""
    if scan.photo or not (scan.file and os.path.isfile(scan.file)):  # noqa: PTH113, as it never raises
        return scan
    from scanner.intake.sources import open_page

    page = open_page(scan.file, scan.page or 1)
    return replace(scan, photo=page) if page.size == scan.size else scan


def join_town(scans: Iterable[Scan], layout: str | None = None) -> Town:
    """The boards are lettered from A in their order. `layout` is like `A B / C .`; without it one is suggested."""
    return Town.arranged([scan.need_board() for scan in scans], layout)
