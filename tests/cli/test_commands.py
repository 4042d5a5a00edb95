import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from tests.samples import ANSWERS, COMMAND, MAPS, ROOT, reading, saved, side_by_side, with_location


def test_score_shows_the_card_the_diagram_and_the_reasons(townscan):
    ran = townscan("score", MAPS["map-3"])
    assert (ran.status, ran.err) == (0, "")
    for part in ("1 of 3 (sure)", "teapot, cup, balloon, cake", "A shortest network", "D1 is cut off", "with C1-D1"):
        assert part in " ".join(ran.out.split())


def test_one_bad_file_never_stops_the_others(townscan):
    Path("empty.jpg").touch()
    ran = townscan("score", "missing.jpg", MAPS["map-1"], "empty.jpg", "--json")
    assert (ran.status, [record["status"] for record in ran.records]) == (1, ["error", "sure", "error"])
    assert reading(ran.records[1]) == reading(ANSWERS["map-1"])
    assert [line.split(":")[0] for line in ran.err.splitlines()] == ["missing.jpg", "empty.jpg"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("score", MAPS["map-1"], "--card", "moon"), "Add another"),
        (("score", MAPS["map-1"], "--fix", "B2-C3=road"), "diagonal"),
        (("score", MAPS["map-1"], "--fix", "bum=D1"), "The card's words are"),
        (("score", MAPS["map-1"], MAPS["map-2"], "--fix", "turn=90"), "one map"),
        (("score", MAPS["map-1"], "--overlay", "out.txt"), ".png"),
        (("score", MAPS["map-1"], "--game"), "3 maps"),
        (("score", MAPS["map-1"], "--page", "2"), "no page 2"),
        (("score",), "Name a photo"),
        (("check", MAPS["map-1"], "B2", "E5"), "A1 to D4"),
        (("batch", MAPS["map-1"], "--out", "r.txt"), ".jsonl or .csv"),
        (("review", "nothing.csv"), "townscan batch"),
        (("print", "kit.doc"), ".pdf"),
    ],
)
def test_a_wrong_call_gets_one_line_and_status_2(townscan, arguments, words):
    ran = townscan(*arguments)
    assert (ran.status, len(ran.err.splitlines())) == (2, 1)
    assert words in ran.err


def test_pictures_carry_no_metadata_and_never_replace_a_photo(townscan):
    Path("photo.jpg").write_bytes(photo := with_location())
    assert townscan("score", "photo.jpg", "--overlay", "photo.jpg").status == 2
    assert Path("photo.jpg").read_bytes() == photo
    for _ in range(2):
        assert townscan("score", "photo.jpg", "--overlay", "overlay.jpg").status == 0
        assert townscan("check", "photo.jpg", "b2-b3", "--evidence", "evidence.png").status == 0
    for name in ("overlay.jpg", "evidence.png"):
        with Image.open(name) as made:
            assert not made.getexif()
        assert b"SecretCamera" not in Path(name).read_bytes()


def test_check_gives_the_disputes_json(townscan):
    (record,) = townscan("check", MAPS["map-3"], "2b", "a2", "--json").records
    expected = {"cells": ["B2", "A2"], "link": "road", "connected": True, "route": ["B2", "A2"], "sure": True}
    assert record.items() >= expected.items()


def test_ask_walks_through_the_questions(townscan):
    (record,) = townscan("score", MAPS["doubtful"], "--ask", "--json", typing="perhaps\ny\n").records
    assert (record["status"], record["score"], record["rulings"]) == ("sure", 3, ["B2-B3=road"])


def test_describe_gives_sentences_without_symbols(townscan):
    out = townscan("score", "--typed", "A1-B1-C1 bun=D1 oven=B4", "--describe").out
    assert "A way runs from A1 through B1 to C1." in out
    assert not set(out) & set("|-+[")


def test_a_game_is_totalled_from_one_photo_or_three(townscan):
    Path("all.jpg").write_bytes(saved(side_by_side("map-1", "map-2", "map-3")))
    assert "Game: 3 + 2 + 1 = 6 of 9, a town taking shape." in townscan("score", "all.jpg", "--game").out
    out = townscan("score", MAPS["map-1"], MAPS["map-1"], MAPS["map-2"], "--game", "--open-planning").out
    assert "Open-planning game: 3 + 3 + 2 = 8 of 9" in out
    assert "(bun, oven, bell, moon) is used more than once" in out


def test_measure_compares_with_confirmed_answers(townscan):
    shutil.copytree(ROOT / "samples", "mine")
    answers = Path("mine/answers.jsonl")
    answers.write_text(answers.read_text().replace('"careful_route": true', '"careful_route": false'))
    (figures,) = townscan("measure", answers, "--json").records
    assert (figures["maps"], round(3 * figures["right"]), figures["wrong_but_sure"]) == (3, 2, 1)


def test_output_survives_a_windows_code_page_and_odd_names(tmp_path):
    shutil.copy(MAPS["map-1"], photo := tmp_path / "地図.jpg")
    environment = os.environ | {"PYTHONIOENCODING": "cp437", "NO_COLOR": "1"}
    out = subprocess.check_output([*COMMAND, "score", photo], env=environment)
    assert b"3 of 3" in out
    assert b"\x1b" not in out


@pytest.mark.parametrize("arguments", [["--help"], ["cards"], ["score", "--typed", "A1-B1", "--card", "1"]])
def test_light_commands_import_no_numeric_library(arguments):
    ran = subprocess.run([sys.executable, "-X", "importtime", *COMMAND[1:], *arguments], capture_output=True, text=True)
    imported = {line.split("|")[-1].strip() for line in ran.stderr.splitlines()}
    assert ran.returncode == 0
    assert "typer" in imported
    assert not imported & {"numpy", "cv2", "onnxruntime", "PIL"}
