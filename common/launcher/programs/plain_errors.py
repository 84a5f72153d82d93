"""Puts a plain sentence before a compiler's messages, for the mistakes that beginners make most."""

from __future__ import annotations

import re

# clang writes file:line:column, and nvcc file(line).
_ERROR = re.compile(r"^(.+?)(?::(\d+):\d+|\((\d+)\)): (?:fatal )?error(?: #[\w-]+)?: ", re.MULTILINE)
_NOTE = re.compile(r"^.*: note: .*\n(?:(?!.*: (?:error|note|warning):).*\n){0,2}", re.MULTILINE)

# Each pattern has clang's words, and then nvcc's. The first that is found in the first error wins.
_SENTENCES = {
    r"""(call to '|function ")atomic\w+['"][\s\S]*(from '|types are: \()(long long|long|int64_t) \*""": (
        "CUDA's atomics take `unsigned long long`, and most have no form for a signed 64-bit integer. For a "
        "sum, call ladder::atomic_add, or cast the address to `unsigned long long*`: the bits are the same."
    ),
    r"""(call to '|function ")atomic(Max|Min)['"][\s\S]*(from '|types are: \()(float|double) \*""": (
        "CUDA has no atomicMax or atomicMin for floats. Build one from atomicCAS, as projects/matrix_stats "
        "does."
    ),
    r"""no matching function for call to 'atomic|overloaded function "atomic""": (
        "An atomic takes an address and a value, as in atomicAdd(&total[0], 1). The address must not be "
        "const, and must lead to a type that this atomic has: int, unsigned or unsigned long long, or for "
        "atomicAdd a float or a double."
    ),
    r"call to global function .* not configured|__global__ function call must be configured": (
        "A kernel is launched with its grid and its block, as in kernel<<<blocks, threads>>>(arguments)."
    ),
    r"kernel call to non-global function|function call cannot be configured": (
        "Only a function that is marked __global__ can be launched with <<<...>>>."
    ),
    r"must have void return type|must have a void return type": (
        "A kernel returns void. Have it write its result through a pointer."
    ),
    r"(call|reference) to __host__ function (?!'\w*(Configure|PushCall))"
    r"|calling a (constexpr )?__host__ function": (
        "A kernel can call only functions that are marked __device__. Most of the C++ library, such as "
        "std::vector and std::cout, is not."
    ),
    r"(call|reference) to __device__ function .*__host__|calling a __device__ function": (
        "A __device__ function runs only in a kernel. Mark it __host__ __device__ if the host needs it too."
    ),
    r"reference to __host__ variable|is undefined in device code": (
        "A kernel cannot see the host's variables. Pass the value as an argument, or make it constexpr."
    ),
    r"(variable.length array|must have a constant value)[\s\S]*__shared__": (
        "A __shared__ array's size must be a constant. For one that the launch picks, write `extern "
        "__shared__ float tile[];`, and give its bytes as the third value in <<<...>>>."
    ),
    r"(invalid operands|no viable conversion|no operator|no suitable conversion)"
    r".*(uint3|dim3|simulator::(Thread|Block|Grid))": (
        "threadIdx, blockIdx, blockDim and gridDim each have an x, a y and a z. Write threadIdx.x."
    ),
    r"a rung's launch has two parameters": (
        "A rung's launch takes the problem and the threads in a block, even if it needs only the first. "
        "Write [](YourProblem& problem, unsigned block) { ... }."
    ),
    r"\.standard\s*=": (
        "`standard` is a list of cases, and a case's size is a list of extents. So one case of one extent is "
        "written {{{1 << 24}}}, and one of two {{{4096, 1024}}}."
    ),
    r"read-only variable is not assignable|must be a modifiable lvalue": (
        "This cannot be written to. An input is const, so write to an output or to a local copy."
    ),
}


def explained(messages: str) -> str:
    """The messages, after the sentence for their first error if there is one."""
    errors = list(_ERROR.finditer(messages))
    if not errors:
        return messages
    first = messages[errors[0].start() : errors[1].start() if errors[1:] else None]
    sentence = next((words for pattern, words in _SENTENCES.items() if re.search(pattern, first)), None)
    if not sentence:
        return messages
    # An atomic has a dozen overloads, each of which clang would list.
    rest = _NOTE.sub("", messages) if "atomic" in first.partition("\n")[0] else messages
    return f"{errors[0][1]}:{errors[0][2] or errors[0][3]}: {sentence}\n\n{rest}"
