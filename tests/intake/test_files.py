import os
import struct
import zipfile
import zlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import scanner
from scanner.intake.listing import list_files
from scanner.intake.sources import open_pages
from tests.intake.forms import FORMS, pdf
from tests.samples import ANSWERS, MAPS, picture, reading, saved


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_result_as_a_clean_jpeg(tmp_path, name):
    (tmp_path / name).write_bytes(FORMS[name](picture("map-3")))
    (result,) = scanner.score_maps(tmp_path / name)
    record, (width, _) = result.to_dict(), result.reading.photo.size
    assert (reading(record), record["turn"], record["mirrored"]) == (reading(ANSWERS["map-3"]), 0, False)
    assert np.abs(np.multiply(record["corners"], 1200 / width) - ANSWERS["map-3"]["corners"]).max() < 25
    assert result.overlay().mode == "RGB"


@pytest.mark.parametrize("kind", ["PDF", "TIFF"])
def test_each_page_gets_its_record(kind):
    pages = [picture("map-1"), Image.new("RGB", (1200, 1600), "white"), picture("map-2")]
    data = pdf(*pages) if kind == "PDF" else saved(pages[0], kind, save_all=True, append_images=pages[1:])
    assert [(result.page, result.score) for result in scanner.score_maps(data)] == [(1, 3), (2, None), (3, 2)]
    assert scanner.score_photo(data, page=3).score == 2


def test_a_200_megapixel_photo_is_scored():
    huge = picture("map-2").convert("L").resize((12_240, 16_320), Image.Resampling.NEAREST)
    assert scanner.score_photo(saved(huge)).score == 2


def png_header(side):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 0, 0, 0, 0)) + chunk(b"IDAT")


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "empty"),
        (b"shopping list", "not a picture"),
        (MAPS["map-1"].read_bytes()[:60_000], "cut off"),
        (b"%PDF-1.4 and no more", "damaged"),
        (png_header(17_000), "260 megapixels"),
        (png_header(60_000), "260 megapixels"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_its_cause(data, words):
    result = scanner.score_photo(data)
    assert (result.status, result.score) == ("error", None)
    assert words in result.message


def test_files_past_the_limits_are_refused_unread(tmp_path):
    with (path := tmp_path / "huge.jpg").open("wb") as file:
        file.truncate(600_000_000)
    assert "500 MB" in scanner.score_photo(path).message
    dot = Image.new("L", (1, 1))
    assert "2000 pages" in scanner.score_photo(saved(dot, "PDF", save_all=True, append_images=[dot] * 2000)).message
    with zipfile.ZipFile(path := tmp_path / "many.zip", "w") as packed:
        for number in range(50_001):
            packed.writestr(str(number), "")
    assert "50,000 files" in list_files(path).items[0].problem


@settings(max_examples=150)
@given(
    st.sampled_from(["JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF", "PDF"]), st.integers(0, 300), st.binary(max_size=4)
)
def test_a_damaged_file_is_decoded_or_refused(kind, place, bytes_there):
    data = saved(Image.linear_gradient("L").resize((24, 16)), kind)
    try:
        assert all(page.pixels(16).ndim == 2 for page in open_pages(data[:place] + bytes_there + data[place + 4 :]))
    except scanner.UnreadableFileError as error:
        assert ". " in str(error)


def test_a_listing_is_sorted_skips_system_files_and_ends_a_link_loop(tmp_path):
    for name in ("b/2.jpg", "b/._2.jpg", "a/deep/1.JPG", ".DS_Store", "Thumbs.db"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(b"x")
    if os.name != "nt":
        (tmp_path / "a/loop").symlink_to(tmp_path)
    with zipfile.ZipFile(tmp_path / "chat.zip", "w") as packed:
        packed.writestr("é/3.jpg", "x")
        packed.writestr("__MACOSX/é/._3.jpg", "x")
    listing = list_files(tmp_path)
    names = [item.name.removeprefix(f"{tmp_path.as_posix()}/") for item in listing.items]
    assert (names, listing.passed_over) == (["a/deep/1.JPG", "b/2.jpg", "chat.zip/é/3.jpg"], 4)
