"""run --pytorch. The exchange with the program is tested everywhere, and PyTorch where it is installed."""

import importlib.util
import json
import re
import sys
from array import array

import pytest

from common.launcher import course, peer
from common.launcher.lessons.lesson import Lesson

needs_pytorch = pytest.mark.skipif(not importlib.util.find_spec("torch"), reason="PyTorch is not installed")
MANUALS_FILE = re.search(r"(?s)```py\n(.*?)```", (course.ROOT / "docs" / "python.md").read_text())[1]


@pytest.fixture(scope="module")
def program():
    return Lesson(course.ROOT / "common/launcher/lessons/template.cu", "template").build_program(None)


@pytest.fixture
def run(program, tmp_path, monkeypatch):
    """Runs the template beside a peer whose check is the given function."""
    monkeypatch.setenv("LADDER_HOME", str(tmp_path))

    class Peer:
        ended = 0

        def end_case(self):
            self.ended += 1

    def beside(check, *options):
        other = Peer()
        other.check = check
        return peer.run_beside([program, *options], other), other.ended

    return beside


def test_a_peer_reads_the_arrays_and_adds_a_library_rung(run, tmp_path):
    count = 4_200_001  # An array then travels in two pieces.

    def check(case):
        assert (case.facts, case.outputs) == ({"elements": count}, ["out"])
        x, y, out = (array("f", case.read(name)) for name in ("x", "y", "out"))
        assert len(set(x[-100:])) == 100
        assert all(abs(3 * x[i] + y[i] - out[i]) < 1e-6 for i in range(0, count, 1000))
        return [peer.Verdict("theirs"), peer.Verdict("other", "skipped", "no kernel")]

    assert run(check, "--size", str(count), "--json", tmp_path / "a.json") == (0, 1)
    rungs = {
        rung["name"]: rung for rung in json.loads((tmp_path / "a.json").read_text())["cases"][0]["rungs"]
    }
    assert (rungs["theirs"]["kind"], rungs["theirs"]["bytes"]) == ("library", 12 * count)
    assert (rungs["other"]["status"], rungs["other"]["reason"]) == ("skipped", "no kernel")


def test_a_peer_that_disagrees_fails_every_case_of_a_check(run, capfd):
    status, cases = run(lambda _: [peer.Verdict("theirs", "wrong", "it differs")], "--check")
    assert status == 1 and cases > 1
    assert re.search(r"theirs +wrong .*it differs", capfd.readouterr().out)


def test_a_peer_that_fails_ends_the_program(run, tmp_path):
    with pytest.raises(ValueError, match="no array 'z'; it has x, y, out"):
        run(lambda case: case.read("z"), "--size", "8")
    assert not list(tmp_path.rglob("*.json"))


def test_a_program_that_ends_in_the_middle_of_an_array_keeps_its_status():
    case = {"facts": {}, "settings": {}, "outputs": [], "array_bytes": {"x": 8}}
    question = json.dumps({"ask": "check", **case}) + "\n1234"
    script = f"import os; os.write(int(os.environ['LADDER_PEER']), {question.encode()}); os._exit(7)"

    class Peer:
        def check(self, case):
            pytest.fail(f"it was given {case.read('x')}")

    assert peer.run_beside([sys.executable, "-c", script], Peer()) == 7


def test_a_lesson_with_no_file_for_pytorch_is_refused(ladder):
    done = ladder("run", "day01", "--pytorch")
    assert done.returncode == 2 and "day01_vecadd/pytorch.py" in done.stderr


@needs_pytorch
@pytest.mark.parametrize(
    "file", sorted(course.ROOT.glob("projects/*/pytorch.py")), ids=lambda f: f.parent.name
)
def test_pytorch_agrees_on_the_awkward_cases(ladder, file):
    done = ladder("run", file.parent.name, "--check", "--pytorch")
    assert done.returncode == 0 and re.search(r"PyTorch .* ok ", done.stdout), done.stdout + done.stderr


@needs_pytorch
@pytest.mark.parametrize("options", ["4096x24", "8x1", "8x2 --values offset"])
def test_pytorch_agrees_on_gradients_that_are_long_sums_or_cancel(ladder, options):
    done = ladder("run", "layernorm", "--pass", "backward", "--pytorch", "--size", *options.split())
    assert done.returncode == 0 and re.search(r"autograd +library +ok", done.stdout), done.stdout


def test_help_offers_pytorch_only_where_the_lesson_has_a_file_for_it(ladder):
    assert "--pytorch" in ladder("run", "softmax", "--backend", "cpu", "--help").stdout
    assert "--pytorch" not in ladder("run", "day01", "--backend", "cpu", "--help").stdout


@needs_pytorch
def test_a_row_of_small_values_is_held_to_its_own_size():
    import torch

    from common.launcher.with_pytorch import _difference

    ours = torch.tensor([[4, -4], [0.03, 0.02]], dtype=torch.bfloat16)
    theirs = ours * torch.tensor([[1], [0.9]], dtype=torch.bfloat16)
    assert _difference("out", ours, theirs, 0).startswith("its out[2] is 0.02")
    assert _difference("out", ours, theirs, 0.004) == ""


@needs_pytorch
@pytest.mark.parametrize(
    ("old", "new", "status", "message"),
    [
        ("", "", 0, r"PyTorch [\d.]+ add +library +ok"),
        ("alpha=3", "alpha=3.001", 1, r"wrong +its out\[\d+\] is"),
        ("alpha=3)", "alpha=3) * torch.nan", 1, r"wrong +its out\[0\] is nan"),
        ("alpha=3)", "alpha=3)[1:]", 2, "out has 400 bytes"),
        ("alpha=3", "alpha=three", 2, "pytorch.py:6: NameError"),
        ('"y", torch.float32', '"y", torch.float32, 7, 7', 2, "pytorch.py:5: RuntimeError: shape"),
        ("(y, x,", "(y, x[1:],", 2, "pytorch.py:6: RuntimeError"),
        ('"out": torch.add(y, x, alpha=3)', '"y": y', 2, "no output 'y'; it has out"),
        ("lambda: ", "", 2, "must return functions by name"),
        ("return {", "return {} and {", 2, "must return functions by name"),
        ('{"out": torch.add(y, x, alpha=3)}', "x", 2, "must return tensors by name"),
        ("    return", "    raise NotImplementedError\n    return", 0, "skipped +not implemented"),
        ("def rungs", "def rung", 2, r"no function rungs\(case\)"),
    ],
)
def test_the_manuals_file_and_mistakes_in_it(ladder, tmp_path, old, new, status, message):
    ladder("new", "saxpy")
    (tmp_path / "saxpy" / "pytorch.py").write_text(MANUALS_FILE.replace(old, new))
    done = ladder("run", "saxpy", "--size", "100", "--pytorch")
    assert done.returncode == status and re.search(message, done.stdout + done.stderr), (
        done.stdout + done.stderr
    )
