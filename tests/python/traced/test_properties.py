"""Random kernels, each judged a second time by the slow and obvious method."""

import itertools
import random
from typing import NamedTuple

import pytest

SLOTS = {
    "shared": "__shared__ int slots[64]; if (t < 32) slots[t] = slots[t + 32] = 0; __syncthreads();",
    "global": "int* slots = data;",
}


class Tree:
    """Random nests of branches, loops and calls round stores. `run` executes one in lock step."""

    def __init__(self, seed):
        self.random, self.functions, self.names = random.Random(seed), [], itertools.count()

    def block(self, depth, in_loop=False):
        parts = [self.statement(depth, in_loop) for _ in range(self.random.randint(1, 3))]

        def run(lanes, trip, state):
            for _, part in parts:
                lanes = part(lanes, trip, state) if lanes else lanes
            return lanes

        return "{ " + " ".join(text for text, _ in parts) + " }", run

    def statement(self, depth, in_loop):
        step, modulus = self.random.randint(1, 9), self.random.randint(2, 5)
        test = f"(t * {step} + trip) % {modulus} == 0"

        def passing(lanes, trip):
            return {lane for lane in lanes if (lane * step + trip) % modulus == 0}

        kinds = (
            ["store", "return"]
            + ["if", "for", "while", "call"] * (depth > 0)
            + ["break", "continue"] * in_loop
        )
        kind = self.random.choice(kinds + ["store"] * 2)
        if kind == "store":

            def store(lanes, _, state):
                state["sectors"].append(len({lane * step // 8 for lane in lanes}))
                return lanes

            return f"data[t * {step}] = 1;", store
        if kind in ("return", "break", "continue"):

            def leave(lanes, trip, state):
                state[kind] |= passing(lanes, trip)
                return lanes - passing(lanes, trip)

            return f"if ({test}) {kind};", leave
        if kind == "if":
            (yes, run_yes), (no, run_no) = self.block(depth - 1, in_loop), self.block(depth - 1, in_loop)
            return (
                f"if ({test}) {yes} else {no}",
                lambda lanes, trip, state: (
                    run_yes(passing(lanes, trip), trip, state)
                    | run_no(lanes - passing(lanes, trip), trip, state)
                ),
            )
        body, run_body = self.block(depth - 1, kind != "call")
        return self.call(body, run_body) if kind == "call" else self.loop(kind, modulus, body, run_body)

    def call(self, body, run_body):
        name = f"function{next(self.names)}"
        self.functions.append(f"__device__ void {name}(volatile int* data, int t, int trip) {body}")

        def run(lanes, trip, state):
            run_body(lanes, trip, {**state, "return": set()})
            return lanes

        return f"{name}(data, t, trip);", run

    def loop(self, kind, modulus, body, run_body):
        def run(lanes, _, state):
            finished = set()
            for trip in range(1, modulus + 1):
                finished |= {lane for lane in lanes if trip > lane % modulus}
                own = {**state, "break": set(), "continue": set()}
                lanes = run_body(lanes - finished, trip, own) | own["continue"]
                finished |= own["break"]
            return finished

        # An unrolled loop has a second loop for the remainder, and lanes in different loops run apart.
        rolled = '_Pragma("unroll 1")'
        if kind == "for":
            return f"{rolled} for (int trip = 1; trip <= t % {modulus}; ++trip) {body}", run
        return f"{{ int trip = 0; {rolled} while (++trip <= t % {modulus}) {body} }}", run


@pytest.mark.parametrize("seed", [1, 2])
def test_lanes_meet_again_as_they_would_in_lock_step(explain, program, seed):
    tree, kernels, expected = Tree(seed), [], {}
    for number in range(60):
        body, run = tree.block(3)
        kernels.append(
            f"__global__ void k{number}(volatile int* data) {{ int t = threadIdx.x, trip = 0; {body} }}"
        )
        run(set(range(32)), 0, state := {"sectors": [], "return": set()})
        expected[f"k{number}"] = (len(state["sectors"]), sum(state["sectors"]))
    launches = " ".join(f"{name}<<<1, 32>>>(data);" for name in expected)
    report = explain(program("\n".join(tree.functions + kernels), launches))
    stores = {name: kernel["global_store"] for name, kernel in report.kernels.items()}
    assert {name: (store["requests"], store["sectors"]) for name, store in stores.items()} == expected
    assert max(expected.values())[0] > 20


def test_a_lane_waits_however_long_another_takes(explain, program):
    kernel = """__global__ void uneven(int* data) {
      for (int round = 0; round < 4; ++round) {
        int sum = 0;
        #pragma unroll 1
        for (int i = 0; i < (threadIdx.x == round ? 20000 : 1); ++i) sum += data[32 + (i ^ sum) % 64];
        data[threadIdx.x] = sum;
      }
    }"""
    counts = explain(program(kernel, "uneven<<<1, 32>>>(data);")).kernels["uneven"]
    assert (counts["global_load"]["requests"], counts["global_store"]["requests"]) == (80000, 4)


class Step(NamedTuple):
    line: int
    kind: str
    threads: list
    bytes_of: dict = None


def random_step(generator, line, threads):
    kind = generator.choice(["read", "read", "write", "atomic", "warp", "warp", "barrier"])
    if kind == "barrier":
        return "__syncthreads();", Step(line, kind, threads)
    if kind == "warp":
        mask = generator.choice([0xFFFFFFFF, 0xFFFF, 0x55555555, 0xFFFFFFFE])
        met = [t for t in threads if mask >> t % 32 & 1]
        return f"if ({mask}u >> t % 32 & 1) __syncwarp({mask}u);", Step(line, kind, met)
    first, size = generator.randrange(4), 4 if kind == "atomic" else generator.choice([1, 2, 4])
    chosen = threads[first : first + generator.choice([1, 2, 30, 64])]
    divisor, flip = generator.choice([1, 1, 1, 1, 64]), generator.choice([0, 0, 0, 1, 16, 32])
    target = f"(({['', 'char', 'short', '', 'int'][size]}*)slots)[(t ^ {flip}) / {divisor}]"
    action = {"read": f"kept += {target}", "write": f"{target} = t", "atomic": f"atomicAdd(&{target}, 1)"}[
        kind
    ]
    touched = {t: {(t ^ flip) // divisor * size + byte for byte in range(size)} for t in chosen}
    return f"if (t >= {first} && t <= {chosen[-1]}) {action};", Step(line, kind, chosen, touched)


def racing_lines(steps, threads, has_second_block):
    """A second block does the same to the same slots, and nothing orders it."""
    seen, accesses, pairs = {t: set() for t in threads}, [], set()
    for step in steps:
        if step.bytes_of is None:
            warps = [[t for t in step.threads if t // 32 == warp] for warp in (0, 1)]
            for met in warps if step.kind == "warp" else [threads]:
                seen.update(dict.fromkeys(met, set().union(*(seen[t] for t in met))))
            continue
        for t in step.threads:
            accesses.append((step, t))
            seen[t] = seen[t] | {(step.line, t)}
            for earlier, other in accesses:
                conflict = earlier.kind != step.kind or step.kind == "write"
                is_unordered = has_second_block or (earlier.line, other) not in seen[t]
                if conflict and is_unordered and earlier.bytes_of[other] & step.bytes_of[t]:
                    pairs.add(frozenset([earlier.line, step.line]))
    return pairs


@pytest.mark.parametrize(("memory", "blocks"), [("shared", 2), ("global", 1), ("global", 2)])
def test_exactly_the_unordered_pairs_of_lines_are_reported(explain, program, memory, blocks):
    generator, lines, launches, expected = random.Random(f"{memory}{blocks}"), [], [], set()
    for number in range(80):
        threads = list(range(generator.choice([32, 32, 64])))
        lines.append(
            f"__global__ void k{number}(int* data) {{ int t = threadIdx.x, kept = 0; {SLOTS[memory]}"
        )
        texts, steps = zip(*(random_step(generator, len(lines) + 1 + i, threads) for i in range(7)))
        lines += [*texts, "}"]
        launches.append(f"k{number}<<<{blocks}, {len(threads)}>>>(data);")
        expected |= racing_lines(steps, threads, memory == "global" and blocks > 1)
    report = explain(program("\n".join(lines), " ".join(launches)))
    reported = {frozenset(place["line"] for place in one["places"]) for one in report.findings + report.notes}
    assert reported == expected and len(expected) > 50
