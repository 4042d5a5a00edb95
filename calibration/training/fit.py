"""Train one model on one core, with checkpoints."""

import time
from collections import Counter
from pathlib import Path

import numpy as np
import torch
from torch import nn

from calibration.training.examples import Sampler
from calibration.training.export import export
from calibration.training.muon import Muon
from calibration.training.tasks import TASKS
from calibration.training.warm_start import warm_start

_MATRIX_RATE, _OTHER_RATE = 0.012, 0.004
_GOING_ON = 0.15  # share of those rates after a warm start; at twice this, the loss of a well-trained model rises
_WARM_UP, _COOL_DOWN = 100, 0.6  # steps; share of the run
_CHECKPOINT_EVERY = 250  # steps


def _batch(sample: Sampler, size: int, seed: int) -> list[torch.Tensor]:
    rng = np.random.default_rng(seed)
    return [torch.from_numpy(np.stack(part)).float() for part in zip(*(sample(rng) for _ in range(size)), strict=True)]


def fit(name: str, cache: Path, steps: int, start: Path | None = None) -> nn.Module:
    """Carries on from the checkpoint in `cache`, if there is one, or else from the model in the folder `start`."""
    task, checkpoint = TASKS[name], cache / f"{name}.pt"
    torch.set_num_threads(1)
    torch.manual_seed(0)
    net, sample = task.net(), task.sampler(cache)
    if start and not checkpoint.exists():
        warm_start(net, start / f"{name}.onnx.gz", _batch(sample, 4 * task.batch, 0)[0])
    matrices, others = (
        [p for key, p in net.named_parameters() if key.endswith("matrix") == wanted] for wanted in (True, False)
    )
    optimisers = [Muon(matrices), torch.optim.AdamW(others, weight_decay=0, fused=True)]
    parts: list[nn.Module | torch.optim.Optimizer] = [net, *optimisers]
    done = 0
    if checkpoint.exists():
        done, states = torch.load(checkpoint)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    totals, started = Counter[str](), time.monotonic()
    for step in range(done + 1, steps + 1):
        inputs, *truth = _batch(sample, task.batch, step)
        losses = task.losses(net(inputs), *truth)
        torch.autograd.backward(sum(losses.values(), torch.zeros(())))
        pace = min(1, step / _WARM_UP, (steps - step + 1) / (_COOL_DOWN * steps)) * (_GOING_ON if start else 1)
        for optimiser, rate in zip(optimisers, (_MATRIX_RATE, _OTHER_RATE), strict=True):
            optimiser.param_groups[0]["lr"] = rate * pace
            optimiser.step()
            optimiser.zero_grad()
        totals.update({key: loss.item() for key, loss in losses.items()})
        if step % _CHECKPOINT_EVERY == 0 or step == steps:
            torch.save((step, [part.state_dict() for part in parts]), partial := checkpoint.with_suffix(".partial"))
            partial.replace(checkpoint)
            means = " ".join(f"{key} {total / (step - done):.3f}" for key, total in totals.items())
            print(f"{name} {step}/{steps}: {means} ({time.monotonic() - started:.0f} s)", flush=True)
            # Shards that were drawn meanwhile join in.
            done, sample, totals = step, task.sampler(cache), Counter()
    return net


def train_models(names: list[str], cache: Path, folder: Path, share: float = 1, start: Path | None = None) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name in names:
        export(name, fit(name, cache, max(1, round(TASKS[name].steps * share)), start), cache, folder)
