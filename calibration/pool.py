"""Share a set's photos among the cores."""

from concurrent.futures import Executor

import loky

from scanner.threads import ONE_THREAD


def all_cores(most: int | None = None) -> Executor:
    """Fresh processes with one thread each. A fork would hang if the caller had already read a photo on several."""
    pool: Executor = loky.ProcessPoolExecutor(most, env=ONE_THREAD)
    return pool
