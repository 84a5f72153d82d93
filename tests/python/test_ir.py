import random

from common.launcher.programs import ir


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
        operands = [f"{kind} {generator.choice(values)}" for kind in kinds]
        assert ir.split(", ".join(operands) + "), !dbg !5") == operands


def test_a_name_gets_its_bytes_back():
    assert ir.unescape(r"caf\C3\A9 \22a\\b\22") == 'café "a\\b"'
