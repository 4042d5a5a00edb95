import os
import time
from functools import partial

from scanner.archive.workers import Job, Workers


def test_a_worker_that_dies_or_hangs_costs_only_its_own_job():
    works = [partial(abs, -1), partial(os._exit, 1), partial(abs, -3), partial(time.sleep, 99), partial(abs, -5)]
    outcomes = {}
    with Workers(2) as workers:
        for place, work in enumerate(works):
            keep = partial(outcomes.__setitem__, place)
            workers.add(Job(work, keep, keep, 1 if place == 3 else 60))
        workers.catch_up(fully=True)
    assert [outcomes[place] for place in (0, 2, 4)] == [1, 3, 5]
    assert "crashed" in outcomes[1]
    assert "too long" in outcomes[3]
