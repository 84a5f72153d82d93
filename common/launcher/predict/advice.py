"""One sentence on what to try, from what limits a kernel and from the line that costs most."""

from __future__ import annotations

from ..course import LAUNCHER
from ..wording import number, plural, printable
from .cards import Card
from .report import Cost, Kernel, Prediction

_CLEARLY_WASTEFUL = 1.5  # times the fewest sectors or passes

_FOR_LIMIT = {
    "launch": (
        "The launch takes most of the time, so give the kernel more work, or fuse it with the next kernel."
    ),
    "dram": (
        "DRAM is at its limit, so only moving fewer bytes can help: use a smaller type, or fuse two kernels."
    ),
    "l2": (
        "Keep the data that {line} uses in shared memory or in registers, so that less of it goes through L2."
    ),
    "l1": "Keep the values that {line} loads in registers and use each several times, or load four at once.",
    "atomics": (
        "The atomics on {line} go to a few addresses and run one after another, so combine more values "
        "before each atomic: in a warp, in a block, or in fewer blocks that loop."
    ),
    "pcie": (
        "The data on {line} is in the host's memory, so copy it to the GPU first if it is used more than "
        "once."
    ),
    "constant": (
        "The lanes on {line} read different addresses of constant memory, which serves one at a time, so "
        "put that table in shared memory."
    ),
    "barrier": "The barrier on {line} is reached very often, so do more work between barriers.",
    "fp64": "Use floats on {line}, with an f after each literal, if they are precise enough.",
    "sfu": (
        "The special function unit is at its limit, so use fewer roots, exponentials or conversions on "
        "{line}."
    ),
    "tensor": "The tensor cores are at their limit, so only a narrower type or a newer instruction can help.",
}
_FOR_ARITHMETIC = (
    "The SMs issue instructions as fast as they can, so do less work on {line}, or reuse its result for "
    "several elements."
)
_FOR_CAP = {
    "registers": "use fewer registers, or make the compiler use fewer with __launch_bounds__",
    "shared": "use less shared memory in each block, or more threads",
    "blocks": "use blocks of 128 threads or more",
    "threads": "use a block size that divides the SM's thread limit, such as 256",
}


def advise(kernel: Kernel, card: Card) -> str:
    prediction = kernel.prediction
    assert prediction
    if prediction.is_lower_bound:
        return (
            f"Use {LAUNCHER} explain to check that the kernel's loops end. If they do, divide their work "
            "among more threads."
        )
    if prediction.limit == "launch":
        return _FOR_LIMIT["launch"]
    if sentence := _for_shape(kernel, prediction, card):
        return sentence
    costliest = prediction.costliest()
    if not costliest or not (cost := costliest[0][0]).file:
        return "Its time goes to a library's code, or to none at all, so there is no line of yours to change."
    sentence = (
        _for_waste(cost, prediction)
        or (_for_latency(kernel, cost, card) if prediction.limit == "latency" else "")
        or _FOR_LIMIT.get(prediction.limit, _FOR_ARITHMETIC)
    )
    return sentence.replace("{line}", printable(f"line {cost.line} of {cost.file.name}"))


def _for_shape(kernel: Kernel, prediction: Prediction, card: Card) -> str:
    sms = int(card.constants["sms"])
    if prediction.is_uneven:
        return "One block runs far longer than the others, so share its work among more threads and blocks."
    if prediction.limit == "blocks":
        cure = "use larger blocks" if kernel.threads < 256 else "give each thread several elements"
        return f"Blocks end sooner than the GPU can start new ones, so {cure}."
    if prediction.limit in ("dram", "atomics", "pcie"):
        return ""
    if kernel.blocks < 0.75 * sms:
        return (
            f"Split the work among more blocks: the grid has {plural(kernel.blocks, 'block')}, and the GPU "
            f"has {sms} SMs."
        )
    if kernel.threads < 32:
        return (
            "Use blocks of 128 threads or more: a warp has 32 lanes, and a block fills only "
            f"{kernel.threads}."
        )
    if kernel.blocks / (-(-kernel.blocks // sms) * sms) < 0.7:
        return (
            f"Use many more blocks, or a multiple of {sms}: some SMs have one block more, and the others "
            "wait for them."
        )
    return ""


def _for_waste(cost: Cost, prediction: Prediction) -> str:
    if prediction.limit in ("atomics", "constant"):
        return ""
    if cost.space == "local":
        return "The array on {line} is in local memory, so make each index a constant, or use shared memory."
    if cost.space == "shared" and cost.passes >= _CLEARLY_WASTEFUL:
        cure = (
            "combine the lanes' values first"
            if cost.kind == "atomic"
            else "pad the array or change the index"
        )
        return (
            f"Shared memory takes {number(cost.passes)} times the wavefronts that it needs on {{line}}, so "
            f"{cure}."
        )
    if cost.space == "global" and cost.sectors >= _CLEARLY_WASTEFUL:
        return (
            f"A warp touches {number(cost.sectors)} times the sectors that it needs on {{line}}, so give "
            "neighbouring threads neighbouring addresses: swap the indices, use a struct of arrays, or "
            "sort the data."
        )
    if cost.space == "global" and cost.passes >= 2 * _CLEARLY_WASTEFUL:
        return "A warp accesses many rows at once on {line}, so copy the tile into shared memory first."
    if cost.kind in ("arithmetic", "routine") and prediction.lanes_per_warp < 20:
        return (
            f"Only {number(prediction.lanes_per_warp)} of a warp's 32 lanes work at a time, so let "
            "neighbouring threads take the same branches."
        )
    if cost.kind == "routine" and prediction.limit != "fp64":
        return (
            "A maths function or a division on {line} takes dozens of instructions, so try an intrinsic "
            "such as __expf, or a constant divisor."
        )
    return ""


def _for_latency(kernel: Kernel, cost: Cost, card: Card) -> str:
    assert kernel.prediction
    if kernel.waves(card) < 0.5:
        return "Launch more threads: the SMs have too few warps to hide the latency of {line}."
    if kernel.occupancy(card) < 0.5:
        return (
            "The SMs have too few warps to hide the latency of {line}, so "
            f"{_FOR_CAP[kernel.prediction.cap]}."
        )
    if kernel.prediction.lanes_per_warp < 4:
        return "Hardly any of a warp's lanes work at a time, so share the work on {line} among more threads."
    if cost.kind == "barrier":
        return (
            "Warps wait at the barrier on {line}, so give each thread more work between barriers, and give "
            "all threads the same amount."
        )
    if cost.kind in ("load", "atomic"):
        return "Warps wait for memory on {line}, so let each thread load several values before it uses any."
    return (
        "Warps wait for the results of their earlier instructions on {line}, so give each thread several "
        "independent values to work on."
    )
