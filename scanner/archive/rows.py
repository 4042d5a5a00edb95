"""An output's records: the stored sheets under its paths, in order, with copies and retakes marked."""

import json
import sqlite3
from collections import defaultdict
from typing import Any, TypeAlias

from scanner.townbyturn.result import Result
from scanner.townbyturn.retakes import Retakes
from scanner.wording import place_of

Record: TypeAlias = dict[str, Any]

_SHEETS = """
    SELECT s.hash, id, retake, record, fingerprint, taken, reader FROM sheets s
    JOIN versions v ON v.sheet = id AND v.step = s.step JOIN contents c ON c.hash = s.hash
    WHERE s.hash IN (SELECT hash FROM entries WHERE output = ?) ORDER BY id"""
_NO_SHEET = {
    "sheet": None,
    "sha256": None,
    "models": None,
    "date": None,
    "copy_of": None,
    "retake_of": None,
    "retake": None,
}


def record_place(record: Record) -> str:
    return place_of(record["file"], record["page"], record["map"])


def open_questions(record: Record) -> list[dict[str, Any]]:
    """What review has to ask about a record. A copy is settled along with its original."""
    if record["copy_of"] or record["retake"]:
        return []
    if record["retake_of"] is None or record["retake"] is not None:
        return list(record["questions"])
    text = "Is this another photo of the same sheet? If so, the sheet is counted once."
    return [{"about": "retake", "text": text, "yes": "retake=yes", "no": "retake=no"}, *record["questions"]]


def _mark_retakes(originals: list[tuple[Record, str]]) -> None:
    """Sure readings go first, so that the better of two photos is the one that counts."""
    retakes = Retakes()
    for record, fingerprint in sorted(
        originals, key=lambda pair: (bool(pair[0]["retake"]), pair[0]["status"] != "sure")
    ):
        record["retake_of"] = retakes.earlier(record["sheet"], record, fingerprint)


def archive_records(database: sqlite3.Connection, output: str) -> list[Record]:
    with database:
        database.execute("BEGIN")  # one moment's view
        entries = database.execute(
            "SELECT name, hash, problem, saved FROM entries WHERE output = ? ORDER BY position", (json.dumps(output),)
        ).fetchall()
        stored = database.execute(_SHEETS, (json.dumps(output),)).fetchall()
    by_content, originals = defaultdict(list), []
    for content, sheet, retake, text, fingerprint, taken, reader in stored:
        record = json.loads(text) | _NO_SHEET | {"sheet": sheet, "sha256": content, "date": taken}
        record |= {"models": reader.split()[1] if reader else None, "retake": None if retake is None else bool(retake)}
        by_content[content].append(record)
        originals += [(record, fingerprint)] if fingerprint else []
    _mark_retakes(originals)
    records, first_names = [], dict[str, str]()
    for name, content, problem, saved in entries:
        name = json.loads(name)
        if problem:
            records.append(
                Result("error", name, message=json.loads(problem)).to_dict() | _NO_SHEET | {"counted": False}
            )
        for record in sorted(by_content[content], key=lambda record: (record["page"] or 0, record["map"] or 0)):
            original = first_names.get(content)
            retake = record["retake"] if record["retake_of"] else None  # with its twin gone, it counts again
            counted = record["score"] is not None and not original and not retake
            records.append(
                record
                | {
                    "file": name,
                    "date": record["date"] or saved,
                    "copy_of": original,
                    "retake": retake,
                    "counted": counted,
                }
            )
        first_names.setdefault(content, name)
    return records
