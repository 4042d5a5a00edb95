"""List the files under some paths, through folders and zip files."""

import os
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import NamedTuple, TypeAlias

from scanner.errors import UnreadableFileError
from scanner.intake.files import Location, open_zip
from scanner.store import SUFFIX

Paths: TypeAlias = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]

_PICTURES = (
    ".jpg",
    ".jpeg",
    ".png",
    ".heic",
    ".heif",
    ".webp",
    ".avif",
    ".tif",
    ".tiff",
    ".bmp",
    ".gif",
    ".pdf",
    ".zip",
)
_SYSTEM = ("thumbs.db", "ehthumbs.db", "desktop.ini", "__macosx", "$recycle.bin", "system volume information", "@eadir")
_OUTPUTS = (SUFFIX, f"{SUFFIX}-journal", ".jsonl", ".csv", ".html")


class Item(NamedTuple):
    name: str
    """The path as the user would give it; a zip file counts as a folder."""
    location: Location
    named: bool = False
    """Whether it was asked for itself, and not found in a folder."""
    problem: str | None = None

    @property
    def meant_as_picture(self) -> bool:
        """Anything else is passed over if it turns out to be no picture."""
        return self.named or self.name.lower().endswith(_PICTURES)


def _unwanted(name: str) -> bool:
    return name.startswith(".") or name.lower() in _SYSTEM or name.lower().endswith(_OUTPUTS)


@dataclass
class Listing:
    items: list[Item] = field(default_factory=list)
    passed_over: int = 0
    _seen: set[str] = field(default_factory=set)

    def _add_zip(self, item: Item) -> None:
        try:
            members = [member.filename for member in open_zip(item.location.path).infolist() if not member.is_dir()]
        except UnreadableFileError as error:
            self.items.append(item._replace(problem=str(error)))
            return
        for member in sorted(set(members)):
            if any(map(_unwanted, PurePosixPath(member).parts)):
                self.passed_over += 1
            else:
                nested = (
                    "this zip file is inside another. Unpack the outer one."
                    if member.lower().endswith(".zip")
                    else None
                )
                self.items.append(Item(f"{item.name}/{member}", Location(item.location.path, member), problem=nested))

    def add(self, start: Path) -> None:
        """A folder or file that is reached twice, as through a link, counts once."""
        waiting = [start]
        while waiting:
            path = waiting.pop()
            item = Item(path.as_posix(), Location(os.path.realpath(path)), path is start)
            if item.location.path in self._seen:
                continue
            self._seen.add(item.location.path)
            try:
                if path.is_dir():
                    children = sorted(path.iterdir(), reverse=True)
                    waiting += (wanted := [child for child in children if not _unwanted(child.name)])
                    self.passed_over += len(children) - len(wanted)
                elif path.suffix.lower() == ".zip" or (
                    item.named and not path.suffix and path.is_file() and zipfile.is_zipfile(path)
                ):
                    self._add_zip(item)
                else:
                    self.items.append(item)
            except OSError as error:
                self.items.append(
                    item._replace(problem=f"it cannot be opened ({error.strerror}). Check that you may read it.")
                )


def list_files(paths: Paths) -> Listing:
    """In the order of the paths, and by name within each."""
    listing = Listing()
    for path in [paths] if isinstance(paths, str | os.PathLike) else paths:
        listing.add(Path(path))
    return listing
