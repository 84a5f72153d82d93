import random

import pytest

from common.launcher.explain import ir, pointers


def random_type(generator, depth=3):
    simple = generator.choice(["i8", "i32", "float", "ptr", "%struct.P", '%"class.a<b, c>::d (e"'])
    if depth == 0:
        return simple
    one, other = (random_type(generator, depth - 1) for _ in range(2))
    forms = [
        simple,
        f"{one}*",
        f"[4 x {one}]",
        f"{{ {one}, {other} }}",
        f"<{{ {one} }}>",
        f"{one} ({other}, ...)*",
    ]
    return generator.choice(forms)


def test_any_operands_come_apart_as_they_were_put_together():
    generator = random.Random(1)
    for _ in range(500):
        kinds = [random_type(generator) for _ in range(3)]
        values = ["%7", '@"odd, name)"', "null", "-1", f"getelementptr inbounds ({kinds[0]}, ptr @a, i64 0)"]
        operands = [ir.Operand(kind, generator.choice(values)) for kind in kinds]
        parts = ir.split(", ".join(map(str, operands)) + "), !dbg !5")
        assert [ir.operand(part) for part in parts] == operands
        assert [ir.leading_type(part) for part in parts] == kinds


@pytest.mark.parametrize(
    ("kind", "size"),
    [
        ("i1", 1),
        ("i24", 3),
        ("double", 8),
        ("<2 x float>", 8),
        ("[3 x i8]*", 8),
        ("ptr", 8),
        ("{ i8, i8 }", None),
    ],
)
def test_a_scalars_size(kind, size):
    assert pointers.bytes_of(kind) == size


def test_a_name_gets_its_bytes_back():
    assert ir.unescape(r"caf\C3\A9 \22a\\b\22") == 'café "a\\b"'
