import gzip
from collections import defaultdict

import numpy as np
import onnxruntime
import pytest
import torch

from calibration.generator.library import Library
from calibration.training.board_examples import board_examples
from calibration.training.close_examples import _rates, close_examples
from calibration.training.examples import STRIP_SHAPE, add_strip, photo_examples, save_shard, sheet_examples
from calibration.training.export import export
from calibration.training.fit import fit
from calibration.training.layers import Conv
from calibration.training.letter_task import _BOX_ERROR, line_losses, misframed
from calibration.training.line_examples import request_examples
from calibration.training.nets import LetterNet
from calibration.training.tasks import TASKS
from calibration.training.warm_start import warm_start
from scanner.ink.alphabet import SYMBOLS, spell
from scanner.ink.models import run_model
from scanner.ink.strips import TextBox
from scanner.package import MODELS


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("examples"), np.random.default_rng(0)
    for kind, draw in (("sheets", sheet_examples), ("photos", photo_examples), ("boards", board_examples)):
        save_shard(draw(rng, Library(), 10), folder / f"{kind}-000")
    save_shard(request_examples(rng, Library(), 1), folder / "requests-000")
    save_shard(close_examples(rng, Library(), 10), folder / "close-000")
    return folder


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::UserWarning")  # the exporter's, about itself
@pytest.mark.parametrize("name", TASKS)
def test_a_model_trains_resumes_and_exports(cache, name):
    first = fit(name, cache, 1).state_dict()
    net = fit(name, cache, 2)
    assert any(not torch.equal(first[key], value) for key, value in net.state_dict().items() if key.endswith("matrix"))
    export(name, net, cache, cache)
    picture = torch.from_numpy(TASKS[name].sampler(cache)(np.random.default_rng(1))[0][None]).float()
    model = gzip.decompress((cache / f"{name}.onnx.gz").read_bytes())
    exported = onnxruntime.InferenceSession(model).run(None, {"input": picture.numpy()})[0]
    own = net(picture)
    own = (own[0] if isinstance(own, tuple) else own).detach().numpy()
    assert np.abs(exported - own).mean() < 0.2 * own.std()


@pytest.mark.parametrize("name", TASKS)
def test_a_warm_start_gives_the_shipped_models_answers(cache, name):
    sample, rng, net = TASKS[name].sampler(cache), np.random.default_rng(2), TASKS[name].net()
    pictures = torch.from_numpy(np.stack([sample(rng)[0] for _ in range(8)])).float()
    warm_start(net, MODELS / f"{name}.onnx.gz", pictures)
    own = net.eval()(pictures)
    for ours, shipped in zip(own if isinstance(own, tuple) else [own], run_model(name, pictures.numpy()), strict=True):
        assert np.abs(ours.detach().numpy() - shipped).mean() < 0.15 * shipped.std()


def test_a_warm_start_of_a_wider_and_deeper_net_changes_no_answer(cache):
    sample, rng, net = TASKS["letters"].sampler(cache), np.random.default_rng(2), LetterNet((48, 72, 136), 1)
    strips = torch.from_numpy(np.stack([sample(rng)[0] for _ in range(8)])).float()
    for one in (net, same := LetterNet()):
        warm_start(one, MODELS / "letters.onnx.gz", strips)
    assert torch.allclose(net.eval()(strips)[0], same.eval()(strips)[0], atol=0.01)


def test_a_warm_start_leaves_out_only_a_layer_whose_kernel_has_changed():
    net = TASKS["cell"].net()
    before = [layer.matrix.clone() for layer in (net.layers[0], net.layers[-2])]
    warm_start(net, MODELS / "link.onnx.gz", torch.rand(TASKS["cell"].input_shape))
    assert not torch.equal(before[0], net.layers[0].matrix)
    assert torch.equal(before[1], net.layers[-2].matrix)


