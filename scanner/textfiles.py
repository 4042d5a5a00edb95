"""Read a text file that a person saved."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from scanner.errors import WrongCallError

# What Notepad, TextEdit and Excel write. A short file fits too many of the other code pages for a guess to be safe.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def read_text(path: Path, most_bytes: int) -> str:
    from charset_normalizer import from_bytes

    try:
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)
    except OSError as error:
        raise WrongCallError(f"{path}: {error.strerror}. Check the file's name.") from error
    if len(data) > most_bytes:
        raise WrongCallError(
            f"{path} is larger than {most_bytes // 1_000_000} MB. Check that it is the right file, or split it."
        )
    if (text := from_bytes(data, cp_isolation=_ENCODINGS).best()) is None:
        raise WrongCallError(f"{path} is not text that can be read. Save it as plain text or CSV, in UTF-8.")
    return str(text)


def json_records(text: str) -> Iterator[Any]:
    """One a line, or spread over lines, or in a list."""
    at, decoder, anything = 0, json.JSONDecoder(), re.compile(r"\S")
    while start := anything.search(text, at):
        try:
            found, at = decoder.raw_decode(text, start.start())
        except (ValueError, RecursionError) as error:
            raise WrongCallError(f"It is not valid JSON ({error}). Mend that place, or save it again.") from error
        yield from found if isinstance(found, list) else [found]
