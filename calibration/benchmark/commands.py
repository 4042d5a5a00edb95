"""Whole commands, from process start to exit."""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from calibration.benchmark.inputs import Inputs, Rows

COMMAND = [sys.executable, "-m", "scanner"]


class Cost(NamedTuple):
    seconds: float
    megabytes: tuple[float, float]
    """The most that the command, and any one of its workers, was seen to hold."""


def cost(*arguments: object) -> Cost:
    started, peaks = time.perf_counter(), [0.0, 0.0]
    command = psutil.Popen([*COMMAND, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while True:
        with suppress(psutil.TimeoutExpired):
            if command.wait(0.01 if time.perf_counter() - started < 3 else 0.5) not in (0, 1):
                raise RuntimeError(f"townscan {arguments} failed")
            return Cost(time.perf_counter() - started, (peaks[0], peaks[1]))
        with suppress(psutil.NoSuchProcess):
            for process in (command, *command.children()):
                peaks[process is not command] = max(peaks[process is not command], process.memory_info().rss / 2**20)


def _archive(inputs: Inputs, photos: list[Path], count: int) -> Path:
    """Files that differ in their last bytes, so that each is read."""
    folder = Path(tempfile.mkdtemp(dir=inputs.folder))
    for number in range(count):
        (folder / f"{number}.jpg").write_bytes(photos[number % len(photos)].read_bytes() + number.to_bytes(4))
    return folder


def features(inputs: Inputs) -> Rows:
    photo, folder = inputs.photos[0], inputs.folder
    calls: dict[str, tuple[object, ...]] = {
        "--help": ("--help",),
        "a typed map": ("score", "--typed", "A1-B1", "--card", 1),
        "score, 12 megapixels": ("score", photo),
        "score, 50 megapixels": ("score", inputs.others["50 megapixels"]),
        "score --overlay": ("score", photo, "--overlay", folder / "overlay.png"),
        "check --evidence": ("check", photo, "B2-C2", "--evidence", folder / "evidence.png"),
        "print": ("print", folder / "kit.pdf"),
        "squaretown scan": ("squaretown", "scan", inputs.boards[0]),
        "squaretown join --picture, 3 boards": ("squaretown", "join", *inputs.boards, "--picture", folder / "town.jpg"),
    }
    for name, arguments in calls.items():
        yield f"command: {name}", min(cost(*arguments).seconds for _ in range(2))
    archive = _archive(inputs, inputs.photos, 192)
    for jobs in (1, 2):
        out = folder / f"jobs-{jobs}.csv"
        yield (
            f"batch: a sheet of 192, --jobs {jobs}",
            cost("batch", archive, "--out", out, "--jobs", jobs).seconds / 192,
        )
    yield (
        "batch: a sheet's part of the report",
        cost("batch", archive, "--out", out, "--report", folder / "r.html").seconds / 192,
    )
    yield "batch: a page of a 200-page PDF", cost("batch", inputs.pdf, "--out", folder / "pdf.csv").seconds / 200


def scaling(inputs: Inputs) -> Rows:
    """On chat-sized photos, where anything that grows with the archive shows most."""
    for count, jobs in ((1000, 1), (1000, 2), (10_000, 2)):
        call = ("batch", archive := _archive(inputs, inputs.chat, count), "--out", f"{archive}.csv", "--jobs", jobs)
        seconds, (main, worker) = cost(*call)
        yield f"a sheet of {count}, --jobs {jobs} ({main:.0f} MB, a worker {worker:.0f} MB)", seconds / count
    yield f"a sheet of {count}, second run", cost(*call).seconds / count
