"""The tuned step, on a CPU and, where there is one, on CUDA. Needs neither Hydra nor W&B."""

import math
from contextlib import nullcontext
from functools import partial

import pytest
import torch
from torch.overrides import TorchFunctionMode

from auditcp.compute.backend import Backend
from auditcp.compute.descent import Descent
from auditcp.compute.scorer import Scorer
from auditcp.data.builtin import Builtin
from auditcp.data.split import PanelSizes
from auditcp.models.layers import Float32
from auditcp.models.paper import PaperCnn
from auditcp.rewards.audit_cp import AuditCp
from auditcp.rewards.curiosity import Icm, Rnd
from auditcp.rewards.simple import PredictionError
from auditcp.rewards.source_cp import SourceCp
from auditcp.rewards.stream_cp import StreamCp
from auditcp.schedulers.fixed import RoundRobin
from auditcp.settings import SettingError
from auditcp.training.recipe import Recipe
from tests.samples import MODELS, random_examples, tiny, trained

HAS_GPU = torch.cuda.is_available()
GPU = pytest.param("cuda", marks=pytest.mark.skipif(not HAS_GPU, reason="needs a CUDA GPU"))
REWARDS = [AuditCp, SourceCp, StreamCp, PredictionError, Rnd, Icm]
# Few sources, since most of `compact` stays at zero until a source's second visit.
FEW = Builtin(noise_sources=0, only=["mirror", "upscale"])
steady = partial(
    tiny, data=FEW, scheduler=RoundRobin, recipe=Recipe(lr=1e-3, clip=1.0), curve_points=1
)


@pytest.fixture(autouse=True)
def fresh_compiler():
    torch.compiler.reset()
    yield
    torch.use_deterministic_algorithms(False)


@pytest.fixture
def traced_only(monkeypatch):
    """Traces forward and backward as usual, fails at any graph break, and builds no kernels."""
    whole = partial(torch.compile, backend="aot_eager", fullgraph=True)
    monkeypatch.setattr(torch, "compile", whole)


def assert_same_training(found, expected, tolerance):
    for key in ("train_loss", "reward"):
        assert found.column(key) == pytest.approx(expected.column(key), abs=tolerance)


@pytest.mark.parametrize("device", ["cpu", GPU])
@pytest.mark.parametrize("model", [MODELS["compact"], partial(PaperCnn, channels=64, blocks=1)])
def test_the_compiled_step_trains_as_the_eager_one_and_never_recompiles(device, model):
    _, eager = trained(steady(model=model, compile=False))
    rig = steady(model=model, compile=True, device=device).build()
    outcomes = [rig.curriculum.advance()]
    with torch.compiler.set_stance("fail_on_recompile"):
        outcomes += [rig.curriculum.advance() for _ in range(7)]
    assert torch.are_deterministic_algorithms_enabled() == (device == "cpu")
    assert [o.train_loss for o in outcomes] == pytest.approx(eager.column("train_loss"), abs=1e-3)
    assert [o.payment.raw for o in outcomes] == pytest.approx(eager.column("reward"), abs=1e-3)


@pytest.mark.parametrize("device", ["cpu", GPU])
@pytest.mark.parametrize(
    ("model", "reward"), [("compact", StreamCp), ("paper_cnn", Rnd), ("paper_convgru", Icm)]
)
def test_bfloat16_has_no_graph_break_and_stays_near_float32(traced_only, device, model, reward):
    setup = partial(steady, model=MODELS[model], reward=reward, steps=5, batch_size=2)
    _, found = trained(setup(compile=True, precision="bfloat16", device=device))
    _, expected = trained(setup(compile=False))
    assert_same_training(found, expected, 0.02)
    assert found.column("train_loss") != expected.column("train_loss")


@pytest.mark.parametrize("device", ["cpu", GPU])
@pytest.mark.parametrize("model", ["compact", "paper_cnn"])
def test_compiled_source_cp_telescopes_and_resumes(traced_only, device, model):
    sizes = PanelSizes(reward=1, slice=3, monitor=4, held_back=24)
    setup = partial(steady, model=MODELS[model], reward=SourceCp, panels=sizes)
    _, eager = trained(setup(compile=False))
    _, whole = trained(setup(compile=True, device=device))
    assert_same_training(whole, eager, 1e-3)
    result, rest = trained(setup(compile=True, device=device), whole.checkpoints[3])
    rounding = 0 if device == "cpu" else 1e-3  # A GPU's sums come in any order.
    assert rest.column("reward") == pytest.approx(whole.column("reward")[4:], abs=rounding)
    books = result["accounting"]
    assert math.isclose(books["reward_total"], books["panel_gain"], abs_tol=1e-9)


@pytest.mark.parametrize(
    ("static", "expected"),
    [(True, [5, 24, 24, 24, 24, 24, 24]), (False, [5, 24, 24, 24, 17, 24, 6])],
)
def test_a_chunk_size_is_added_only_if_none_fits(monkeypatch, static, expected):
    model, slots = MODELS["paper_cnn"](3), []
    model.register_forward_pre_hook(lambda module, inputs: slots.append(len(inputs[0])))
    monkeypatch.setattr(Backend, "static", static)
    scorer = Scorer(model, Backend(torch.device("cpu"), "float32"))
    for units in (5, 48, 41):
        assert len(scorer.seal_losses(random_examples(units, units))()) == units
    scorer.tally_once(random_examples(0, 30))
    assert slots == expected


