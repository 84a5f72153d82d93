"""A file that uses the harness: a lesson of the course, a learner's version of one, or their own."""

from __future__ import annotations

import functools
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from .. import build, course, cpp_text, gpu, includes
from ..course import Exercise
from ..explain import sources
from ..programs import headers, request, with_clang, with_nvcc
from ..programs.request import Request
from ..wording import as_name
from . import migration


@dataclass(frozen=True)
class Lesson:
    file: Path
    name: str  # of its program, and so of its results and charts
    exercise: Exercise | None = None  # The file may use this one's headers and host code.
    given: Request = field(default_factory=Request)  # The user may add sources, and a compiler's options.

    @staticmethod
    def of(exercise: Exercise, file: Path | None = None) -> Lesson:
        return Lesson(file or exercise.lesson, exercise.name, exercise)

    @property
    def is_the_courses(self) -> bool:
        is_plain = not self.given.sources and not self.given.options
        return bool(self.exercise and is_plain and self.file.samefile(self.exercise.lesson))

    @property
    def pytorch_file(self) -> Path:
        """A learner's version of an exercise has the course's problem, and so the course's file."""
        return (self.exercise.folder if self.exercise else self.file.parent) / "pytorch.py"

    def as_typed(self) -> list[str]:
        """The words that name it in a command."""
        if self.exercise and self.is_the_courses:
            return [self.exercise.short_name]
        files = (request.as_operand(course.shown(path)) for path in (self.file, *self.given.sources))
        return [*files, *(word for option in self.given.options for word in option if word)]

    def include_folders(self) -> list[Path]:
        return [*([self.exercise.folder] if self.exercise else []), *map(Path, self.given.values("-I"))]

    def own_sources(self) -> list[Path]:
        """Those that the launcher compiles. A header of the learner's brings the .cpp of its name."""
        found = {path.resolve(): path for path in (self.file, *self.given.sources)}
        if self.exercise:
            return list(found.values())
        beside = course.files_beside(self.file) if self.file.absolute().parent.name == self.file.stem else []
        waiting = [*found.values(), *(path for path in beside if path.suffix == ".cu")]
        for source in waiting:
            found.setdefault(source.resolve(), source)
            included = sources.gather(source, self.include_folders())
            implementations = (path.with_suffix(".cpp") for path in included if path.suffix == ".hpp")
            waiting += [path for path in implementations if path.is_file() and path not in waiting]
        return list(found.values())

    def all_files(self) -> list[Path]:
        own = (
            path for source in self.own_sources() for path in sources.gather(source, self.include_folders())
        )
        return [*own, *(course.files_beside(self.exercise.lesson) if self.exercise else ())]

    @functools.cached_property
    def uses(self) -> includes.Uses:
        return includes.uses_of(self.all_files())

    def request(self, *options: tuple[str, str]) -> Request:
        folders = (("-I", str(folder)) for folder in (*self.include_folders(), includes.API))
        language = [("-x", "cu")] * (not request.is_source(self.file.name))
        all_options = [*options, *language, *folders, *self.given.options, ("-std", "c++20")]
        shown = [course.shown(source) for source in self.own_sources()]
        made = Request(shown, all_options, None, self.name)
        return replace(made, precompiled=headers.to_precompile(made))

    def build_libraries(
        self, programs: build.Build, is_full_size: bool = False
    ) -> tuple[list[str], list[str]]:
        """Builds all that it is linked with. Returns those files, and the macros that they ask for."""
        targets = [f"{self.exercise.name}_{'full_size' if is_full_size else 'host'}"] if self.exercise else []
        targets += self.uses.libraries
        targets += with_clang.simulator_targets(for_tracing=True) * (programs.backend == "cpu")
        programs.make(targets, self.uses.needs)
        return programs.link_lists(targets)

    def simulator_libraries(self, is_full_size: bool = False) -> list[str]:
        return self.build_libraries(build.for_machine(None), is_full_size)[0]

    def build_program(self, machine: gpu.Machine | None) -> Path:
        """For that GPU, or for the simulator."""
        openmp = [("-Xcompiler", "-fopenmp")] * ("openmp" in self.uses.needs)
        libraries, macros = self.build_libraries(build.for_machine(machine))
        if not machine:
            return with_clang.compile_lesson(self.request(*openmp), libraries)
        to_build = self.request(("-O", "2"), ("-lineinfo", ""), *openmp, *(("-D", macro) for macro in macros))
        to_build.sources[0] = with_nvcc.stub_for(self.file)
        return with_nvcc.compile_program(to_build, machine, libraries)


def find(file: Path, options: Sequence[str]) -> tuple[Lesson, list[str]] | None:
    """The lesson, and the options that are its program's. It is None for a program with no harness."""
    text = "\n".join(sources.read_lines(file))
    if not re.search(r"\bExercise\s*<", cpp_text.code_only(text)):
        return None
    remaining = list(options)
    given = request.take_leading(remaining)
    if remaining[:1] == ["--"]:
        del remaining[0]
    named = course.exercise_of(file)
    if named:
        migration.bring_up_to_date(file, named, [Path(folder) for folder in given.values("-I")])
    lesson = Lesson(file, as_name(file.stem), None, given)
    if named and _is_version_of(named, lesson):
        lesson = replace(lesson, exercise=named)
    # An exported lesson has the harness in it.
    uses_harness = any(includes.api_headers_in(path.read_bytes()) for path in lesson.all_files())
    return (lesson, remaining) if uses_harness else None


def _is_version_of(exercise: Exercise, lesson: Lesson) -> bool:
    """A learner's own scan.cu only shares its name with the course's, unless it needs a header from there."""
    headers = list(sources.gather(lesson.file, [*lesson.include_folders(), exercise.folder]))[1:]
    return lesson.file.samefile(exercise.lesson) or any(path.parent == exercise.folder for path in headers)
