"""train against finite differences and other implementations, and on a user's files."""

import gzip
import importlib.util
import json
import subprocess

import numpy as np
import pytest

from common.launcher import build, peer

COUNT, FEATURES, HIDDEN, CLASSES = 200, 21, 32, 5
SHAPES = [(HIDDEN, FEATURES), (HIDDEN,), (HIDDEN, HIDDEN), (HIDDEN,), (CLASSES, HIDDEN), (CLASSES,)]
RANDOM = np.random.default_rng(0)
LABELS = np.arange(COUNT) % CLASSES
# The inputs and the first parameters are exact in bf16, and the largest input is 1.
PIXELS = (
    RANDOM.integers(0, 80, (CLASSES, FEATURES))[LABELS] + RANDOM.integers(0, 49, (COUNT, FEATURES))
).astype(np.uint8)
PIXELS[0, 0] = 128
START = [RANDOM.integers(-100, 101, shape) / 256 for shape in SHAPES]

# A sum that is within a rounding of 0 may fall on either side of its ReLU. About 2^-8 of each hidden
# layer's do, and each changes a term of the gradient wholly. So in norm, a gradient may be off by the root of
# that share.
GRADIENT_TOLERANCE = (2 * 2**-8) ** 0.5


def flat(parameters):
    return np.concatenate([array.ravel() for array in parameters])


def activations_of(parameters):
    w0, b0, w1, b1, w2, b2 = parameters
    first = np.maximum(PIXELS / 128 @ w0.T + b0, 0)
    second = np.maximum(first @ w1.T + b1, 0)
    powers = np.exp(second @ w2.T + b2)
    return [PIXELS / 128, first, second], powers / powers.sum(axis=1, keepdims=True)


def loss_of(parameters):
    return -np.log(activations_of(parameters)[1][np.arange(COUNT), LABELS]).mean()


def ten_steps_in_numpy():
    parameters, losses = [array.copy() for array in START], []
    means, squares = [0] * 6, [0] * 6
    for step in range(1, 11):
        losses.append(loss_of(parameters))
        inputs, probabilities = activations_of(parameters)
        delta, gradients = (probabilities - np.eye(CLASSES)[LABELS]) / COUNT, []
        for layer in (2, 1, 0):
            gradients[:0] = [delta.T @ inputs[layer], delta.sum(axis=0)]
            delta = delta @ parameters[2 * layer] * (inputs[layer] > 0)
        for i, gradient in enumerate(gradients):
            means[i], squares[i] = 0.9 * means[i] + 0.1 * gradient, 0.999 * squares[i] + 0.001 * gradient**2
            direction = means[i] / (1 - 0.9**step) / (np.sqrt(squares[i] / (1 - 0.999**step)) + 1e-8)
            parameters[i] -= 0.001 * (direction + 0.01 * parameters[i])
    return flat(parameters), losses


def ten_steps_in_pytorch():
    if not importlib.util.find_spec("torch"):
        pytest.skip("PyTorch is not installed")
    import torch
    from torch.nn.functional import cross_entropy, linear

    parameters, losses = [torch.tensor(array, requires_grad=True) for array in START], []
    optimiser = torch.optim.AdamW(parameters)
    for _ in range(10):
        hidden = linear(linear(torch.tensor(PIXELS / 128), *parameters[:2]).relu(), *parameters[2:4]).relu()
        loss = cross_entropy(linear(hidden, *parameters[4:]), torch.tensor(LABELS))
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        losses.append(loss.item())
    return flat([parameter.detach().numpy() for parameter in parameters]), losses


def idx(array, type_code=8):
    extents = b"".join(extent.to_bytes(4, "big") for extent in array.shape)
    return (
        bytes([0, 0, type_code, array.ndim]) + extents + array.astype(array.dtype.newbyteorder(">")).tobytes()
    )


@pytest.fixture(scope="module")
def program():
    programs = build.for_machine(None)
    programs.make(["train"], set())
    return programs.folder / "train"


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LADDER_HOME", str(tmp_path))
    np.save("x.npy", PIXELS)
    np.save("y.npy", LABELS)
    np.save("start.npy", flat(START).astype(np.float32))


OWN_DATA = ["--input", "x.npy", "--labels", "y.npy", "--hidden", str(HIDDEN)]
WHOLE_BATCH = [
    *OWN_DATA,
    "--test-input",
    "x.npy",
    "--test-labels",
    "y.npy",
    "--size",
    str(COUNT),
    "--parameters",
    "start.npy",
]
EACH_RUNG = pytest.mark.parametrize("rung", ["plain", "tensor_cores", "fused", "graph"])


@pytest.fixture
def run(program, tmp_path):
    def once(*options):
        done = subprocess.run(
            [program, *options, "--json", "out.json"], capture_output=True, text=True, check=False
        )
        done.case = (
            json.loads((tmp_path / "out.json").read_text())["cases"][0] if done.returncode == 0 else None
        )
        return done

    return once


