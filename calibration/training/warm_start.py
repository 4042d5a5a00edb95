"""Give a net the weights of a shipped model, so that training goes on where that model's ended."""

import gzip
from functools import partial
from pathlib import Path
from typing import Any

import onnx
import torch
from onnx.numpy_helper import to_array
from torch import Tensor, nn

from calibration.training.layers import Conv, Head

_ROW_NORM = 1.3  # about where Muon's steps and its weight decay balance


def _convolutions(model: Path) -> dict[str, tuple[Tensor, Tensor]]:
    """Kernels and biases by the path of their layer. Batch norms are folded into them."""
    graph = onnx.load_from_string(gzip.decompress(model.read_bytes())).graph
    values = {value.name: torch.tensor(to_array(value)).float() for value in graph.initializer}
    for node in graph.node:
        if node.op_type == "DequantizeLinear" and node.input[0] in values:
            whole, scale = (values[name] for name in node.input[:2])  # weights are symmetric about zero
            values[node.output[0]] = whole * scale.view(-1, *[1] * (whole.dim() - 1))
    layers = {}
    for node in graph.node:
        if node.op_type == "Conv":
            # The scopes of 'a.1.b' are /a/a.1/b: an item of a sequence repeats the sequence's name.
            scopes = node.name.split("/")[1:-1]
            kept = [s for s, inner in zip(scopes, [*scopes[1:], ""], strict=True) if not inner.startswith(f"{s}.")]
            layers[".".join(kept)] = values[node.input[1]], values[node.input[2]]
    return layers


@torch.no_grad()
def warm_start(net: nn.Module, model: Path, examples: Tensor) -> None:
    """New residual layers and channels start with no effect, and other new or reshaped layers at random."""
    shipped, hooks = _convolutions(model), []

    def unfold(old: int, norm: Any, inputs: tuple[Tensor]) -> None:
        norm.running_var, norm.running_mean = torch.var_mean(inputs[0], (0, 2, 3))
        norm.bias[:old] += (norm.weight * norm.running_mean)[:old]
        norm.weight[:old] *= (norm.running_var + norm.eps).sqrt()[:old]
        norm.weight[old:] = norm.weight[:old].median()

    for path, layer in net.named_modules():
        if isinstance(layer, Conv) and path in shipped and shipped[path][0].shape[2:] == layer.kernel:
            kernels, bias = shipped[path]
            added = layer.matrix.shape[1] // kernels[0, 0].numel() - kernels.shape[1]
            rows = nn.functional.pad(kernels.permute(0, 2, 3, 1), (0, added)).flatten(1)
            gain = rows.norm(dim=1).clamp(min=1e-6) / _ROW_NORM
            old = len(bias)
            layer.matrix[:old], layer.norm.weight[:old], layer.norm.bias[:old] = rows / gain[:, None], gain, bias
            hooks.append(layer.norm.register_forward_pre_hook(partial(unfold, old)))
        elif isinstance(layer, Conv) and layer.residual:
            nn.init.zeros_(layer.norm.weight)
        elif isinstance(layer, Head) and path in shipped:
            kernels, bias = shipped[path]
            rows = nn.functional.pad(kernels.flatten(1), (0, layer.in_features - kernels.shape[1]))
            layer.weight[: len(bias)], layer.bias[: len(bias)] = rows, bias
    net.eval()(examples)
    for hook in hooks:
        hook.remove()
    net.train()
