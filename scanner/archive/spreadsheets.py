"""The cells of a table, however a spreadsheet saved it."""

import csv
import io
import re
import zipfile
from pathlib import Path

import python_calamine

from scanner.errors import WrongCallError
from scanner.textfiles import read_text

LARGEST_TABLE = 50_000_000  # bytes, unpacked
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_SEPARATORS = ",;\t|"


def _shown(value: object) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _workbook(path: Path) -> list[list[list[str]]]:
    try:
        size = path.stat().st_size
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as packed:
                size = sum(member.file_size for member in packed.infolist())
        if size > LARGEST_TABLE:
            raise WrongCallError(
                f"{path} holds more than {LARGEST_TABLE // 1_000_000} MB. Save only the scores, as CSV."
            )
        book = python_calamine.load_workbook(path)
        return [
            [list(map(_shown, row)) for row in book.get_sheet_by_name(name).to_python()] for name in book.sheet_names
        ]
    except (OSError, zipfile.BadZipFile, python_calamine.CalamineError) as error:
        raise WrongCallError(
            f"{path} cannot be read as a workbook ({error}). Check its name, or save it as CSV."
        ) from error


def candidate_tables(path: Path) -> list[list[list[str]]]:
    """Each sheet of a workbook, or a text file split by each usual separator.

    The caller knows which has its headings.
    """
    if path.suffix.lower() in _WORKBOOKS:
        return _workbook(path)
    text = read_text(path, LARGEST_TABLE)
    tables = []
    for separator in _SEPARATORS:
        if separator in text or separator == ",":
            try:
                tables.append(
                    list(csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True))
                )
            except csv.Error as error:
                raise WrongCallError(
                    f"{path} is not a table ({error}). Check that its quotation marks are closed."
                ) from error
    return tables


def as_text(value: object) -> object:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    return f"'{value}" if isinstance(value, str) and re.match(r"\s*[=+\-@]|[\t\r]", value) else value
