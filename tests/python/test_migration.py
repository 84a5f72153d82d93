"""Practice files from the first release. traced/test_exercises.py checks each once it is migrated."""

import pytest

from common.launcher import course, progress
from common.launcher.lessons import migration, renames

(DAY01,) = course.select(["day01"])
OWN = b"// caf\xe9: a leap of faith\nint mine() { return 1; }\n"


@pytest.fixture(autouse=True)
def own_home(monkeypatch, tmp_path):
    monkeypatch.setenv("LADDER_HOME", str(tmp_path))


@pytest.mark.parametrize("exercise", course.exercises(), ids=lambda exercise: exercise.name)
@pytest.mark.parametrize(("start", "ending"), [(b"", b"\n"), (b"\xef\xbb\xbf", b"\r\n")])
def test_the_learners_text_and_a_backup_are_kept(exercise, released, start, ending, tmp_path):
    old = start + (released(exercise) + OWN).replace(b"\n", ending)
    (file := tmp_path / exercise.lesson.name).write_bytes(old)
    for _ in range(2):
        migration.bring_up_to_date(file, exercise)
    new = file.read_bytes()
    assert [path.read_bytes() for path in tmp_path.glob("*.bak*")] == [old] * (new != old)
    assert new.startswith(start) and new.endswith(OWN.replace(b"\n", ending))
    assert new.count(b"\n") == new.count(ending)
    lost = set(old.splitlines()) - set(new.splitlines())
    changed = [*renames.NAMES.get(exercise.name, {}), "#include", "launch_"]
    assert all(any(word.encode() in line for word in changed) for line in lost)
    text = exercise.lesson.read_text()
    assert migration.migrated([text], exercise) == [text]


def test_a_learners_name_is_not_captured_by_a_new_one():
    old = '#include "sums.cuh"\nint tile_k = depth;  // depth\n'
    new = '#include "tile.cuh"\nint my_tile_k = tile_k;  // depth\n'
    assert migration.migrated([old], course.select(["sgemm"])[0]) == [new]


def test_a_link_an_earlier_backup_and_a_pass_survive(released, tmp_path):
    (real := tmp_path / "real.cu").write_bytes(released(DAY01))
    (link := tmp_path / "day01.cu").symlink_to(real)
    (tmp_path / "day01.cu.bak").write_text("earlier")
    progress.record_pass(DAY01, link, real.read_bytes())
    migration.bring_up_to_date(link, DAY01)
    assert link.is_symlink() and "struct VectorAdd" in real.read_text()
    assert (tmp_path / "day01.cu.bak").read_text() == "earlier"
    assert (tmp_path / "day01.cu.bak1").read_bytes() == released(DAY01)
    assert not progress.load()[DAY01.name].passed.edited_since()


@pytest.mark.parametrize("folder", [".", "include"])
def test_a_file_with_a_problem_of_its_own_is_left_alone(released, folder, tmp_path):
    (tmp_path / "include").mkdir()
    (tmp_path / folder / "problem.hpp").touch()
    (file := tmp_path / "day01.cu").write_bytes(released(DAY01))
    migration.bring_up_to_date(file, DAY01, [tmp_path / "include"])
    assert file.read_bytes() == released(DAY01)


def test_the_problem_goes_into_a_header_of_the_learners_that_wanted_it(released, tmp_path):
    (header := tmp_path / "mine.cuh").write_text('#include "problem.hpp"\nvoid launch(VectorAdd&);\n')
    (file := tmp_path / "day01.cu").write_bytes(b'#include "mine.cuh"\n' + released(DAY01))
    migration.bring_up_to_date(file, DAY01)
    assert header.read_text().index("struct VectorAdd") < header.read_text().index("void launch")
    assert "problem.hpp" not in header.read_text() + file.read_text()


def test_a_file_that_has_the_new_names_keeps_them_when_a_header_moves():
    (exercise,) = course.select(["tensor_matmul"])
    text = '#include "{}architecture.cuh"\nint rows = block_tile;\n'
    assert migration.migrated([text.format("")], exercise) == [text.format("ladder/tensor/")]
