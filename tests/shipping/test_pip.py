"""The course as pip installs it, from a wheel and from a git URL."""

import os
import shutil
import subprocess
import sys

import pytest

FROM_PYTHON = """
import numpy, cuda_ladder
x, out = numpy.ones((2, 5), numpy.float32)
cuda_ladder.load("mine/mine.cu").one_per_thread[1, 32](2, x, x, out, 5)
print(out)
"""


def pip(*arguments):
    subprocess.run([sys.executable, "-m", "pip", "--quiet", *arguments, "--no-deps"], check=True)


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installation_runs_a_day_and_a_lesson_of_the_users(origin, repository, tmp_path, tmp_path_factory):
    wanted = f"git+{repository}"
    if origin == "wheel":
        pip("wheel", "--wheel-dir", tmp_path, wanted)
        (wanted,) = tmp_path.glob("cuda_ladder-*.whl")
    # Both go to one place, so that the second finds what the first compiled.
    base = tmp_path_factory.getbasetemp() / "pip"
    shutil.rmtree(site := base / "site packages", ignore_errors=True)
    pip("install", "--target", site, wanted)
    assert sorted(path.name.partition("-")[0] for path in site.iterdir()) == [
        "bin",
        "cuda_ladder",
        "cuda_ladder",
    ]

    def run(*command):
        environment = {**os.environ, "PYTHONPATH": str(site), "XDG_CACHE_HOME": str(base / "cache")}
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, input="", capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    (tmp_path / "common.py").write_text("raise ImportError('a module of the user')")
    ladder = site / "bin" / "ladder"
    assert "Chart: plots/local/cpu/" in run(ladder, "run", "day11", "--backend", "cpu")
    assert "ladder run mine/mine.cu" in run(ladder, "new", "mine")
    assert "grid_stride" in run(ladder, "run", "mine/mine.cu", "--backend", "cpu", "--check", "--size", "99")
    if origin == "wheel":
        assert run(sys.executable, "-c", FROM_PYTHON) == "[3. 3. 3. 3. 3.]\n"
