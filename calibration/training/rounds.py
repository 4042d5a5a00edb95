"""One round of training, from the data folder to exported models."""

from contextlib import nullcontext
from pathlib import Path

from calibration.pool import all_cores
from calibration.training.export import export
from calibration.training.fit import Learner, fit
from calibration.training.shards import SHARDS, draw_shard
from calibration.training.supply import Supply
from calibration.training.tasks import TASKS


def train_models(
    names: list[str], data: Path, work: Path, folder: Path, start: Path | None, share: float, seconds: float
) -> None:
    work.mkdir(parents=True, exist_ok=True)
    supply, needs = Supply(work), {kind for name in names for kind in TASKS[name].needs}
    shards = [(kind, at) for kind in needs & set(SHARDS) for at in range(max(1, round(SHARDS[kind] * share)))]
    with all_cores() as pool:
        for drawn in [pool.submit(draw_shard, kind, at, data, work) for kind, at in shards]:
            drawn.result()
    with supply.drawing(data) if "maps" in needs else nullcontext(lambda: None) as restock:
        fit(learners := [Learner(name, supply, start) for name in names], restock, share, seconds)
    for learner in learners:
        export(learner.name, learner.net, supply, folder)