def test_a_compiled_run_on_two_threads_repeats_exactly():
    threads = torch.get_num_threads()
    torch.set_num_threads(2)
    try:
        setup = steady(model=MODELS["paper_cnn"], reward=PredictionError, compile=True)
        curricula = [setup.build().curriculum for _ in range(2)]
        first, second = ([c.advance().train_loss for _ in range(3)] for c in curricula)
    finally:
        torch.set_num_threads(threads)
    assert first == second


def test_compiled_bfloat16_keeps_the_gradients_of_float32_layers_exact(traced_only):
    backend = Backend.choose("cpu", "bfloat16", True, cpu_compile_pays=True)
    layer, inputs = Float32(torch.nn.Linear(8, 1, bias=False)), torch.rand(4, 8)
    backend.tune(layer.forward)(inputs).sum().backward()
    assert layer[0].weight.grad[0].tolist() == pytest.approx(inputs.sum(0).tolist(), rel=1e-6)


class HostReads(TorchFunctionMode):
    WAITS = frozenset(
        {"cpu", "item", "tolist", "__bool__", "__float__", "__int__", "__index__", "nonzero"}
    )
    count = 0

    def __torch_function__(self, function, types, args=(), kwargs=None):
        self.count += function.__name__ in self.WAITS
        return function(*args, **kwargs or {})


@pytest.mark.parametrize("reward", REWARDS)
def test_a_step_reads_from_the_device_once_even_at_a_curve_point(reward):
    curriculum = tiny(reward=reward, steps=3, curve_points=3).build().curriculum
    curriculum.advance()
    with HostReads() as reads:
        assert curriculum.advance().monitored.size
    assert reads.count == 1


@pytest.mark.parametrize("device", [GPU])
@pytest.mark.parametrize("reward", REWARDS)
def test_a_replayed_step_waits_for_the_gpu_once(traced_only, device, reward):
    curriculum = steady(reward=reward, steps=20, device=device).build().curriculum
    for _ in range(6):
        curriculum.advance()
    torch.cuda.set_sync_debug_mode("warn")
    try:
        with pytest.warns(UserWarning, match="called a synchronizing") as waits:
            curriculum.advance()
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert sum("called a synchronizing" in str(wait.message) for wait in waits) == 1


@pytest.mark.parametrize("device", [GPU])
def test_a_gpu_run_resumes_on_either_device_and_still_telescopes(traced_only, device):
    _, whole = trained(steady(steps=12, device=device))
    for other in (device, "cpu"):
        result, rest = trained(steady(steps=12, device=other), whole.checkpoints[5])
        assert rest.column("reward") == pytest.approx(whole.column("reward")[6:], abs=1e-3)
        books = result["accounting"]
        assert math.isclose(
            books["reward_total"] + books["drift"], books["panel_gain"], abs_tol=1e-9
        )


@pytest.mark.parametrize("name", MODELS)
def test_no_tensor_is_left_on_the_host_and_no_shape_depends_on_data(name, monkeypatch):
    """Meta tensors hold no values, and refuse to mix with a CPU's."""
    monkeypatch.setattr(torch, "autocast", lambda *args, **kwargs: Passive())
    backend, model = Backend(torch.device("meta"), "float32"), MODELS[name](3)
    examples = random_examples(0, 5)
    backend.place(model)
    for chunk in map(backend.send, model.arrange(examples, 4, static=True)):
        model.loss(chunk, floored=True).backward()
    assert all(parameter.grad.is_meta for parameter in model.parameters())
    assert Scorer(model, backend).tally_once(examples).is_meta


class Passive(nullcontext):
    def __call__(self, function):
        return function


def test_without_a_compiler_auto_runs_eagerly_and_true_is_refused(monkeypatch):
    monkeypatch.setenv("CXX", "no-such-compiler")
    rig = tiny(model=MODELS["paper_cnn"], steps=10**6).build()
    assert not rig.backend.compiled
    assert math.isfinite(rig.curriculum.advance().payment.raw)
    with pytest.raises(SettingError, match="compile: true needs a C"):
        tiny(compile=True).build()


def test_auto_takes_the_gpu_if_there_is_one():
    backend = Backend.choose("auto", "float32", "auto", cpu_compile_pays=False)
    assert (backend.device.type == "cuda") == backend.graphed == HAS_GPU


@pytest.mark.parametrize("device", ["cpu", GPU])
def test_descent_takes_adams_steps_at_a_changing_rate(device):
    backend = Backend(torch.device(device), "float32", graphed=device == "cuda")
    torch.manual_seed(0)
    ours, plain = MODELS["compact"](3), MODELS["compact"](3)
    plain.load_state_dict(ours.state_dict())
    descent = Descent(ours, partial(ours.loss, floored=False), backend, batch_size=2, clip=0.5)
    ours.after_step = lambda: (type(ours).after_step(ours), ours.zero_grad())  # As a user might.
    adam = torch.optim.Adam(plain.parameters())
    for step in range(8):
        examples, adam.param_groups[0]["lr"] = random_examples(step, 5), 0.003 * (step % 3)
        found = descent.step(descent.prepare(examples), 0.003 * (step % 3))
        adam.zero_grad()
        expected = plain.loss(next(plain.arrange(examples, 32, static=False)), floored=False)
        expected.backward()
        torch.nn.utils.clip_grad_norm_(plain.parameters(), 0.5)
        adam.step()
        plain.after_step()
        assert found.item() == pytest.approx(expected.item(), abs=1e-4)
