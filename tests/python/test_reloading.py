"""The watcher behind ./ladder view shader, with stand-ins for the build and the window."""

import sys

from common.launcher import reloading
from common.launcher.course import Exercise
from common.launcher.errors import UsageError

# Makes each save in turn, and prints the news that follows it.
WINDOW = """
import os, pathlib, sys, time
news, last = pathlib.Path(os.environ["LADDER_NEWS"]), ""
for saves in sys.argv[2:]:
    for name, content in (save.split("=") for save in saves.split()):
        pathlib.Path(sys.argv[1], name).write_text(content)
    for _ in range(2000):
        if (text := news.read_text() if news.exists() else "") not in (last, "\\nCompiling..."):
            break
        time.sleep(0.01)
    last = text
    module, notice = text.split("\\n", 1)
    print(pathlib.Path(module).read_text() if module else notice, flush=True)
sys.exit(7)
"""


class Compiler:
    def __init__(self, folder):
        self.folder = folder

    def remake(self, targets):
        source = (self.folder / "mine.cuh").read_text()
        if source == "slip":
            print("In file included from toy.cu\nmine.cuh:1: error: %s slip", file=sys.stderr)
            raise UsageError("the build failed")
        (self.folder / f"{targets[0]}.so").write_text(f"built from {source}")


def test_each_save_brings_a_module_or_the_compilers_message(tmp_path, capfd):
    (tmp_path / "mine.cuh").write_text("first")
    (tmp_path / "empty.cuh").touch()
    saves = ["mine.cuh=second", "mine.cuh=slip", "mine.cuh=third", "problem.hpp=new mine.cuh=fourth"]
    window = [sys.executable, "-c", WINDOW, tmp_path, *saves]
    assert reloading.run_window(window, Exercise(tmp_path), Compiler(tmp_path)) == 7
    assert [line for line in capfd.readouterr().out.splitlines() if not line.startswith("Reloaded")] == [
        "built from second",
        "mine.cuh:1: error: %s slip",
        "built from third",
        "A .hpp file has changed. Close the window, and open it again.",
    ]
