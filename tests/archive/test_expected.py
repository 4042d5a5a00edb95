import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scanner import WrongCallError
from scanner.archive.expected import read_notes
from scanner.archive.measure import read_answers
from scanner.townbyturn.rules import printed_deck

groups = st.from_regex(r'[A-Zé][a-z,;" ]{0,8}[xyz]s', fullmatch=True).filter(lambda name: "  " not in name)


@given(
    st.lists(st.tuples(st.integers(0, 3), groups), min_size=1, max_size=5),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.sampled_from(["", "Our scores\r\n\r\n"]),
    st.sampled_from([str.upper, str.title]),
)
def test_a_table_is_read_however_it_was_saved(tmp_path, rows, separator, encoding, title, case):
    writer = csv.writer(text := io.StringIO(), delimiter=separator)
    writer.writerows(
        [map(case, ("file name", " score", "group")), *((f"{n}.jpg", *row) for n, row in enumerate(rows)), ()]
    )
    (path := tmp_path / "scores.csv").write_bytes((title + text.getvalue()).encode(encoding))
    assert [(note["score"], note["group"]) for note in read_notes(path, printed_deck())] == rows


@pytest.mark.parametrize(
    ("text", "words"),
    [("a.jpg,3", "headings"), ("file,score\na.jpg,7", "row 2: '7' is no score"), ("file,score,points\na,1,2", "same")],
)
def test_an_unclear_table_names_the_cause(tmp_path, text, words):
    (path := tmp_path / "scores.csv").write_text(text)
    with pytest.raises(WrongCallError, match=words):
        read_notes(path, printed_deck())


@pytest.mark.parametrize("read", [read_notes, read_answers])
@given(start=st.sampled_from([b"", b"file,score,card\n", b'{"checks": {}, "file": ']), rest=st.binary(max_size=40))
def test_any_bytes_are_read_or_refused_by_name(tmp_path, read, start, rest):
    (path := tmp_path / "scores.csv").write_bytes(start + rest)
    try:
        assert all("file" in row for row in read(path, printed_deck()))
    except WrongCallError as error:
        assert "scores.csv" in str(error)
