import json
from types import SimpleNamespace

import pytest

# Gives a kernel 4,096 zeroed ints. What follows it in main() goes in its place.
MAIN = "int main() {{ int* data; cudaMalloc(&data, 16384); cudaMemset(data, 0, 16384); {} }}\n"


@pytest.fixture
def explain(ladder, tmp_path):
    """Explains a file, and gives the JSON's fields with the exit status and the text."""

    def run(file, *options, **environment):
        done = ladder("explain", str(file), "--json", "report.json", *options, **environment)
        assert (tmp_path / "report.json").exists(), done.stderr
        report = json.loads((tmp_path / "report.json").read_text())
        (tmp_path / "report.json").unlink()
        kernels = {kernel["name"]: kernel for kernel in report.pop("kernels")}
        return SimpleNamespace(status=done.returncode, text=done.stdout, kernels=kernels, **report)

    return run


@pytest.fixture
def program(tmp_path):
    """Writes kernels, and a main() round some launches, to a file."""

    def write(kernels, launches, name="program.cu"):
        (tmp_path / name).write_text(f"{kernels}\n{MAIN.format(launches)}")
        return tmp_path / name

    return write
