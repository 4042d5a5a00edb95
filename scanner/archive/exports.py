"""Records as JSON Lines and as CSV."""

import csv
import io
import json
from collections.abc import Iterator

from scanner.archive.rows import Record, open_questions, record_place
from scanner.archive.spreadsheets import as_text
from scanner.townbyturn.result import FORMAT
from scanner.townbyturn.rules import Card

_COLUMNS = (
    "file,page,map,status,card,card_words,score,landmarks,connections,careful_route,counted,copy_of,retake_of,date,"
    "group,game,planning,expected_score,disagreement,roads,cancelled,drawn,questions,rulings,message"
)
OPENINGS = {
    ".jsonl": json.dumps({"format": FORMAT, "file": ""})[:-3].encode(),
    ".csv": f"{_COLUMNS}\r\n".encode("utf-8-sig"),
    ".html": b"<!doctype html><!-- townscan report -->",
}
"""How each kind of export starts, which tells it from other people's files."""


def json_lines(records: list[Record]) -> Iterator[bytes]:
    return (json.dumps(record).encode() + b"\n" for record in records)


def csv_lines(records: list[Record]) -> Iterator[bytes]:
    """With the byte-order mark that makes Excel read UTF-8."""
    yield OPENINGS[".csv"]
    places = {record["sheet"]: record_place(record) for record in records if not record["copy_of"]}
    names = {text: Card.parse(text).name for text in {record["card_text"] for record in records} if text}
    for record in records:
        expected, checks = record["expected"] or {}, record["checks"] or {}
        cells = record | {
            name: int(checks[name]) if checks else None for name in ("landmarks", "connections", "careful_route")
        }
        cells |= {name: expected.get(name) for name in ("group", "game", "planning")}
        cells |= {name: " ".join(record[name]) for name in ("roads", "cancelled")}
        cells |= {
            "card_words": names.get(record["card_text"]),
            "counted": int(record["counted"]),
            "retake_of": places[record["retake_of"]] if record["retake_of"] and record["retake"] is not False else None,
            "expected_score": expected.get("score"),
            "drawn": "; ".join(f"{mark['word']} in {mark['cell']}" for mark in record["landmarks"]),
            "questions": " ".join(question["text"] for question in open_questions(record)),
            "rulings": "; ".join(record["rulings"]),
        }
        csv.writer(line := io.StringIO()).writerow(as_text(cells[name]) for name in _COLUMNS.split(","))
        yield line.getvalue().encode("utf-8", "backslashreplace")
