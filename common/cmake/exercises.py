"""For CMake. With no argument it lists the exercises; `NAME FILE` writes the source of one's identity."""

import sys
from pathlib import Path


def main(arguments: list[str]) -> None:
    sys.dont_write_bytecode = True  # The course may be an installation.
    sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
    from common.launcher import course

    if not arguments:
        print(course.as_cmake())
        return
    name, file = arguments
    exercise = course.select([name])[0]
    fields = ", ".join(f'"{field}"' for field in (exercise.name, exercise.family, exercise.source_hash()))
    header = (course.ROOT / "common" / "harness" / "identity.hpp").read_text().replace("#pragma once", "")
    Path(file).parent.mkdir(exist_ok=True)  # Ninja makes an output's folder, but Make does not.
    Path(file).write_text(f"{header}\nladder::Identity ladder::identity() {{ return {{{fields}}}; }}\n")


if __name__ == "__main__":
    main(sys.argv[1:])