@pytest.mark.parametrize(("name", "places"), [("link", 24), ("cell", 16)])
def test_a_misread_place_is_shown_more_often_but_counts_no_more(name, places, monkeypatch):
    scores = np.linspace(1, 16, places)[:, None] * [1, -1, -1, -1, 1, -1, -1, 1]
    monkeypatch.setattr("calibration.training.close_examples.run_view", lambda *call: [scores[: len(call[2])]])
    (right_rate, right_weight), (wrong_rate, wrong_weight) = (
        _rates(name, None, scores, truth) for truth in (scores > 0, scores < 0)
    )
    assert np.allclose(right_rate * right_weight, wrong_rate * wrong_weight)
    assert wrong_rate[-1] > 3 * right_rate[-1]
    assert right_rate[0] > 100 * right_rate[-1]


@pytest.mark.parametrize(("read", "is_marked"), [("2 tools", False), ("2 fools", False), ("3 tools", True)])
def test_the_digits_loss_marks_only_a_wrong_digit(read, is_marked):
    frames = torch.tensor([[symbol for letter in spell(read) for symbol in (letter, 0)]])
    scores = 20.0 * torch.nn.functional.one_hot(frames, len(SYMBOLS))
    losses = line_losses((scores, torch.zeros(1, 5)), torch.tensor([spell("2 tools") + [0]]), torch.zeros(1, 6))
    assert (losses["digits"] > 1) == is_marked


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("true", [TextBox(0, 0, 0.9, 0.15, 0), TextBox(0.2, -0.02, 0.4, 0.1, 0)])
def test_the_framing_that_training_teaches_restores_the_true_box(seed, true):
    stored, blank, examples = TextBox(0, 0, 0.9, 0.15, 0), np.zeros(STRIP_SHAPE, np.uint8), defaultdict(list)
    add_strip(examples, blank, lambda points: 100 * points, stored, "word", true)
    window = np.array(stored.window_size())
    right, down, wider, higher, turn = np.random.default_rng(seed).normal(size=5) * _BOX_ERROR
    width, height = window * np.exp([wider, higher])
    bad = TextBox(*window * (right, down), (width - 0.1) / 1.1, (height - 0.04) / 1.2, turn)
    _, framing = misframed(np.random.default_rng(seed), blank, examples["window"][0], 1)
    assert np.allclose(bad.reframed(framing), true)


@pytest.mark.parametrize(
    ("kernel", "stride"),
    [((3, 3), (1, 1)), ((1, 3), (1, 1)), ((1, 1), (1, 1)), ((2, 1), (2, 1)), ((6, 6), (4, 4))],
)
@pytest.mark.parametrize("exact", [True, False])
def test_the_quick_gradients_equal_pytorchs_own(kernel, stride, exact, monkeypatch):
    if exact:
        for module in ("kernels", "layers"):
            monkeypatch.setattr(f"calibration.training.{module}.FACTORS", torch.float32)
    torch.manual_seed(0)
    layer, picture = Conv(3, 4, kernel, stride), torch.randn(2, 3, 12, 20, requires_grad=True)
    kernels = layer.matrix.view(4, *kernel, 3).permute(0, 3, 1, 2)
    plain = layer.norm(torch.nn.functional.conv2d(picture, kernels, stride=stride, padding=layer.padding)).relu()
    ours, theirs = (torch.autograd.grad(out.pow(3).sum(), (picture, layer.matrix)) for out in (layer(picture), plain))
    for one, other in zip(ours, theirs, strict=True):
        assert (one - other).norm() < 0.03 * other.norm()  # bfloat16 keeps 8 bits of each factor
        assert not exact or torch.allclose(one, other, atol=1e-2)


def test_the_shipped_models_are_all_there_and_small():
    assert {path.name.removesuffix(".onnx.gz") for path in MODELS.glob("*.onnx*")} == set(TASKS)
    assert sum(path.stat().st_size for path in MODELS.iterdir()) < 5_000_000
