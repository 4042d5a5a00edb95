"""The bytes of a file, or of a file in a zip file, within the limits."""

import hashlib
import io
import lzma
import os
import stat
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import IO, NamedTuple

from scanner.errors import UnreadableFileError
from scanner.intake.limits import MOST_BYTES, MOST_IN_ZIP, MOST_SWELLING

_BAD_ZIP = "the zip file is cut off, damaged or has a password. Copy it again, or unpack it first."
_TOO_MANY = f"the zip file holds more than {MOST_IN_ZIP:,} files. Unpack it first."
_INDEX_ENTRY = 160  # bytes, with a long name


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        raise UnreadableFileError("there is no such file. Check its name and folder.") from error
    except OSError as error:
        raise UnreadableFileError(
            f"the file cannot be read ({error.strerror or error}). Check that you may open it."
        ) from error
    except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, KeyError, ValueError) as error:
        raise UnreadableFileError(_BAD_ZIP) from error


def _status(path: str) -> os.stat_result:
    if "\0" in path:
        raise FileNotFoundError
    status = Path(path).stat()
    if stat.S_ISDIR(status.st_mode):
        raise UnreadableFileError("this is a folder. Name a photo in it, or use `townscan batch` for all of them.")
    if not stat.S_ISREG(status.st_mode):
        raise UnreadableFileError("this is not an ordinary file. Save the photo to a file and name that.")
    return status


class _ZipSource(io.FileIO):
    """`zipfile` reads the index in one piece, so its size gives too many files away before they are listed."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > MOST_IN_ZIP * _INDEX_ENTRY:
            raise UnreadableFileError(_TOO_MANY)
        return super().read(size)

    def __del__(self) -> None:
        self.close()  # it lives as long as the cache below keeps it


@lru_cache(1)
def _opened_zip(path: str, stamp: str, process: int) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(_ZipSource(path), metadata_encoding="utf-8")  # macOS writes UTF-8 without saying so
    except UnicodeDecodeError:
        archive = zipfile.ZipFile(_ZipSource(path))
    if len(archive.infolist()) > MOST_IN_ZIP:
        raise UnreadableFileError(_TOO_MANY)
    if sum(member.file_size for member in archive.infolist()) > MOST_BYTES + MOST_SWELLING * _status(path).st_size:
        raise UnreadableFileError(f"the zip file unpacks to over {MOST_SWELLING} times its size. Unpack it first.")
    return archive


def open_zip(path: str) -> zipfile.ZipFile:
    """Kept open, because listing its files again for each of them would take quadratic time."""
    with _explained():
        return _opened_zip(path, Location(path).stamp(), os.getpid())


class Location(NamedTuple):
    path: str
    member: str | None = None
    """The name inside the zip file at `path`."""

    def stamp(self) -> str:
        """Changes whenever the file does. It starts with the time of the last change, in nanoseconds."""
        with _explained():
            status = _status(self.path)
        return f"{status.st_mtime_ns} {status.st_ctime_ns} {status.st_size}"

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with _explained():
            _status(self.path)
            with Path(self.path).open("rb") if self.member is None else open_zip(self.path).open(self.member) as file:
                yield file

    @contextmanager
    def _open_within_limit(self) -> Iterator[IO[bytes]]:
        with self.open() as file:
            member = self.member and open_zip(self.path).getinfo(self.member)
            if (member.file_size if member else _status(self.path).st_size) > MOST_BYTES:
                raise UnreadableFileError(
                    f"the file is larger than {MOST_BYTES // 1_000_000} MB. Split it or save it smaller."
                )
            yield file

    def read(self) -> bytes:
        with self._open_within_limit() as file:
            return file.read() if self.member is None else b"".join(iter(lambda: file.read(1 << 20), b""))

    def sha256(self) -> str:
        with self._open_within_limit() as file:
            return hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]
