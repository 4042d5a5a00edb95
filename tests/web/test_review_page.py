import csv
import shutil
import time
from pathlib import Path

from PIL import Image, ImageOps
from playwright.sync_api import expect

from tests.samples import MAPS, picture, saved


def rows_once(path, ready):
    """The export follows the answers in the background."""
    for _ in range(300):
        with path.open(encoding="utf-8-sig", newline="") as file:
            if ready(rows := {Path(row["file"]).name: row for row in csv.DictReader(file)}):
                return rows
        time.sleep(0.1)
    raise AssertionError(rows)


def test_questions_are_answered_by_key_and_the_exports_follow(townscan, serve, visit, inspect, tmp_path):
    (club := tmp_path / "club").mkdir()
    for name in ("doubtful", "map-3"):
        shutil.copy(MAPS[name], club)
    (club / "resent.jpg").write_bytes(saved(ImageOps.scale(picture("map-3"), 0.7), quality=60))
    (club / "wall.jpg").write_bytes(saved(Image.new("L", (600, 800), 200)))
    townscan("batch", "club", "--out", results := tmp_path / "r.csv", "--report", "r.html")
    page = visit(serve("review", results).url, 1200)
    expect(page.get_by_label("Question about B2-B3")).to_be_visible()
    inspect(page, "review")
    for key, about in (("n", "retake"), ("u", "B2-B3"), ("y", "retake")):
        page.keyboard.press(key)
        expect(page.get_by_label(f"Question about {about}")).to_be_visible()
    inspect(page, "retake")
    page.keyboard.press("y")
    expect(page.get_by_text("Nothing is left to settle")).to_be_visible()
    rows = rows_once(results, lambda rows: rows["resent.jpg"]["counted"] == "0")
    assert (rows["doubtful.jpg"]["score"], rows["doubtful.jpg"]["rulings"]) == ("3", "B2-B3=road")

    page.get_by_role("link", name="All sheets", exact=True).click()
    expect(page.get_by_role("link", name="club/wall.jpg")).to_be_visible()
    inspect(page, "sheets")
    page.get_by_role("link", name="club/wall.jpg").click()
    page.get_by_role("button", name="Tap it in by hand").click()
    page.get_by_role("button", name="A1 to B1").click()
    assert rows_once(results, lambda rows: rows["wall.jpg"]["roads"])["wall.jpg"]["roads"] == "A1-B1"
    inspect(page, "sheet")


def test_a_folder_given_to_the_page_starts_a_batch(serve, visit, tmp_path):
    shutil.copytree(MAPS["map-1"].parent, tmp_path / "night", ignore=shutil.ignore_patterns("squaretown"))
    page = visit(serve("review", tmp_path / "r.csv", "--new").url + "#add", 1200)
    page.get_by_label("Choose a folder").set_input_files(tmp_path / "night")
    expect(page.get_by_text("4 maps: 3 sure, 1 unsure")).to_be_visible()
    assert rows_once(tmp_path / "r.csv", len)["map-1.jpg"]["score"] == "3"


def test_the_report_stands_alone_with_the_doubtful_first(townscan, visit, inspect, tmp_path):
    for name, path in MAPS.items():
        shutil.copy(path, {"doubtful": "z&amp;.jpg"}.get(name, path.name))
    townscan("batch", ".", "--out", "r.jsonl", "--report", "r.html")
    page = visit((tmp_path / "r.html").as_uri(), 1200)
    first = page.locator("article h3").first
    expect(first).to_have_text("z&amp;.jpg")
    inspect(page, "report")
    page.get_by_label("Order").select_option("Highest score")
    expect(first).to_have_text("map-1.jpg")
