"""List the files under some paths."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Listing:
    files: list[tuple[str, bool]] = field(default_factory=list)
    """Each path, and whether it was named itself rather than found in a folder."""
    passed_over: int = 0
    _seen: set[str] = field(default_factory=set)

    def add(self, path: Path, named: bool) -> None:
        """A file or folder that is reached twice, as through a link, counts once."""
        real = os.path.realpath(path)
        if real in self._seen:
            return
        self._seen.add(real)
        try:
            inside = sorted(path.iterdir())
        except OSError:  # a file, or a folder whose fault its record will name
            self.files.append((path.as_posix(), named))
            return
        for child in inside:
            if child.name.startswith(".") or child.name.lower() in _SYSTEM_FILES:
                self.passed_over += 1
            else:
                self.add(child, named=False)


_SYSTEM_FILES = ("thumbs.db", "desktop.ini", "__macosx", "$recycle.bin", "@eadir")


def find_files(paths: str | os.PathLike[str] | Iterable[str | os.PathLike[str]]) -> Listing:
    listing = Listing()
    for path in [paths] if isinstance(paths, str | os.PathLike) else paths:
        listing.add(Path(path), named=True)
    return listing
