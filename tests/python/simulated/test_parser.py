"""Damaged PTX must give a kernel or a clear error, and never a crash or a hang.

LADDER_FUZZ_SEED chooses other damage than the usual.
"""

import os
import random
import re
import subprocess

import answers
import pytest
from form import HEADER

from common.launcher.course import ROOT
from common.launcher.programs import headers, request, with_clang

FOLDER = ROOT / "tests/simulator/instructions"
WHOLE_FILE = (FOLDER / "whole_file.ptx").read_text()
CASES = 4000  # for each kind of damage

TOKEN = re.compile(r"[.%]?[\w$]+(?:::\w+)*|\s+|.")
AWKWARD = """
    0 -1 3 33 65 255 65536 4294967295 4294967296 18446744073709551615 99999999999999999999 0f7FC00000 1e999 0x
    {} [] () {{{{ }} [[ ; , | ! @ " /* // _ % . %r1 %x0 %p0 %h0 %tid %tid.w form tile .v2 .v4 .v8 .pred .b8
""".split()  # noqa: SIM905
# An error names its place, unless it is about the size of a whole variable, function or file.
CLEAR = re.compile(r"error: (line \d+ of the PTX: \S|.*:\d+: \S|.* \d+ bytes of )", re.DOTALL)


@pytest.fixture(scope="module")
def decode():
    arguments = [str(FOLDER / "decode.cpp"), "-std=c++20", "-I", str(headers.SIMULATOR)]
    program = with_clang.compile_program(request.parse(arguments))

    def replies(texts):
        given = "".join(f"{text}\0" for text in texts).encode("latin-1")
        try:
            done = subprocess.run([program], input=given, stdout=subprocess.PIPE, timeout=120, check=False)
            printed, ending = done.stdout, f"ended with status {done.returncode}"
        except subprocess.TimeoutExpired as expired:
            printed, ending = expired.stdout or b"", "hung"
        *lines, _ = printed.decode(errors="replace").split("\0")
        if len(lines) < len(texts):
            pytest.fail(f"the decoder {ending} on:\n{texts[len(lines)]}", pytrace=False)
        return lines

    return replies


def choose_sample(chance):
    """Returns a text, and the part of it to damage. The forms differ only in their bodies."""
    if chance.random() < 0.25:
        return WHOLE_FILE, WHOLE_FILE
    form = chance.choice(chance.choice(list(answers.FAMILIES.values())))
    text = HEADER + form.kernel("form")
    return text, chance.choice(form.body.split(";")).strip() if chance.random() < 0.9 else text


def change_bytes(chance, part, _):
    characters = list(part)
    for _ in range(chance.randint(1, 3)):
        characters[chance.randrange(len(part))] = chr(chance.randint(1, chance.choice((127, 255))))
    return "".join(characters)


def change_tokens(chance, part, other):
    tokens = TOKEN.findall(part)
    for _ in range(chance.randint(1, 2)):
        at, new = chance.randrange(len(tokens)), chance.choice(chance.choice((AWKWARD, TOKEN.findall(other))))
        tokens[at] = chance.choice(("", new, new, tokens[at] + new, tokens[at] * 2))
    return "".join(tokens)


def swap_like_for_like(chance, part, other):
    """A modifier, an operand or a number gives way to another, so the text gets past the parser."""
    kind = chance.choice((r"\.[\w:]+", r"[{\[][^;]*?[}\]]|%\w+|\b\d+\b", r"\b\d+\b"))
    places = list(re.finditer(kind, part))
    if not places:
        return part
    place = chance.choice(places)
    new = chance.choice(["", *re.findall(kind, f"{other} {' '.join(AWKWARD)}")])
    return part[: place.start()] + new + part[place.end() :]


def splice(chance, part, other):
    ours, theirs = TOKEN.findall(part), TOKEN.findall(other)
    return "".join(ours[: chance.randrange(len(ours))] + theirs[chance.randrange(len(theirs)) :])


def unclear(replies):
    return [reply for reply in replies if reply not in ("kernel", "no kernel") and not CLEAR.match(reply)]


@pytest.mark.parametrize("damage", [change_bytes, change_tokens, swap_like_for_like, splice])
def test_damaged_text_gives_a_kernel_or_an_error_with_its_place(decode, damage):
    chance = random.Random(os.environ.get("LADDER_FUZZ_SEED", "0") + damage.__name__)
    texts = []
    for _ in range(CASES):
        (text, part), (_, other) = choose_sample(chance), choose_sample(chance)
        texts.append(text.replace(part, damage(chance, part, other), 1))
    replies = decode(texts)
    assert not unclear(replies)
    assert 0 < replies.count("kernel") < CASES, "the damage is too heavy or too light to test anything"


def test_a_file_that_is_cut_short_anywhere_has_no_kernel(decode):
    kernel_end = WHOLE_FILE.rindex("}", 0, WHOLE_FILE.index(".file"))
    replies = decode([WHOLE_FILE[:length] for length in range(len(WHOLE_FILE) + 1)])
    assert not unclear(replies)
    assert "kernel" not in replies[: kernel_end + 1] and replies[-1] == "kernel"


@pytest.mark.parametrize(
    "piece", ["{", "{}", "[", "(", "-", "!", "a:", "a.", "/*", '"', "bra A;A:", ".file 1"]
)
def test_long_repetitions_do_no_harm(decode, piece):
    places = ("  ret;\n}\n.file", " 0x10U", " -1.5")  # among statements, among operands and in an initializer
    assert not unclear(decode([WHOLE_FILE.replace(place, f" {piece * 50000}{place}") for place in places]))


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("frobnicate.b32 %r1, %r2;", "`frobnicate.b32`"),
        ("add.s32.fast %r1, %r2, %r3;", ".fast"),
        ("add.s32 %r1, %r2;", "operand"),
        ("add.s32 %r1, %r2, %r99;", "%r99"),
        ("add.s32 %r1 %r2, %r3;", "'%r2'"),
        ("wgmma.mma_async.sync.aligned.m64n8k64.s32.s4.s4 {%r1, %r1, %r1, %r1}, 0, 0, 1;", "`wgmma."),
        ("bra NOWHERE;", "label"),
    ],
)
def test_an_error_names_the_source_line_and_the_cause(decode, statement, cause):
    (reply,) = decode([WHOLE_FILE.replace("DONE:", f"DONE:\n.loc 1 42 1\n{statement}")])
    assert reply.startswith("error: folder/café.cu:42: ") and cause in reply


def test_an_unknown_instruction_in_inline_asm_is_reported_at_its_line(ladder, tmp_path):
    (tmp_path / "a.cu").write_text(
        """__global__ void k(int* out) {
          asm volatile("frobnicate.b32 %0, 1;" : "=r"(*out));
        }
        int main() { k<<<1, 1>>>(nullptr); cudaDeviceSynchronize(); }"""
    )
    done = ladder("run", "a.cu", "--backend", "cpu")
    assert done.returncode != 0
    assert "a.cu:2: the simulator cannot run `frobnicate.b32`" in done.stderr
