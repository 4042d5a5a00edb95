import gzip
from collections import defaultdict

import numpy as np
import onnxruntime
import pytest
import torch

from calibration.generator.library import Library
from calibration.training import inputs
from calibration.training.board_examples import board_examples
from calibration.training.crops import Crops, Jog
from calibration.training.device import DEVICE
from calibration.training.examples import STRIP_SHAPE, add_strip, photo_examples, save_shard
from calibration.training.export import export
from calibration.training.fit import Learner, fit
from calibration.training.hardness import place_rates
from calibration.training.layers import Conv
from calibration.training.letter_task import _BOX_ERROR, line_losses, misframed
from calibration.training.line_examples import request_examples
from calibration.training.map_examples import map_examples
from calibration.training.muon import whitenings
from calibration.training.nets import LetterNet
from calibration.training.stock import Stock
from calibration.training.supply import Supply
from calibration.training.tasks import TASKS
from calibration.training.warm_start import warm_start
from scanner.ink.alphabet import SYMBOLS, spell
from scanner.ink.models import run_model
from scanner.ink.strips import TextBox, strip_input
from scanner.package import MODELS
from scanner.townbyturn.text_maps import mirrored_maps, transposed_maps
from scanner.townbyturn.views import close_crop, close_input, sheet_input


@pytest.fixture(scope="module")
def supply(tmp_path_factory):
    supply, rng = Supply(tmp_path_factory.mktemp("examples")), np.random.default_rng(0)
    for kind, draw, count in (("photos", photo_examples, 10), ("boards", board_examples, 10)):
        save_shard(draw(rng, Library(), count), supply.work / f"{kind}-000")
    save_shard(request_examples(rng, Library(), 1), supply.work / "requests-000")
    supply.take({name: np.stack(rows) for name, rows in map_examples(rng, Library(), 10).items()})
    return supply


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def seen(name, supply, count):
    return TASKS[name].see(TASKS[name].batcher(supply)(count)[0]).cpu()


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::UserWarning")  # the exporter's, about itself
@pytest.mark.parametrize("name", TASKS)
def test_a_model_trains_resumes_and_exports(supply, name):
    (stopped := Learner(name, supply)).step()
    stopped.save()
    first, learner = stopped.net.state_dict(), Learner(name, supply)
    assert all(torch.equal(first[key], value) for key, value in learner.net.state_dict().items())
    fit([learner], lambda: None, 1.9 / TASKS[name].steps)
    assert Learner(name, supply).steps == 2
    net = learner.net
    assert any(not torch.equal(first[key], value) for key, value in net.state_dict().items() if key.endswith("matrix"))
    export(name, net, supply, supply.work)
    picture = seen(name, supply, 1)
    model = gzip.decompress((supply.work / f"{name}.onnx.gz").read_bytes())
    exported = onnxruntime.InferenceSession(model).run(None, {"input": picture.numpy()})[0]
    own = net(picture)
    own = (own[0] if isinstance(own, tuple) else own).detach().numpy()
    assert np.abs(exported - own).mean() < 0.2 * own.std()


def test_a_round_that_is_out_of_time_ends_for_every_model(supply, tmp_path, monkeypatch):
    monkeypatch.setattr(supply, "work", tmp_path)
    fit([Learner(name, supply) for name in ("words", "cell")], lambda: None, seconds=1e-9)
    assert [(again.steps, again.done) for again in (Learner("words", supply), Learner("cell", supply))] == [(1, 1)] * 2


@pytest.mark.parametrize("name", TASKS)
def test_a_warm_start_gives_the_shipped_models_answers(supply, name):
    net, pictures = TASKS[name].net(), seen(name, supply, 8)
    warm_start(net, MODELS / f"{name}.onnx.gz", pictures)
    own = net.eval()(pictures)
    for ours, shipped in zip(own if isinstance(own, tuple) else [own], run_model(name, pictures.numpy()), strict=True):
        assert np.abs(ours.detach().numpy() - shipped).mean() < 0.15 * shipped.std()


def test_a_warm_start_of_a_wider_and_deeper_net_changes_no_answer(supply):
    net, strips = LetterNet((48, 72, 136), 1), seen("letters", supply, 8)
    for one in (net, same := LetterNet()):
        warm_start(one, MODELS / "letters.onnx.gz", strips)
    assert torch.allclose(net.eval()(strips)[0], same.eval()(strips)[0], atol=0.01)


def test_a_warm_start_leaves_out_only_a_layer_whose_kernel_has_changed():
    net = TASKS["cell"].net()
    before = [layer.matrix.clone() for layer in (net.layers[0], net.layers[-2])]
    warm_start(net, MODELS / "link.onnx.gz", torch.rand(TASKS["cell"].input_shape))
    assert not torch.equal(before[0], net.layers[0].matrix)
    assert torch.equal(before[1], net.layers[-2].matrix)


@pytest.mark.parametrize("theirs", [sheet_input, close_input, strip_input])
def test_training_sees_what_the_product_sees(supply, theirs):
    greys = supply.maps["sheet"][:4, 100:260, 200:456]
    for ours, grey in zip(getattr(inputs, theirs.__name__)(greys[:, None].float()), greys, strict=True):
        misses = np.abs(ours.cpu().numpy() - theirs(grey.contiguous().cpu().numpy()))
        assert misses.mean() < 1e-4  # a tie may round the other way


