"""Write the product's files: whole or not at all, and never over a file that somebody else made."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from scanner.errors import TownscanError, WrongCallError


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise TownscanError(
            f"{path} cannot be written ({error.strerror}). "
            "Check the folder and the free space, and that no program has it open."
        ) from error


def check_replaceable(path: Path, is_ours: Callable[[Path], bool]) -> None:
    with _explained(path):
        if path.exists() and not (path.is_file() and (path.stat().st_size == 0 or is_ours(path))):
            raise WrongCallError(f"{path} exists, and is not a file that townscan wrote. Choose another name.")


@contextmanager
def replacing(path: Path, is_ours: Callable[[Path], bool]) -> Iterator[BinaryIO]:
    """A file to write to, which takes `path`'s place only if the block ends well."""
    check_replaceable(path, is_ours)
    with _explained(path):
        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".townscan-{os.urandom(6).hex()}.part")
        try:
            with draft.open("xb") as file:
                if target.exists():
                    shutil.copymode(target, draft)
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
