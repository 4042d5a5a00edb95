import json
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from calibration.board_evaluation import mark_board
from calibration.generator.drawing import Drawing, Pen
from calibration.generator.handwriting import put, random_hand
from calibration.generator.library import Library
from calibration.generator.photo import photograph_page
from scanner import WrongCallError
from scanner.ink.track import Track
from scanner.squaretown import load_scan, scan_board, scanning
from scanner.squaretown.phrases import Request
from scanner.squaretown.present.kit import DESIGNS, board_squares
from scanner.squaretown.scan import centre
from tests.samples import BOARD_ANSWERS, BOARDS, MAPS, puzzle


def test_each_sample_board_is_read_right(scans):
    for path, scan in zip(BOARDS, scans, strict=True):
        marked = mark_board(BOARD_ANSWERS[path.stem], scan.to_dict())
        assert (marked.squares, marked.graph, marked.request, marked.written) == (1, True, True, True)


def test_a_board_upside_down_keeps_its_own_top(scans):
    with Image.open(BOARDS[0]) as photo:
        turned = scan_board(photo.rotate(180))
    top, other = (centre(scan.outlines[scan.board.exits[0]]) for scan in (scans[0], turned))
    assert np.abs(np.add(top, other) - turned.size).max() < 20
    assert turned.board.bring == scans[0].board.bring


@pytest.mark.parametrize(("paper", "angle"), [("lined", 0), ("squared", 0), ("squared", 45)])
def test_a_board_on_ruled_paper_is_read_as_on_plain(scans, paper, angle):
    with Image.open(BOARDS[0]) as photo:
        pixels = np.array(photo.convert("L"), float)
    pitch = round(BOARD_ANSWERS[BOARDS[0].stem]["square_width"] / 4)
    for lines in (pixels, pixels.T)[: 1 + (paper == "squared")]:
        lines[np.arange(len(lines)) % pitch < 2] *= 0.75
    page = Image.fromarray(pixels.astype(np.uint8)).rotate(angle, Image.Resampling.BICUBIC, True, fillcolor=90)
    ruled, plain = scan_board(page).board, scans[0].board
    assert (len(ruled.links), len(ruled.written), ruled.bring) == (len(plain.links), len(plain.written), plain.bring)


