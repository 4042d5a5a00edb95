"""Run jobs on all cores. A worker that dies or hangs costs only the job that it was on."""

import gc
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, Future
from dataclasses import dataclass
from typing import Any, Self

import loky

from scanner.threads import ONE_THREAD

_AHEAD = 256  # jobs handed out beyond the one awaited: enough for a cluster, and a bound on memory
# glibc would hand each photo's buffers back to the system, and fault them in again for the next.
_KEEP_MEMORY = dict.fromkeys(("MALLOC_MMAP_THRESHOLD_", "MALLOC_TRIM_THRESHOLD_"), str(32 * 2**20))
_CRASHED = "reading this file crashed the scorer. Save it again as a JPEG or PNG."
_HUNG = "reading this file took too long. Save it again as a JPEG or PNG."


@dataclass
class Job:
    work: Callable[[], Any]
    done: Callable[[Any], None]
    failed: Callable[[str], None]
    seconds: float
    """How long it may take in the default pool."""


def _prepare_worker(parent: int) -> None:
    def follow_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    gc.set_threshold(50_000)  # reading a sheet makes many small objects, and hardly any cycles
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=follow_parent, daemon=True).start()


class Workers:
    """Jobs' callbacks run in the caller's thread. A given `executor` is used as it is, and left running."""

    def __init__(self, count: int | None = None, executor: Executor | None = None) -> None:
        self._count, self._given = count, executor
        self._pool: Any = None
        self._waiting = deque[tuple[Job, Future[Any]]]()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        for _, future in self._waiting if self._given else ():
            future.cancel()
        self._stop_pool(kill=bool(self._waiting))

    def _stop_pool(self, kill: bool) -> None:
        if self._pool:
            self._pool.shutdown(kill_workers=kill)
        self._pool = None

    def _submit(self, job: Job) -> Future[Any]:
        if self._given:
            return self._given.submit(job.work)
        if self._pool is None:
            count = min(self._count or loky.cpu_count(), 2 * loky.cpu_count(), 60)  # Windows allows no more
            self._pool = loky.ProcessPoolExecutor(
                count, initializer=_prepare_worker, initargs=(os.getpid(),), env=ONE_THREAD | _KEEP_MEMORY
            )
        try:
            return self._pool.submit(job.work)
        except BrokenExecutor as error:
            future = Future[Any]()
            future.set_exception(error)
            return future

    def _finish(self, job: Job, future: Future[Any], alone: bool) -> bool:
        """False if the pool is lost. Once a pool breaks, only a job that runs alone can be blamed."""
        try:
            error = future.exception(None if self._given else job.seconds)
        except TimeoutError:
            job.failed(_HUNG)
            self._stop_pool(kill=True)
            return False
        if isinstance(error, BrokenExecutor) and not self._given:
            self._stop_pool(kill=True)
            if alone:
                job.failed(_CRASHED)
            else:
                self._finish(job, self._submit(job), alone=True)
            return False
        if isinstance(error, BrokenExecutor):
            raise error
        if error:
            job.failed(f"{_CRASHED} ({type(error).__name__}: {error})")
        else:
            job.done(future.result())
        return True

    def _finish_oldest(self) -> None:
        job, future = self._waiting.popleft()
        lost = list(self._waiting)
        if not self._finish(job, future, alone=False):
            for place, (other, _) in enumerate(lost):
                self._waiting[place] = other, self._submit(other)

    def add(self, job: Job) -> None:
        """A callback may add jobs too."""
        self._waiting.append((job, self._submit(job)))

    def catch_up(self, fully: bool = False) -> None:
        while self._waiting and (fully or len(self._waiting) > _AHEAD or self._waiting[0][1].done()):
            self._finish_oldest()
