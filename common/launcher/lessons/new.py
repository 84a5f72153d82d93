"""./ladder new: writes a working lesson for the learner to change."""

from __future__ import annotations

import os
import re
import shlex
from pathlib import Path

from .. import atomic, course, progress
from ..errors import UsageError
from ..programs.request import as_operand
from . import clangd

_README = """\
# {name}

In this folder:

```sh
ladder run {name}.cu            # check each rung, and time it or predict its time
ladder run {name}.cu --check    # try odd sizes and blocks
ladder explain {name}.cu        # say why a kernel is slow or wrong
```

## Reading

<!-- `ladder log` copies what you write under this heading, and under the next. -->

## Notes
"""


def write(name: str, parent: Path | None) -> int:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}", name):
        raise UsageError(
            f"{name!r} cannot name a lesson: use up to 64 letters, digits, _ and -, and give its place with "
            "--dir"
        )
    folder = (parent or Path()).absolute() / name
    course.require_own_folder(folder)
    file = folder / f"{name}.cu"
    lesson = Path(__file__).with_name("template.cu").read_bytes().replace(b"my_lesson", name.encode())
    try:
        if not atomic.create(file, lesson):
            raise UsageError(f"{course.shown(file)} exists, and is left as it is; pick another name")
        has_new_readme = atomic.create(folder / "README.md", _README.format(name=name).encode())
    except OSError as error:
        raise UsageError(f"{course.shown(folder)} cannot be written: {error.strerror}") from error
    clangd.describe(Path(os.path.normpath(file)))
    if not any(file.samefile(exercise.lesson) for exercise in course.exercises()):
        progress.record_own_lesson(file, name, is_new=True)
    print(f"Wrote {course.shown(file)}" + ", and a README.md for your notes" * has_new_readme)
    print(f"To run it:  {shlex.join([course.LAUNCHER, 'run', as_operand(course.shown(file))])}")
    return 0
