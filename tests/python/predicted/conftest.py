import json
from types import SimpleNamespace

import pytest


@pytest.fixture
def predict(ladder, tmp_path):
    """Gives the JSON's fields with the exit status and the text, which is unwrapped."""

    def run(target, *options, **environment):
        done = ladder("predict", str(target), "--json", "report.json", *options, **environment)
        assert (tmp_path / "report.json").exists(), done.stderr
        report = json.loads((tmp_path / "report.json").read_text())
        by_name = {kernel["name"]: kernel for kernel in report["kernels"]}
        return SimpleNamespace(
            status=done.returncode, text=" ".join(done.stdout.split()), by_name=by_name, **report
        )

    return run
