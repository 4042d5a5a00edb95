import csv
import json
import os
import shutil
import signal
import sqlite3
import subprocess
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

import pytest
from PIL import Image, ImageOps

import scanner
from scanner.store import open_store
from scanner.townbyturn.sheets import revise
from tests.intake.forms import FORMS, pdf
from tests.samples import ANSWERS, COMMAND, MAPS, picture, reading, saved

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals and limits")


def lines(path="r.jsonl"):
    return [json.loads(line) for line in Path(path).read_text("utf-8").splitlines()]


@pytest.fixture
def club(tmp_path):
    (folder := tmp_path / "club/2026").mkdir(parents=True)
    for name, path in MAPS.items():
        shutil.copy(path, folder / f"{name}.jpg")
    return folder.parent


@pytest.fixture
def many(tmp_path):
    """Files that differ in a trailing byte, so that each has to be read."""
    (folder := tmp_path / "many").mkdir()
    for number in range(200):
        (folder / f"{number:03}.jpg").write_bytes(MAPS["map-2"].read_bytes() + bytes([number]))
    return folder


def stored_count(store):
    with suppress(sqlite3.Error), closing(sqlite3.connect(f"{store.as_uri()}?mode=ro", uri=True)) as database:
        return database.execute("SELECT count(*) FROM sheets").fetchone()[0]
    return 0


def test_a_mixed_archive_is_scored_in_order(townscan, club):
    (club / "notes.txt").write_text("hello")
    (club / ".DS_Store").write_bytes(b"x")
    (club / "broken.jpg").write_bytes(b"not a picture")
    (club / "cat.png").write_bytes(saved(Image.radial_gradient("L"), "PNG"))
    (club / "scans.pdf").write_bytes(pdf(*[Image.new("L", (60, 80), 255)] * 9, picture("map-1").rotate(180)))
    with zipfile.ZipFile(club / "chat.zip", "w") as packed:
        packed.write(MAPS["map-2"], "copy.jpg")
    townscan("score", MAPS["map-1"], "--overlay", club / "overlay.png")
    ran = townscan("batch", "club", "--out", "club/r.jsonl")
    found = [(Path(r["file"]).name, r["page"], r["status"], r["counted"]) for r in lines("club/r.jsonl")]
    assert found == [
        ("doubtful.jpg", 1, "unsure", True),
        *((f"map-{number}.jpg", 1, "sure", True) for number in (1, 2, 3)),
        ("broken.jpg", None, "error", False),
        ("cat.png", 1, "no-map", False),
        ("copy.jpg", 1, "sure", False),
        *(("scans.pdf", page, "no-map", False) for page in range(1, 10)),
        ("scans.pdf", 10, "sure", True),
    ]
    assert ran.status == 1
    assert "3 passed over" in ran.err
    assert ran.err.endswith("townscan review club/r.jsonl\n")


def test_every_form_of_file_goes_through_a_batch(tmp_path):
    for name, make in FORMS.items():
        (tmp_path / name).write_bytes(make(picture("map-3")))
    assert [reading(record) for record in scanner.score_batch(tmp_path)] == [reading(ANSWERS["map-3"])] * len(FORMS)


def test_a_second_run_reads_only_what_is_new_and_keeps_rulings(townscan, club):
    townscan("batch", "club", "--out", "r.jsonl")
    with open_store(Path("r.townscan")) as database:
        revise(database, lines()[0]["sheet"], lambda stored: scanner.score_photo(MAPS["doubtful"]).fix("B2-B3=road"))
    club.rename("renamed")
    Path("renamed/2026/map-1.jpg").write_bytes(saved(picture("map-2").rotate(90, expand=True)))
    assert "1 file newly read" in townscan("batch", "renamed", "--out", "r.jsonl").err
    assert [record["score"] for record in lines()] == [3, 2, 2, 1]
    townscan("batch", "renamed", "--out", "r.jsonl", "--card", "apple")  # which reads everything again
    assert lines()[0]["rulings"] == ["B2-B3=road"]


def test_a_chat_copy_is_raised_as_a_retake(club):
    (club / "chat.jpg").write_bytes(saved(ImageOps.scale(picture("map-3"), 0.6).rotate(8), quality=50))
    with ThreadPoolExecutor(2) as executor:
        records = scanner.score_batch(club, executor=executor)
    assert [record["retake_of"] for record in records] == [None] * 4 + [records[3]["sheet"]]


