"""Write the product's files: whole or not at all, and never over a file that somebody else made."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from scanner.errors import TownscanError, WrongCallError


@contextmanager
def replacing(path: Path, is_ours: Callable[[Path], bool]) -> Iterator[BinaryIO]:
    """A file to write to, which takes `path`'s place only if the block ends well."""
    target = path.resolve()
    draft = target.with_name(f".townscan-{os.getpid()}-{os.urandom(4).hex()}.part")
    try:
        if target.exists() and not (target.is_file() and (target.stat().st_size == 0 or is_ours(target))):
            raise WrongCallError(f"{path} exists, and townscan did not make it. Choose another name.")
        target.parent.mkdir(parents=True, exist_ok=True)
        file = draft.open("xb")
        try:
            with file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise TownscanError(f"{path} cannot be written ({error.strerror}). Check its folder and the disk.") from error
