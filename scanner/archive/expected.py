"""What people wrote down about their sheets, and where it differs from what was read."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any, TypeAlias

from scanner.archive.rows import Record, record_place
from scanner.archive.spreadsheets import candidate_tables
from scanner.errors import WrongCallError
from scanner.townbyturn.rules import Deck, find_card
from scanner.wording import listed

Note: TypeAlias = dict[str, Any]
"""One row: its `line`, `file`, and whichever of the other columns are filled in."""

_HEADINGS = {
    "file": "file|filename|photo|photoname|photofile|image|imagename|picture|path|filepath|scan",
    "page": "page",
    "map": "map",
    "card": "card|cardnumber|cardno|cardname|cardwords",
    "score": "score|points|expected|expectedscore|scoreof3|score03|writtenscore",
    "group": "group|groupname|team|teamname|class|table",
    "game": "game|gamenumber|gameno|gameid",
    "planning": "planning|mode|kind|version|quietoropen|quietoropenplanning",
    "open": "open|openplanning",
    "quiet": "quiet|quietplanning",
}
_YES, _NO = ("yes", "y", "true", "1", "x"), ("no", "n", "false", "0")
_BLANK = ("", "-", "?", "n/a", "na", "null", "none", "nan")
_MOST_TITLE_ROWS = 50


def _columns(row: list[str]) -> list[tuple[str, int]]:
    squeezed = [re.sub(r"[\W_]", "", cell.lower()) for cell in row]
    return [
        (name, at)
        for at, cell in enumerate(squeezed)
        for name, words in _HEADINGS.items()
        if re.fullmatch(f"({words})s?", cell)
    ]


def _value(name: str, text: str, deck: Deck) -> tuple[str, object]:
    word = unicodedata.normalize("NFKC", text).lower()
    whole = re.fullmatch(r"\+?([0-9]{1,6})(?:[.,]0*)?(?: ?(?:/|of|out of) ?3| ?points?| ?pts?)?", word)
    if name == "card":
        return name, str(find_card(whole[1] if whole else text, deck))
    if name in ("score", "page", "map"):
        if not whole or (name == "score" and int(whole[1]) > 3):
            raise WrongCallError(f"{text!r} is no {name}. Write a whole number{', from 0 to 3' * (name == 'score')}.")
        return name, int(whole[1])
    if name in ("planning", "open", "quiet"):
        if word.startswith(("open", "quiet")):
            return "planning", "open" if word.startswith("open") else "quiet"
        if name == "planning" or word not in _YES + _NO:
            raise WrongCallError(f"{text!r} is no kind of planning. Write quiet or open.")
        return "planning", "open" if (word in _YES) == (name == "open") else "quiet"
    return name, text


def read_notes(path: Path, deck: Deck) -> list[Note]:
    headed = [
        (columns, at, table)
        for table in candidate_tables(path)
        for at, row in enumerate(table[:_MOST_TITLE_ROWS])
        if "file" in dict(columns := _columns(row)) and len(columns) > 1
    ]
    if not headed:
        raise WrongCallError(
            f"{path} has no row of headings. It needs `file`, and any of card, score, group, game and planning."
        )
    columns, top, table = max(headed, key=lambda found: len(found[0]))
    if len(dict(columns)) < len(columns):
        twice = listed(repr(table[top][at]) for name, at in columns if [name for name, _ in columns].count(name) > 1)
        raise WrongCallError(f"{path}: the columns {twice} mean the same. Rename the one that should not be read.")
    notes = []
    for line, row in enumerate(table[top + 1 :], top + 2):
        cells = {name: " ".join(row[at].split()) for name, at in columns if at < len(row)}
        filled = {name: text for name, text in cells.items() if text.lower() not in _BLANK}
        if (
            "file" not in filled
            or _columns(row) == columns
            or re.fullmatch(r"(grand )?total:?|sum|#.*|\W+", filled["file"].lower())
        ):
            continue
        try:
            if any(cell.strip() for cell in row[len(table[top]) :]):
                raise WrongCallError(
                    "It has more cells than there are headings. Put quotation marks round a cell with a comma in it."
                )
            notes.append({"line": line} | dict(_value(name, text, deck) for name, text in filled.items()))
        except WrongCallError as error:
            raise WrongCallError(f"{path}, row {line}: {error}") from error
    return notes


def _parts(name: str) -> tuple[str, ...]:
    plain = " ".join(unicodedata.normalize("NFC", name).casefold().removeprefix("'").replace("\\", "/").split())
    return PurePosixPath(plain).parts


def _endings(name: str) -> Iterator[tuple[str, ...]]:
    """People name a file by as much of its path as they like, with or without its extension."""
    parts = _parts(name)
    for start in range(len(parts)):
        yield from {parts[start:], (*parts[start:-1], PurePosixPath(parts[-1]).stem)}


def _differences(record: Record, note: Note, deck: Deck) -> Iterator[str]:
    if "card" in note and note["card"] != record["card_text"]:
        read = f"({find_card(record['card_text'], deck).name})" if record["card_text"] else "none"
        yield f"the card was written down as ({find_card(note['card'], deck).name}) but read as {read}"
    if "score" in note and note["score"] != record["score"]:
        yield (
            f"the score was written down as {note['score']} but read as "
            f"{'none' if record['score'] is None else record['score']}"
        )


def apply_notes(records: list[Record], notes: list[Note], deck: Deck) -> list[str]:
    """Give each record its `expected` and `disagreement`; return every disagreement, and each row that fits no map."""
    by_ending, remarks = defaultdict(list), []
    for record in records:
        record |= {"expected": None, "disagreement": None}
        for ending in _endings(record["file"]) if notes else ():
            by_ending[ending].append(record)
    for note in notes:
        parts = _parts(note["file"])
        named = next((by_ending[parts[start:]] for start in range(len(parts)) if parts[start:] in by_ending), [])
        found = [r for r in named if all(note.get(key) in (None, r[key]) for key in ("page", "map"))]
        found = [r for r in found if r["text"] is not None] or found
        found = [r for r in found if not r["copy_of"]] or found
        # Rows that say nothing of one map hold for all in the file; other rows take its maps in order.
        targets = [r for r in found if r["expected"] is None][: 1 if {"card", "score"} & set(note) else None]
        if len({r["sha256"] for r in found}) > 1:
            remarks.append(f"row {note['line']}: several files are called {note['file']}. Add the folder to the name.")
        elif not targets:
            remarks.append(
                f"row {note['line']}: {'an earlier row already describes' if found else 'the archive has no'} "
                f"{note['file']}."
            )
        else:
            for record in targets:
                record["expected"] = {
                    key: value for key, value in note.items() if key not in ("line", "file", "page", "map")
                }
                if differences := "; ".join(_differences(record, note, deck)):
                    record["disagreement"] = differences
                    remarks.append(f"{record_place(record)}: {differences}.")
    originals = {record["sheet"]: record for record in records if not record["copy_of"]}
    for record in records:  # what was written about a copy or a retake is about the sheet that counts
        original = originals.get(record["retake_of"] if record["retake"] else record["sheet"])
        if original and record["expected"] and not original["expected"]:
            original["expected"] = record["expected"]
    return remarks