@EACH_RUNG
def test_gradients_match_finite_differences(program, rung):
    class ReadsGradient:
        def check(self, case):
            self.gradient = np.frombuffer(case.read("means"), np.float32) / 0.1  # after one step from zeros
            return []

        def end_case(self):
            pass

    reader = ReadsGradient()
    assert peer.run_beside([program, *WHOLE_BATCH, "--steps", "0", "--rung", rung], reader) == 0
    b0, b1, b2, w0, w1, w2 = np.split(reader.gradient, np.cumsum([HIDDEN, HIDDEN, 8, HIDDEN * 24, HIDDEN**2]))
    unpadded = [w0.reshape(HIDDEN, 24)[:, :FEATURES], b0, w1, b1, w2[: CLASSES * HIDDEN], b2[:CLASSES]]
    for which, ours in enumerate(unpadded):
        slopes = []
        for nudge in 1e-7 * np.eye(ours.size).reshape(-1, *SHAPES[which]):
            up, down = ([*START[:which], START[which] + by, *START[which + 1 :]] for by in (nudge, -nudge))
            slopes.append((loss_of(up) - loss_of(down)) / 2e-7)
        assert np.linalg.norm(ours.ravel() - slopes) < GRADIENT_TOLERANCE * np.linalg.norm(slopes)


@EACH_RUNG
@pytest.mark.parametrize("other", [ten_steps_in_numpy, ten_steps_in_pytorch])
def test_ten_steps_match_those_in_doubles(run, rung, other):
    parameters, losses = other()
    done = run(*WHOLE_BATCH, "--steps", "10", "--rung", rung, "--output", "end.npy")
    assert done.returncode == 0, done.stdout + done.stderr
    # AdamW's steps depend on ratios of gradients, so they are off by about as much as those are. A loss is a
    # smooth function of the roundings, and a mean of many.
    moved = np.linalg.norm(parameters - flat(START))
    assert np.linalg.norm(np.load("end.npy") - parameters) < GRADIENT_TOLERANCE * moved
    np.testing.assert_allclose(done.case["panels"][0]["curves"]["loss of the batch"], losses, rtol=2**-8)


def test_it_learns_drawn_digits(run):
    answer = run("--steps", "40", "--hidden", "32", "--rate", "0.005", "--rung", "fused").case["answer"]
    assert abs(answer["first_loss"] - np.log(10)) < 0.1 and answer["accuracy"] > 0.7


def test_accuracy_is_of_examples_that_it_did_not_train_on(run):
    np.save("x.npy", np.random.default_rng(1).standard_normal((120, FEATURES)))
    np.save("y.npy", LABELS[:120])
    case = run(*OWN_DATA, "--steps", "60", "--rate", "0.03", "--rung", "fused").case
    assert (case["input"]["examples"], case["input"]["held_out"]) == (100, 20)
    assert (
        case["answer"]["last_loss"] < 0.1 and case["answer"]["accuracy"] < 0.6
    )  # It has only memorised noise.


def test_saved_parameters_are_judged_on_the_same_examples_whatever_the_seed(run):
    np.save("y.npy", np.random.default_rng(2).random(COUNT) < 0.5)
    options = [*OWN_DATA, "--rung", "fused", "--output", "saved.npy"]
    trained = run(*options, "--steps", "40", "--rate", "0.03").case["answer"]
    saved = np.load("saved.npy")
    again = run(*options, "--steps", "0", "--parameters", "saved.npy", "--seed", "5").case["answer"]
    assert again["accuracy"] == trained["accuracy"] and np.array_equal(np.load("saved.npy"), saved)


def test_held_out_examples_on_another_scale_are_refused(run):
    np.save("test.npy", PIXELS / 255)
    done = run(*OWN_DATA, "--test-input", "test.npy", "--test-labels", "y.npy")
    assert done.returncode == 2 and "scale both alike" in done.stderr


def test_every_form_of_the_same_data_gives_the_same_answer(run, tmp_path):
    brief = ["--hidden", "8", "--steps", "3", "--rung", "fused"]
    expected = run("--input", "x.npy", "--labels", "y.npy", *brief).case["answer"]
    (tmp_path / "train-images-idx3-ubyte").write_bytes(idx(PIXELS.reshape(COUNT, 3, 7)))
    (tmp_path / "train-labels-idx1-ubyte").write_bytes(idx(LABELS.astype(np.uint8)))
    assert run("--input", "train-images-idx3-ubyte", *brief).case["answer"] == expected
    (tmp_path / "floats.idx").write_bytes(idx((PIXELS / 256).astype(np.float32), 13))
    np.save("column.npy", LABELS.astype(">i2")[:, None])
    assert run("--input", "floats.idx", "--labels", "column.npy", *brief).case["answer"] == expected
    np.save("halves.npy", np.asfortranarray(PIXELS, np.float16))
    assert run("--input", "halves.npy", "--labels", "y.npy", *brief).case["answer"] == expected


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("x.npy", gzip.compress(idx(PIXELS)), "gunzip"),
        ("x.npy", idx(PIXELS)[:-1], "cut short"),
        ("x.npy", b"1,2,3\n", "neither an IDX file"),
        ("x.npy", LABELS, "a row or an image for each example"),
        ("y.npy", LABELS[1:], "must be (200,)"),
        ("y.npy", np.eye(CLASSES)[LABELS], "must be (200,)"),
        ("y.npy", LABELS - 1, "from 0 to 255"),
        ("y.npy", LABELS * 0, "the same class"),
        ("y.npy", np.array(["cat"] * COUNT), "integers or floats"),
        ("y.npy", LABELS / 2, "whole number"),
        ("start.npy", np.zeros(7, np.float32), "for 21 inputs, --hidden 32 and 5 classes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_the_cause(run, tmp_path, file, content, cause):
    (tmp_path / file).write_bytes(content) if isinstance(content, bytes) else np.save(file, content)
    done = run(*WHOLE_BATCH)
    assert (done.returncode, done.stdout) == (2, "") and cause in done.stderr
