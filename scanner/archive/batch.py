"""Score files on all cores, in a stable order."""

import os
import signal
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

from scanner.errors import NotAPictureError, UnreadableFileError, WrongCallError
from scanner.threads import use_one_thread
from scanner.townbyturn.result import Result
from scanner.townbyturn.rules import Card, Deck

Records: TypeAlias = list[dict[str, Any]]

_PICTURE_NAMES = (".jpg", ".jpeg", ".png", ".heic", ".heif", ".webp", ".avif", ".tif", ".tiff", ".bmp", ".gif", ".pdf")
_AHEAD = 256  # files handed out beyond the one awaited: enough for a cluster, and a bound on memory
_CRASHED = "reading this file crashed the scorer. Save it again as a JPEG or PNG."
_MOST_WINDOWS_WORKERS = 61  # the most that ProcessPoolExecutor takes there


def score_file(path: str, named: bool, card: Card | None, deck: Deck) -> Records:
    """No records for what a folder holds besides photos: the product's own pictures, notes, films."""
    from scanner.intake.sources import open_pages
    from scanner.pictures import is_our_picture
    from scanner.townbyturn.photos import score_pages

    meant_as_picture = named or path.lower().endswith(_PICTURE_NAMES)
    records: Records = []
    try:
        if named or not (os.path.isfile(path) and is_our_picture(Path(path))):  # noqa: PTH113, as it never raises
            records.extend(result.to_dict() for result in score_pages(open_pages(path), path, card, deck))
    except UnreadableFileError as error:
        if meant_as_picture or not isinstance(error, NotAPictureError):
            records.append(Result("error", path, message=str(error)).to_dict())
    return records


def _prepare_worker() -> None:
    use_one_thread()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle


def _in_order(executor: Executor, job: "partial[Records]", files: Sequence[tuple[str, bool]]) -> Iterator[Records]:
    waiting = deque[Future[Records]]()
    try:
        for file in files:
            waiting.append(executor.submit(job, *file))
            if len(waiting) > _AHEAD:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        for future in waiting:
            future.cancel()


def _in_own_pool(workers: int, job: "partial[Records]", files: Sequence[tuple[str, bool]]) -> Iterator[Records]:
    """When a worker dies, the first unfinished file is tried alone, so that only the culprit is blamed."""
    done, alone = 0, False
    while done < len(files):
        share = files[done : done + 1] if alone else files[done:]
        try:
            with ProcessPoolExecutor(min(workers, len(share)), initializer=_prepare_worker) as pool:
                for records in _in_order(pool, job, share):
                    done += 1
                    yield records
            alone = False
        except BrokenProcessPool:
            if alone:
                yield [Result("error", files[done][0], message=_CRASHED).to_dict()]
                done += 1
            alone = not alone


def score_files(
    files: Sequence[tuple[str, bool]], card: Card | None, deck: Deck, jobs: int | None, executor: Executor | None
) -> Iterator[Records]:
    """Each file's records. The caller's `executor` is left running."""
    if jobs is not None and jobs < 1:
        raise WrongCallError(f"{jobs} jobs would do nothing. Give 1 or more.")
    job = partial(score_file, card=card, deck=deck)
    if executor:
        return _in_order(executor, job, files)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return _in_own_pool(min(jobs or cores, _MOST_WINDOWS_WORKERS), job, files)