@posix_only
@pytest.mark.parametrize("how", ["SIGKILL", "SIGINT"])
def test_a_killed_run_carries_on_and_has_each_sheet_once(many, tmp_path, how):
    command, store = [*COMMAND, "batch", many, "--out", tmp_path / "r.jsonl", "--jobs", "1"], tmp_path / "r.townscan"
    heed_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job inherits it as ignored
    with subprocess.Popen(command, stderr=subprocess.PIPE, start_new_session=True, preexec_fn=heed_ctrl_c) as first:
        while not stored_count(store) and first.poll() is None:
            time.sleep(0.01)
        os.killpg(first.pid, signal.Signals[how])
        assert b"Traceback" not in first.stderr.read()
    assert 0 < (kept := stored_count(store)) < 200
    again = subprocess.run(command, capture_output=True, text=True, check=True)
    assert f"{200 - kept} file" in again.stderr
    assert [(Path(r["file"]).stem, r["score"]) for r in lines(tmp_path / "r.jsonl")] == [
        (f"{n:03}", 2) for n in range(200)
    ]


@posix_only
def test_a_full_disk_is_explained_and_loses_nothing(many, tmp_path):
    import resource

    command = [*COMMAND, "batch", many, "--out", tmp_path / "r.jsonl"]
    full = subprocess.run(
        command,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (300_000,) * 2),
    )
    assert (full.returncode, len(full.stderr.splitlines())) == (1, 1)
    assert "free space" in full.stderr
    subprocess.run(command, capture_output=True, check=True)
    assert len(lines(tmp_path / "r.jsonl")) == stored_count(tmp_path / "r.townscan") == 200


def test_two_runs_on_one_output_do_not_corrupt_it(club, tmp_path):
    runs = [subprocess.Popen([*COMMAND, "batch", club, "--out", tmp_path / "r.jsonl"]) for _ in range(2)]
    assert [run.wait() for run in runs] == [0, 0]
    assert len(lines(tmp_path / "r.jsonl")) == stored_count(tmp_path / "r.townscan") == 4


@pytest.mark.parametrize("name", ["r.csv", "r.townscan", "r.html"])
def test_other_peoples_files_are_never_overwritten(townscan, club, name):
    Path(name).write_text("my own, precious, notes")
    assert townscan("batch", club, "--out", "r.csv", "--report", "r.html").status != 0
    assert Path(name).read_text() == "my own, precious, notes"


def test_an_edited_export_is_kept_aside(townscan, club):
    townscan("batch", club, "--out", "r.csv")
    Path("r.csv").write_bytes(edited := Path("r.csv").read_bytes() + b"my note\r\n")
    assert "r.edited-1.csv" in townscan("batch", club, "--out", "r.csv").err
    assert Path("r.edited-1.csv").read_bytes() == edited


def test_a_store_from_a_newer_version_is_refused(townscan, club):
    with open_store(Path("r.townscan")) as database:
        database.execute("PRAGMA user_version = 99")
    ran = townscan("batch", club, "--out", "r.csv")
    assert ran.status == 1
    assert "newer townscan" in ran.err


def test_the_csv_suits_excel(townscan):
    for name in ("=1+1.jpg", "città, 地図.jpg"):
        shutil.copy(MAPS["map-2"], name)
    townscan("batch", ".", "--out", "r.csv")
    assert Path("r.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with Path("r.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [(row["file"], row["score"], row["copy_of"]) for row in csv.DictReader(file)]
    assert rows == [("'=1+1.jpg", "2", ""), ("città, 地図.jpg", "2", "'=1+1.jpg")]


def test_disagreements_are_listed_and_the_two_plannings_kept_apart(townscan, club):
    Path("scores.csv").write_text(
        "Club night\nPhoto;Score;Card;Group;Game;Planning\n"
        "MAP-1;3;bun;Owls;1;open\nmap-2.jpg;3;;Owls;1;open\nmap-3.jpg;1;;Owls;1;open\ngone.jpg;2;;;;\n"
    )
    ran = townscan("batch", "club", "--out", "r.jsonl", "--expected", "scores.csv", "--report", "r.html")
    assert ran.out.splitlines() == [
        "club/2026/map-2.jpg: the score was written down as 3 but read as 2.",
        "row 6: the archive has no gone.jpg.",
    ]
    quiet, open_planning = Path("r.html").read_text("utf-8").split("<h2>Open planning")
    assert "a town taking shape" in open_planning
    assert "Owls" not in quiet
