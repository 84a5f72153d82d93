import random
import re

import pytest

from common.launcher import course, hints, markers
from common.launcher.errors import UsageError

CODE = ["int x = 0;", "", "// A comment on the budget.", "#pragma unroll", "}  // practice helps", "\f"]
each_exercise = pytest.mark.parametrize("exercise", course.exercises(), ids=lambda exercise: exercise.name)


def made_up_lesson(seed):
    """Its lines, its starter's lines, and each region's prompt and budgets."""
    rng = random.Random(seed)
    lesson, starter, expected = [], [], []
    for region in range(rng.randint(1, 4)):
        indent, words = " " * rng.choice([0, 2, 4]), rng.sample(["Add.", "budget: two", "±2^20"], 2)
        words = words[: rng.randint(1, 2)]
        head = [f"// practice: {words[0]}", *(f"//   {word}" for word in words[1:])]
        budgets = {}
        for line in range(rng.randint(0, 2)):
            rungs = [f"rung_{region}{line}{i}" for i in range(rng.randint(1, 3))]
            limits = {measure: rng.randrange(999) / 8 for measure in rng.sample(markers.BUDGETED, 2)}
            listed = ", ".join(f"{measure} {limit:g}" for measure, limit in limits.items())
            head.append(f"// budget {', '.join(rungs)}: {listed}")
            budgets.update(dict.fromkeys(rungs, limits))
        before = [*rng.choices(CODE, k=rng.randint(0, 3)), *(indent + line for line in head)]
        lesson += [*before, *rng.choices(CODE, k=rng.randint(0, 5)), f"{indent}// end practice"]
        starter += [*before, "", lesson[-1]]
        expected.append((" ".join(words), budgets))
    return lesson, starter, expected


@pytest.mark.parametrize("seed", range(50))
def test_a_starter_loses_the_solutions_and_nothing_else(seed):
    lesson, starter, expected = made_up_lesson(seed)
    lesson, starter = "\n".join(lesson), "\n".join(starter)
    assert markers.starter(lesson) == markers.starter(starter) == starter
    for text in (lesson, starter, lesson.replace("\n", "\r\n")):
        assert [(region.prompt, region.budgets) for region in markers.regions(text)] == expected


@pytest.mark.parametrize("seed", range(50))
def test_losing_either_end_of_a_region_is_an_error(seed):
    lesson, _, _ = made_up_lesson(seed)
    ends = [index for index, line in enumerate(lesson) if re.search("practice:|end practice", line)]
    del lesson[random.Random(seed).choice(ends)]
    with pytest.raises(UsageError, match=r"^a\.cu:\d+: "):
        markers.regions("\n".join(lesson), "a.cu")


@pytest.mark.parametrize(
    ("middle", "complaint"),
    [
        ("// budget a: speed 1", "2: 'speed' is not a measure"),
        *((f"// budget a: sectors {bad}", "2: sectors needs a limit") for bad in ("", "-1", "nan", "1 2")),
        ("// budget a: sectors 1,", "2: '' is not a measure"),
        ("// budget a: sectors 1, sectors 2", "2: sectors has two limits"),
        ("// budget a sectors 1", "2: expected '// budget RUNG"),
        ("// budget a: sectors 1\n// budget b, a: shared 1", "3: a has a budget already"),
        ("x;\n// budget a: sectors 1", "3: expected '// end practice'"),
        ("//Budget a: sectors 1", "2: expected '// end practice'"),
        ("x;  // end practice", "2: expected '// end practice' on a line of its own"),
        ("// end practice\n// practise: Add.", "3: expected '// practice: '"),
    ],
)
def test_a_bad_marker_is_named_by_file_and_line(middle, complaint):
    with pytest.raises(UsageError, match=re.escape(f"a.cu:{complaint}")):
        markers.regions(f"// practice: Add.\n{middle}\n// end practice\n", "a.cu")


@each_exercise
def test_each_lesson_budgets_rungs_that_it_has(exercise):
    rungs = re.findall(r'\b(?:rung|round_trip)\(\s*"(\w+)"', markers.lesson_text(exercise))
    assert set() < set(markers.budgets(exercise)) <= set(rungs)


@each_exercise
def test_each_starter_states_the_blocks_of_its_launches(exercise):
    assert "// The launch has blocks of " in markers.starter(markers.lesson_text(exercise))


def test_the_blocks_are_those_of_the_rung():
    starters = [markers.starter(markers.lesson_text(day)) for day in course.select(["day16", "day18"])]
    assert "blocks of whole warps, from 32 to 512 threads" in starters[0]
    assert "blocks of 32 * 32 threads." in starters[1]


@each_exercise
def test_each_exercise_has_two_or_three_hints(exercise):
    assert len(hints.steps(exercise)) in (2, 3)


def test_a_project_is_read_as_a_day_is(tmp_path):
    project = course.Exercise(tmp_path / "tensor_matmul")
    project.folder.mkdir()
    project.lesson.write_text("// practice: Add.\n// budget b, a: shared 0.5\nx;\n// end practice\n")
    assert list(markers.budgets(project).items()) == [("b", {"shared": 0.5}), ("a", {"shared": 0.5})]
    assert project.short_name == "tensor_matmul"
