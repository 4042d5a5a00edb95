"""A trained model as a gzipped 8-bit ONNX file, which runs more than twice as fast for about the same loss."""

import gzip
import tempfile
from pathlib import Path

import onnx
import torch
from onnxruntime.quantization import CalibrationDataReader, QuantType, quant_pre_process, quantize_static
from torch import nn

from calibration.training.supply import Supply
from calibration.training.tasks import TASKS
from scanner.arrays import Floats

_BATCHES = 8  # on which each layer's range is measured


class _Examples(CalibrationDataReader):  # type: ignore[misc]
    def __init__(self, name: str, supply: Supply) -> None:
        task = TASKS[name]
        batch = task.batcher(supply)
        self.batches = (task.see(batch(task.batch)[0]).cpu().numpy() for _ in range(_BATCHES))

    def get_next(self) -> dict[str, Floats] | None:
        return next(({"input": batch} for batch in self.batches), None)


def export(name: str, net: nn.Module, supply: Supply, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    free = {0: "crops"} if TASKS[name].input_shape[0] > 1 else {0: "pictures", 2: "height", 3: "width"}
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        whole, folded, small = (Path(scratch, f"{stage}.onnx") for stage in ("whole", "folded", "small"))
        torch.onnx.export(
            net.cpu().eval(),
            (torch.zeros(TASKS[name].input_shape),),
            whole,
            input_names=["input"],
            dynamic_axes={"input": free},
            dynamo=False,  # the newer exporter writes source paths into the file
        )
        quant_pre_process(whole, folded, skip_symbolic_shape=True)
        # Only the output layers have a bias of their own. They stay exact, as their scores become chances.
        heads = [node.name for node in onnx.load(whole).graph.node if node.op_type == "Conv" and len(node.input) == 3]
        quantize_static(
            folded,
            small,
            _Examples(name, supply),
            op_types_to_quantize=["Conv", "Add", "Relu", "Resize"],
            per_channel=True,
            reduce_range=True,  # or sums overflow on x86 processors without VNNI
            activation_type=QuantType.QUInt8,
            nodes_to_exclude=heads,
        )
        small.write_bytes(gzip.compress(small.read_bytes(), mtime=0))
        small.replace(folder / f"{name}.onnx.gz")
