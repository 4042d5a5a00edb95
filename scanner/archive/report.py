"""An archive as one web page that needs no other file."""

import base64
import json
from collections import Counter
from collections.abc import Iterator
from html import escape

from scanner.archive.exports import OPENINGS
from scanner.archive.rows import Record, open_questions, record_place
from scanner.archive.totals import Table, sections
from scanner.package import STATIC
from scanner.townbyturn.rules import Card
from scanner.wording import counted

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'"


def summary(records: list[Record]) -> str:
    originals = [record for record in records if not record["copy_of"] and not record["retake"]]
    count = Counter(record["status"] for record in originals)
    others = {
        "with no map": count["no-map"],
        "unreadable": count["error"],
        "repeated and counted once": len(records) - len(originals),
    }
    rest = "".join(f"; {number} {what}" for what, number in others.items() if number)
    return f"{counted(count['sure'] + count['unsure'], 'map')}: {count['sure']} sure, {count['unsure']} unsure{rest}"


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f'<td class="share"><span style="width:{value * 4:.2f}em"></span>{value:.0%}</td>'
    return f"<td>{escape(str(value))}</td>"


def _table(table: Table) -> str:
    head = "".join(f'<th scope="col">{heading}</th>' for heading in table.headings)
    body = "".join(f"<tr>{''.join(map(_cell, row))}</tr>" for row in table.rows)
    return (
        f'<div class="panel"><h3>{table.title}</h3><div class="scroll" tabindex="0">'
        f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div></div>"
    )


def _tile(record: Record, names: dict[str, str], thumbnail: bytes) -> dict[str, object]:
    lost = [reason for name, reason in (record["reasons"] or {}).items() if not record["checks"][name]]
    questions = open_questions(record)
    return {key: record[key] for key in ("status", "score", "date", "roads", "cancelled", "landmarks", "counted")} | {
        "place": record_place(record),
        "card": names.get(record["card_text"], ""),
        "questions": [{"about": question["about"], "text": question["text"]} for question in questions],
        "doubt": 2 - (record["confidence"] or 0)
        if questions
        else 1
        if record["disagreement"] or record["status"] == "error"
        else 0,
        "notes": [note for note in (record["message"], record["disagreement"], *lost) if note],
        "isMap": record["text"] is not None,
        "picture": base64.b64encode(thumbnail).decode(),
    }


def _parts(title: str, records: list[Record], remarks: list[str], thumbnails: dict[int, bytes]) -> Iterator[str]:
    yield (
        '<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}"><title>{escape(title)}</title>'
        f"<style>{(STATIC / 'style.css').read_text('utf-8')}</style>"
        f'<body class="wide"><main><h1>{escape(title)}</h1><p>{summary(records)}.</p>'
    )
    if remarks:
        yield '<h2>Written down otherwise</h2><div class="panel"><ul class="scroll" tabindex="0">'
        yield "".join(f"<li>{escape(remark)}</li>" for remark in remarks) + "</ul></div>"
    for kind, tables in sections(records).items():
        yield f'<h2>{kind}</h2><div class="tables">{"".join(map(_table, tables))}</div>'
    yield '<h2>Sheets</h2><div id="gallery"></div></main>'
    names = {text: Card.parse(text).name for text in {record["card_text"] for record in records} if text}
    yield '<script type="application/json" id="sheets">['
    for number, record in enumerate(record for record in records if not record["copy_of"]):
        tile = json.dumps(_tile(record, names, thumbnails.get(record["sheet"], b"")), separators=(",", ":"))
        yield "," * bool(number) + tile.replace("<", "\\u003c")
    scripts = "".join((STATIC / name).read_text("utf-8") for name in ("dom.js", "map.js", "report.js"))
    yield f"]</script><script>{scripts}</script></html>"


def report_page(title: str, records: list[Record], remarks: list[str], thumbnails: dict[int, bytes]) -> Iterator[bytes]:
    yield OPENINGS[".html"]
    yield from (part.encode("utf-8", "backslashreplace") for part in _parts(title, records, remarks, thumbnails))