def test_an_exit_that_was_never_drawn_is_reported():
    page = Image.new("L", (900, 1300), 235)
    rows = [
        "...#...",
        "...#...",
        ".###...",
        "...#...",
        "...#...",
        "...####",
        "...#...",
        "...#...",
        "...###.",
        "...#...",
        "...#...",
    ]
    for x, y in ((x, y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark == "#"):
        ImageDraw.Draw(page).rectangle((65 + 110 * x, 45 + 110 * y, 177 + 110 * x, 157 + 110 * y), outline=40, width=3)
    record = scan_board(page).to_dict()
    assert (record["status"], len(record["exits"]), record["crown"]) == ("unsure", 3, None)
    assert "left exit is missing" in record["advice"][0]


def test_a_map_is_sent_to_the_other_command(townscan):
    ran = townscan("squaretown", "scan", MAPS["map-2"], "--json")
    assert (ran.status, ran.records[0]["status"]) == (1, "no-map")
    assert "`townscan score`" in ran.err


def test_a_puzzle_is_no_board():
    scan = scan_board(puzzle())
    assert scan.board is None
    assert "no track" in scan.message


def test_rulings_correct_everything_and_keep_the_reading(scans):
    scan, (one, other) = scans[0], min(scans[0].board.links)
    ruled = scan.fix(f"{other}-{one}=none", "crown=5", "Bring = one of each", "left=none", "7=Miss a turn")
    assert ruled.board.links == scan.board.links - {(one, other)}
    assert (ruled.board.crown, sum(ruled.board.bring.values()), ruled.board.exits[3]) == (5, 4, None)
    assert ruled.to_dict()["effects"] == {"7": "miss 1 turn"}
    assert ruled.to_dict()["as_read"]["crown"] == scan.board.crown


def test_a_square_taken_out_and_put_back_gives_the_same_track(scans):
    def shape(scan):
        places = [tuple(round(at / 20) for at in centre(outline)) for outline in scan.outlines]
        return {frozenset(places[square] for square in link) for link in scan.board.links}

    x, y = centre(scans[0].outlines[10])
    without = scans[0].fix("10=none")
    assert len(without.board.links) == len(scans[0].board.links) - 2
    assert shape(without.fix(f"add={round(x)},{round(y)}")) == shape(scans[0])


PIECES = ["3", "4", "99", "-", "+", ",", "=", "none", "joined", "add", "crown", "top", "bring", "2 tools", "²", "blank"]


@given(st.lists(st.lists(st.sampled_from(PIECES), min_size=2, max_size=5).map("".join), max_size=4))
def test_any_rulings_are_refused_or_give_a_record_that_loads_again(scans, fixes):
    scan = scans[0]
    for fix in fixes:
        try:
            scan = scan.fix(fix)
        except WrongCallError as error:
            assert len(str(error).splitlines()) == 1
    assert json.dumps(load_scan(json.loads(text := json.dumps(scan.to_dict()))).to_dict()) == text


@given(data=st.data())
def test_a_spoilt_record_is_refused_or_usable(scans, data):
    record = json.loads(json.dumps(scans[0].to_dict()))
    record[data.draw(st.sampled_from(sorted(record)))] = data.draw(st.sampled_from([None, -1, 999, "x", [], [[1]], {}]))
    try:
        assert str(load_scan(record))
    except WrongCallError as error:
        assert "townscan" in str(error)


def test_saved_records_are_checked_joined_and_moved_on(townscan, scans):
    for name, scan in zip("abc", scans, strict=True):
        Path(f"{name}.json").write_text(json.dumps(scan.to_dict(), indent=2), "utf-16")
    Path("bad.json").write_text(json.dumps(replace(scans[0], doubts=()).fix("top=none").to_dict()))
    assert "top exit is missing" in townscan("squaretown", "check", "bad.json").out
    boards = ("a.json", "b.json", "c.json", "--layout", "A B C")
    (town,) = townscan("squaretown", "join", *boards, "--json", "--picture", "town.png").records
    assert town["seams"][0] == [f"A{scans[0].board.exits[1]}", f"B{scans[1].board.exits[3]}"]
    assert Path("town.png").stat().st_size > 100_000
    here, there = town["seams"][0]
    assert (
        f"{there} is legal" in townscan("squaretown", "move", *boards, "--from", here, "--roll", 1, "--to", there).out
    )
    assert "may not turn back" in " ".join(
        townscan("squaretown", "move", *boards, "--from", here, "--roll", 2, "--to", there).out.split()
    )
    assert townscan("squaretown", "join", "a.json", "b.json").status == 2


def test_the_overlay_and_the_written_squares_are_saved(townscan, scans):
    assert townscan("squaretown", "scan", BOARDS[0], "--overlay", "o.png", "--squares", "squares").status == 0
    assert Path("o.png").exists()
    assert len(list(Path("squares").iterdir())) == len(scans[0].board.written)


@pytest.mark.parametrize("design", range(len(DESIGNS)))
def test_a_printed_board_is_filled_in_photographed_and_scanned(townscan, design):
    townscan("squaretown", "print", "kit.pdf", "--paper", ("a4", "letter")[design % 2])
    with pypdfium2.PdfDocument("kit.pdf") as kit:
        page, squares = (
            np.array(kit[design].render(scale=3).to_pil().convert("L")),
            board_squares(design, *kit[0].get_size()),
        )
    rng, drawing, unit = np.random.default_rng(design), Drawing(), 72
    (crown,) = [corners for (x, y), corners in squares.items() if DESIGNS[design].split()[y][x] == "C"]
    for text, down in (("3 tools and", 0.08), ("1 plant", 0.3)):
        line = random_hand(rng, Library()).write(rng, text)
        put(
            drawing,
            line,
            line.size(0.11, 0.9, 0.2),
            np.mean(crown, axis=0) / unit + (0, down),
            0,
            Pen("biro", 0.016, 0.8),
        )
    board = scan_board(photograph_page(rng, page, drawing.marks, lambda points: points * 3 * unit, (2400, 1800))).board
    assert board.count == len(squares)
    assert len(board.links) == sum(((x + 1, y) in squares) + ((x, y + 1) in squares) for x, y in squares)
    assert (None in board.exits, board.bring) == (False, {"plants": 1, "tools": 3})


def test_each_link_of_a_crown_that_is_no_dead_end_is_asked_about_once(scans, monkeypatch):
    board = scans[0].board
    crown = next(at for at in range(board.count) if sum(at in link for link in board.links) == 2)
    monkeypatch.setattr("scanner.squaretown.scanning._crown", lambda *_: (crown, 1, Request({"tools": 4}, 1)))
    monkeypatch.setattr("scanner.squaretown.scanning._WORTH_ASKING", {})
    asked = [doubt for doubt in scan_board(BOARDS[0]).doubts if doubt.kind == "link" and doubt.squares in board.links]
    own = [doubt for doubt in asked if crown in doubt.squares]
    assert [doubt.chance for doubt in own] == [0.4, 0.4]


@pytest.mark.parametrize(("missing", "asked"), [((1, 1), True), ((0, 0), False)])
def test_the_faintest_sign_of_a_square_is_asked_about_only_with_track_all_round_it(missing, asked):
    places = [(x, y) for x in range(3) for y in range(3)]
    outlines = 100.0 * (np.array(places)[:, None] + [(1, 1), (2, 1), (2, 2), (1, 2)])
    chances = np.array([0.12 if place == missing else 1 for place in places])
    found = Track(outlines, chances, np.zeros((9, 9)), *np.zeros((4, 9)))
    track, others = (found.only(np.flatnonzero(kept)) for kept in (chances > 0.5, chances < 0.5))
    doubts = scanning._track_doubts(track.with_flush_joints(), others, (500, 500), np.ones(8, bool), None)
    assert any(doubt.kind == "gap" and doubt.chance > scanning._WORTH_ASKING["gap"] for doubt in doubts) == asked


@pytest.mark.parametrize(("sides", "asked"), [((0, 1, 2, 2.4, 3, 4, 5), [(2,)]), ((0, 1, 2, 2.7, 3.7, 4.7, 5.7), [])])
def test_a_square_that_a_crease_halves_is_asked_about_and_a_narrow_one_is_not(sides, asked):
    outlines = 100.0 * np.array([[(a, 0), (b, 0), (b, 1), (a, 1)] for a, b in pairwise(sides)]) + 100
    track = Track(outlines, np.ones(6), np.eye(6, k=1) + np.eye(6, k=-1), *np.zeros((4, 6)))
    doubts = scanning._track_doubts(track, track.only(np.arange(0)), (800, 300), np.zeros(6, bool), None)
    assert [doubt.squares for doubt in doubts if doubt.chance > 0] == asked


@pytest.mark.parametrize(
    ("rows", "top", "asked"),
    [(("###", "###", "###"), 1, True), ((".#.", "###", "###"), 1, False), ((".#.", "###", "###"), 0.6, True)],
)
def test_a_walled_in_square_is_not_asked_about_if_it_is_the_only_way_to_a_plain_one(rows, top, asked):
    places = [(x, y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark == "#"]
    outlines, count = 100.0 * (np.array(places)[:, None] + [(1, 1), (2, 1), (2, 2), (1, 2)]), len(places)
    chances = np.array([top if place == (1, 0) else 1.0 for place in places])
    track = Track(outlines, chances, np.zeros((count, count)), *np.zeros((4, count))).with_flush_joints()
    doubts = scanning._track_doubts(track, track.only(np.arange(0)), (500, 500), np.zeros(count, bool), None)
    assert any(doubt.squares == (places.index((1, 1)),) and doubt.chance > 0.1 for doubt in doubts) == asked


def test_two_dead_ends_that_both_seem_to_say_bring_leave_the_crown_in_doubt(monkeypatch):
    monkeypatch.setattr("scanner.squaretown.scanning.read_request", lambda _: Request({"tools": 4}, 1))
    track = Track(np.zeros((2, 4, 2)), np.ones(2), 1 - np.eye(2), np.ones(2), np.array([0.7, 0.6]), *np.zeros((2, 2)))
    assert scanning._crown(track, {0: None, 1: None})[:2] == (0, pytest.approx(0.61, abs=0.01))
