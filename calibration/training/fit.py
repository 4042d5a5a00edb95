"""Train some models in turn on one supply of examples, with checkpoints."""

import math
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from calibration.training.device import DEVICE, ON_GPU
from calibration.training.muon import Muon
from calibration.training.supply import Supply
from calibration.training.tasks import TASKS
from calibration.training.warm_start import warm_start

_LARGER = 16 if ON_GPU else 1  # times a task's batch
_MATRIX_RATE, _OTHER_RATE = 0.012, 0.004
_GOING_ON = 0.5 if ON_GPU else 0.15  # share of those rates after a warm start; a larger batch bears more
_WARM_UP, _COOL_DOWN = 100, 0.7  # steps; share of the round
_CHECKPOINT_EVERY = 60  # seconds


class Learner:
    """One model in training. It carries on from its checkpoint, if there is one, or else from the folder `start`."""

    def __init__(self, name: str, supply: Supply, start: Path | None = None) -> None:
        self.name, self.task, self.checkpoint = name, TASKS[name], supply.work / f"{name}.pt"
        self.net, self.batch = self.task.net().to(DEVICE), self.task.batcher(supply)
        self.pace, self.steps, self.done = _GOING_ON if start else 1, 0, 0.0
        if start and not self.checkpoint.exists():
            warm_start(self.net, start / f"{name}.onnx.gz", self.task.see(self.batch(4 * self.task.batch)[0]))
        weights = dict(self.net.named_parameters())
        matrices, others = ([weights[key] for key in weights if key.endswith("matrix") == are] for are in (True, False))
        self.optimisers = [Muon(matrices), torch.optim.AdamW(others, weight_decay=0, fused=True)]
        self.parts: list[nn.Module | torch.optim.Optimizer] = [self.net, *self.optimisers]
        if self.checkpoint.exists():
            self.steps, self.done, states = torch.load(self.checkpoint, DEVICE)
            for part, state in zip(self.parts, states, strict=True):
                part.load_state_dict(state)
        self.answer = torch.compile(self._answer, dynamic=False) if ON_GPU else self._answer
        self.losses = defaultdict[str, list[Tensor]](list)

    def _answer(self, pictures: Tensor) -> Any:
        return self.net(self.task.see(pictures).contiguous(memory_format=torch.channels_last))

    def step(self) -> None:
        pictures, *truth = self.batch(_LARGER * self.task.batch)
        losses = self.task.losses(self.answer(pictures), *truth)
        torch.autograd.backward(list(losses.values()))
        self.steps += 1
        pace = self.pace * min(1, self.steps / _WARM_UP, (1 - self.done) / _COOL_DOWN)
        for optimiser, rate in zip(self.optimisers, (_MATRIX_RATE, _OTHER_RATE), strict=True):
            optimiser.param_groups[0]["lr"] = rate * pace
            optimiser.step()
            optimiser.zero_grad()
        for key, loss in losses.items():
            self.losses[key].append(loss.detach())

    def save(self) -> None:
        states = [part.state_dict() for part in self.parts]
        torch.save((self.steps, self.done, states), partial := self.checkpoint.with_suffix(".partial"))
        partial.replace(self.checkpoint)
        means = " ".join(f"{key} {torch.stack(losses).mean():.3f}" for key, losses in self.losses.items())
        print(f"{self.name} {self.done:.0%}, {self.steps} steps: {means}", flush=True)
        self.losses.clear()


def fit(learners: list[Learner], restock: Callable[[], None], share: float = 1, seconds: float = math.inf) -> None:
    """Each takes `share` of its task's steps, or as many as there is time for."""
    torch.set_num_threads(1)
    torch.backends.cudnn.benchmark = True
    started = saved = time.monotonic()
    before = {learner: learner.done for learner in learners}
    while going := [learner for learner in learners if learner.done < 1]:
        restock()
        learner = min(going, key=lambda learner: learner.steps / learner.task.steps)
        learner.step()
        by_clock = before[learner] + (1 - before[learner]) * (time.monotonic() - started) / seconds
        learner.done = min(1, max(learner.steps / (share * learner.task.steps), by_clock))
        if time.monotonic() > saved + _CHECKPOINT_EVERY or all(learner.done == 1 for learner in going):
            for learner in learners:
                learner.save()
            saved = time.monotonic()
