"""Finds the commands that the Markdown files show."""

import re

from common.launcher import course, markdown

NEEDS_GPU = "needs a GPU"
_BLOCK_OR_SPAN = re.compile(r"(?ms)^ *```(\w*)\n(.*?)^ *```|`(\./ladder [^`]+)`")
# Prose also names a command without running it: alone, or with a placeholder for its argument.
_MENTION = re.compile(r"\./ladder \w+$|\b(NAME|FILE|DIR|EXERCISE|dayNN)\b|\.\.\.")


def in_text(text):
    """Every line of a block of shell commands, and every whole ./ladder command in the prose, in order."""
    for language, block, span in _BLOCK_OR_SPAN.findall(text):
        if language == "sh":
            yield from filter(None, map(str.strip, block.replace("\\\n", "").splitlines()))
        elif span and not _MENTION.search(" ".join(span.split())):
            yield " ".join(span.split())


def without_comment(line):
    return " ".join(re.sub(r"(^|\s)#\s.*", "", line).split())


def by_document():
    """A command that neither reads nor writes a file is listed only for the first document that has it."""
    seen, found = set(), {}
    for document in markdown.documents(course.ROOT):
        own = found[str(document.relative_to(course.ROOT))] = []
        for line in in_text(document.read_text(encoding="utf-8")):
            command = without_comment(line)
            if command and NEEDS_GPU not in line and command not in seen:
                own.append(command)
            if re.match(r"\./ladder (run|explain|predict) [^.]*$", command):
                seen.add(command)
    return {name: commands for name, commands in found.items() if commands}
