"""The Colab notebook in a real kernel, and then the clone that it made."""

import base64
import importlib.util
import subprocess
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from common.launcher.course import ROOT

HAS_TORCH = importlib.util.find_spec("torch") is not None


@pytest.fixture(scope="module")
def executed(repository, tmp_path_factory):
    """The notebook's code cells with their outputs, by id, and the clone."""
    folder = tmp_path_factory.mktemp("colab") / "a learner's notebooks"
    folder.mkdir()
    notebook = nbformat.read(ROOT / "docs" / "colab.ipynb", as_version=4)
    nbformat.validate(notebook)
    code = {cell.id: cell for cell in notebook.cells if cell.cell_type == "code"}
    notebook.cells.append(nbformat.v4.new_code_cell(code["clone"].source))  # a learner runs cells twice
    skipping = {} if HAS_TORCH else {"skip_cells_with_tag": "needs-torch"}
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LADDER_REPOSITORY", repository)
        NotebookClient(notebook, timeout=1200, resources={"metadata": {"path": folder}}, **skipping).execute()
    return code, folder / "cuda-ladder"


def printed(cell):
    """A shell command that fails raises nothing in a notebook, so only its output shows that it worked."""
    return "".join(output.get("text", "") for output in cell.outputs)


def test_the_notebook_clones_runs_a_day_and_shows_its_chart(executed):
    cells, clone = executed
    assert "Chart: plots/local/" in printed(cells["run"])
    (drawn,) = clone.glob("plots/local/*/day01_vecadd.png")
    assert base64.b64decode(cells["chart"].outputs[0].data["image/png"]) == drawn.read_bytes()
    assert (clone / "practice" / "day01_vecadd.cu").is_file()
    assert not (clone / "cuda-ladder").exists()
    assert subprocess.check_output(["git", "status", "--porcelain"], cwd=clone) == b""


def test_the_notebook_explains_and_predicts(executed):
    cells, _ = executed
    assert "No faults found" in printed(cells["explain"])
    assert "limited by DRAM" in printed(cells["predict"])


def test_the_notebook_calls_the_learners_kernel(executed):
    cells, _ = executed
    assert "agrees with NumPy" in printed(cells["numpy"])
    assert ("agrees with PyTorch" in printed(cells["torch"])) == HAS_TORCH
    for cell in cells.values():
        assert ("needs-torch" in cell.metadata.get("tags", [])) == ("import torch" in cell.source)


def test_an_apostrophe_in_its_path_rebuilds_nothing(executed):
    _, clone = executed
    done = subprocess.run(["./ladder", "run", "day01"], cwd=clone, input="", capture_output=True, text=True)
    assert done.returncode == 0 and "Building" not in done.stderr


def test_a_new_day_is_one_folder(executed):
    """It follows docs/architecture.md."""
    _, clone = executed

    def run(*command):
        return subprocess.run(command, cwd=clone, input="", stdout=subprocess.PIPE, text=True).stdout

    (clone / "day24_name").mkdir()
    (clone / "day24_name" / "day24_name.cu").write_bytes(Path(__file__).with_name("day24.cu").read_bytes())
    (clone / "day24_name" / "hints.md").write_text("# Hints\n\n1. Start with the lanes.\n2. Then add.\n")

    assert "warp_totals" in run("./ladder", "run", "day24", "--backend", "cpu")
    assert "right on the CPU" in next(row for row in run("./ladder", "list").splitlines() if "day24" in row)
    assert "100% tests passed" in run("ctest", "--test-dir", "build/cpu", "--tests-regex", "^day24_name")
    assert "Wrote practice/day24_name.cu" in run("./ladder", "practice", "day24")
    assert "Start with the lanes." in run("./ladder", "hint", "day24")