@pytest.mark.parametrize(("y", "x", "width"), [(3, 4, 2.0), (4, 3, 2.0), (5, 1, 1.25)])
def test_a_crop_and_its_truth_are_the_products_crop_flipped_alike(supply, y, x, width, monkeypatch):
    monkeypatch.setattr("calibration.training.crops.retoned", torch.round)
    wordiest = int(close_crop(supply.maps["text"][:, 0], y, x).sum((1, 2)).argmax())
    sheet, text, ink = (supply.maps[name][[wordiest] * 16] for name in ("sheet", "text", "ink"))
    middles, transposed = torch.tensor([[x / 2 - 2, y / 2 - 2]] * 16), torch.tensor([y % 2 == 0] * 16)
    crops = Crops(middles.to(DEVICE), (width, 1.25), transposed.to(DEVICE), Jog(0, 0), 128)
    true_pixels = close_crop(sheet[0].cpu().numpy(), y, x)
    true_maps = close_crop(torch.cat([text[0].float(), ink[0] / 255]).cpu().numpy(), y, x)
    true_maps = true_maps if y % 2 else transposed_maps(true_maps.swapaxes(1, 2))
    assert true_maps[0].max() > 0.5
    cut = crops.pixels(sheet[:, None].float()).cpu(), crops.maps(text, ink).cpu(), crops.flips.int().tolist()
    for pixels, maps, (across, down) in zip(*cut, strict=True):
        assert np.array_equal(pixels[0], true_pixels[::down, ::across])
        flipped = mirrored_maps(true_maps) if across < 0 else true_maps
        flipped = transposed_maps(mirrored_maps(transposed_maps(flipped))) if down < 0 else flipped
        assert np.allclose(maps * maps[0], flipped * flipped[0], atol=0.01)


def test_a_whole_maps_lattice_turns_with_its_pixels():
    lattice = torch.rand(1, 1, 9, 9, device=DEVICE).expand(16, 1, 9, 9)
    sheet = torch.nn.functional.pad(lattice.repeat_interleave(8, 2).repeat_interleave(8, 3), (4, 4, 4, 4))
    crops = Crops(torch.zeros(16, 2, device=DEVICE), (5, 5), torch.arange(16, device=DEVICE) < 8, Jog(0, 0), 16)
    assert torch.equal(crops._cut(sheet, 16, "nearest")[..., 8:76:8, 8:76:8], crops.lattice(lattice))


def test_the_supply_keeps_drawing_new_maps_and_leaves_no_files(tmp_path):
    supply = Supply(tmp_path)
    with supply.drawing(None, 2) as restock:
        while len(supply.maps) < 6:
            restock()
    assert len({sheet.cpu().numpy().tobytes() for sheet in supply.maps["sheet"]}) == len(supply.maps)
    assert len(supply.words) > 0
    assert list(tmp_path.iterdir()) == []


def test_a_full_stock_keeps_the_newest_and_draws_by_rate():
    stock = Stock(room=5 * 8)
    for first in (0, 3, 6):
        stock.add({"rate": np.arange(first, first + 3.0)})
        drawn = stock["rate"][stock.draw_by("rate", 30_000)]
    assert sorted(stock["rate"].tolist()) == [4, 5, 6, 7, 8]
    assert np.allclose(drawn.long().bincount()[4:].cpu() / 1000, [4, 5, 6, 7, 8], rtol=0.07)


def test_muon_evens_out_strong_and_weak_directions():
    steps = torch.randn(3, 24, 96) * torch.logspace(0, -1.5, 24)[:, None]
    strengths = torch.linalg.svdvals(whitenings(steps @ steps.mT) @ steps)
    assert 0.6 < strengths.min() < strengths.max() < 1.25


def test_muon_takes_no_long_step_along_a_direction_that_is_only_rounding():
    steps = (torch.randn(3, 96, 4) @ torch.randn(3, 4, 400)).bfloat16().float()
    products = steps @ steps.mT
    with torch.autocast("cpu", torch.bfloat16):  # as training has the CPU round its float32 factors
        whitening = whitenings(products)
    assert torch.linalg.svdvals(whitening @ steps).max() < 1.25


@pytest.mark.parametrize(("name", "places"), [("link", 24), ("cell", 16)])
def test_a_misread_place_is_shown_more_often_but_counts_no_more(name, places):
    scores = np.linspace(1, 16, places)[:, None] * [1, -1, -1, -1, 1, -1, -1, 1]
    (right_rate, right_weight), (wrong_rate, wrong_weight) = (
        place_rates(name, scores, truth) for truth in (scores > 0, scores < 0)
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
    right, down, wider, higher, turn = errors = np.random.default_rng(seed).normal(size=5) * _BOX_ERROR
    width, height = window * np.exp([wider, higher])
    bad = TextBox(*window * (right, down), (width - 0.1) / 1.1, (height - 0.04) / 1.2, turn)
    batch = (torch.tensor(part[None], device=DEVICE).float() for part in (blank, examples["window"][0], errors))
    assert np.allclose(bad.reframed(misframed(*batch)[1][0].cpu().numpy()), true, atol=1e-5)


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
