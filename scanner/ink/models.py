"""Run the small trained models that ship in `scanner/models`."""

import gzip
import json
from functools import cache
from typing import Any

import numpy as np
import onnxruntime

from scanner.arrays import Floats
from scanner.package import MODELS

FITTED: dict[str, float] = json.loads((MODELS / "calibration.json").read_bytes())
"""What turns the models' scores into honest chances. `calibration/fitting.py` says what each is, and fits them."""
SYMMETRIES = tuple((quarters, step) for step in (1, -1) for quarters in range(4))
"""Turns and mirror images. A model's errors on them partly cancel."""


@cache
def _session(name: str) -> Any:
    options = onnxruntime.SessionOptions()
    # The models are too small to gain from threads, and a batch gives each core its own sheet.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_cpu_mem_arena = False  # each model would keep its own peak
    options.log_severity_level = 3
    model = gzip.decompress((MODELS / f"{name}.onnx.gz").read_bytes())
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def run_model(name: str, batch: Floats) -> list[Floats]:
    return _session(name).run(None, {"input": np.ascontiguousarray(batch, np.float32)})


def run_turned(name: str, picture: Floats, quarters: int, step: int) -> Floats:
    """A model's first map for one C×H×W picture seen in one of `SYMMETRIES`, put back as the picture lies."""
    scores = run_model(name, np.rot90(picture[..., ::step], quarters, (1, 2))[None])[0][0]
    return np.rot90(scores, -quarters, (1, 2))[..., ::step]


def sigmoid(scores: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(0.5 * scores)


def softmax(scores: Floats) -> Floats:
    """Along the last axis."""
    odds = np.exp(scores - scores.max(-1, keepdims=True))
    return odds / odds.sum(-1, keepdims=True)
