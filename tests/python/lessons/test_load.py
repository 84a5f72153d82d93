"""cuda_ladder.load on NumPy's arrays. With a GPU and PyTorch, also on CUDA tensors."""

import ctypes
import multiprocessing
import re

import numpy as np
import pytest

import cuda_ladder
from common.launcher import course

KERNELS = r"""
#include <cstdio>
// __global__ void commented_out() {}
__global__ void __launch_bounds__(256) axpy(float a, const float* x, float* y, size_t n) {
  const size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}
struct Step { int by; float unused; };
namespace mine { __device__ __align__(16) int total(100); }
using mine::total;
#ifdef DEBUG
__device__ int absent;
#endif
extern "C" __global__ void add(Step step) { total += step.by; }
template <int times>
__global__ void tell(int* out) { printf("%d\n", out[threadIdx.y] = times * total); }
int main() { return 1; }
"""


class Step(ctypes.Structure):
    _fields_ = (("by", ctypes.c_int), ("unused", ctypes.c_float))


@pytest.fixture(scope="module")
def kernels(tmp_path_factory):
    (file := tmp_path_factory.mktemp("load") / "my $kernels.cu").write_text(KERNELS)
    return cuda_ladder.load(file)


@pytest.mark.parametrize("seed", range(4))
def test_what_a_kernel_writes_is_in_the_array(kernels, seed):
    rng = np.random.default_rng(seed)
    x, y = rng.integers(-99, 99, (2, rng.integers(1, 40), rng.integers(1, 40))).astype(np.float32)
    want = 2 * x + y
    x.flags.writeable = False
    kernels.axpy[-(-x.size // 64), 64](2, x, y, x.size)
    assert np.array_equal(y, want)


def test_a_forked_process_can_load_too(kernels, tmp_path):
    def work():
        (file := tmp_path / "one.cu").write_text("__global__ void one(int* out) { *out = 1; }")
        cuda_ladder.load(file).one[1, 1](out := np.zeros(1, np.int32))
        assert out[0] == 1

    kernels.axpy[1, 1](2, *np.ones((2, 1), np.float32), 1)
    child = multiprocessing.get_context("fork").Process(target=work, daemon=True)
    child.start()
    child.join(120)
    assert child.exitcode == 0


def test_views_of_one_array_are_one_allocation(kernels):
    x = np.arange(8, dtype=np.float32)
    kernels.axpy[1, 8](1.0, x, x, 8)
    kernels.axpy[1, 2](1.0, x[:6], x[4:], np.int64(2))
    assert x.tolist() == [0, 2, 4, 6, 8, 12, 12, 14]


def test_a_fault_is_raised_with_its_line_and_changes_nothing(kernels):
    x, y = np.ones((2, 5), np.float32)
    with pytest.raises(cuda_ladder.KernelFault, match=r"(?s)FAULT.*kernels\.cu:6.*`x`"):
        kernels.axpy[1, 32](1, x, y, 6)
    with pytest.raises(cuda_ladder.KernelFault, match="2048"):
        kernels.axpy[1, 2048](1, x, y, 5)
    assert y.tolist() == [1] * 5


def test_wrong_arguments_are_named(kernels):
    x, frozen = np.ones((4, 4), np.float32), np.frombuffer(bytes(64), np.float32)
    for error, cause, values in (
        (TypeError, "takes 4 arguments", (1, x, x)),
        (TypeError, "argument 2 .* of float32, and got one of float64", (1, np.ones(4), x, 4)),
        (TypeError, "argument 2 .* got list", (1, [1.0], x, 1)),
        (TypeError, "argument 1 .* got an array", (x, x, x, 4)),
        (TypeError, "argument 4 .* an integer", (1, x, x, 4.0)),
        (ValueError, "argument 4 .* does not fit", (1, x, x, -1)),
        (ValueError, "argument 2 .* contiguous", (1, x.T, x, 4)),
        (ValueError, "argument 3 .*read", (1, x, frozen, 4)),
    ):
        with pytest.raises(error, match=cause):
            kernels.axpy[1, 4](*values)
    with pytest.raises(TypeError, match=r"axpy\[blocks, threads\]"):
        kernels.axpy(1, x, x, 4)
    with pytest.raises(AttributeError, match="it has axpy, add, tell$"):
        _ = kernels.commented_out


def test_a_variable_lasts_from_one_kernel_to_the_next(kernels, capsys):
    out = np.zeros(2, np.int32)
    for by in (1, 20):
        kernels.add[1, 1](Step(by))
    kernels["tell<2>"][1, (1, 2)](out)
    assert (out.tolist(), capsys.readouterr().out) == ([242, 242], "242\n242\n")


def test_a_prediction_is_bound_by_dram_and_changes_nothing(kernels):
    x, y = np.ones((2, 2**23), np.float32)
    predicted = kernels.axpy[2**15, 256].predict(1, x, y, 2**23, card="a100")
    assert predicted.limit == "dram" and 0.04 < predicted.predicted_ms < 0.12 and y.max() == 1
    assert "Nothing here was measured" in str(predicted)


def test_a_compilers_message_is_in_the_exception(tmp_path):
    (tmp_path / "bad.cu").write_text("__global__ void k(int* p) { *p = nothing; }\n")
    with pytest.raises(cuda_ladder.CompileError, match="bad.cu:1.*nothing"):
        cuda_ladder.load(tmp_path / "bad.cu").k[1, 1](None)


@pytest.fixture
def manual(monkeypatch):
    """Its blocks of code, which assert their own results."""
    monkeypatch.chdir(course.ROOT)
    return re.findall(r"(?s)```python\n(.*?)```", (course.ROOT / "docs" / "python.md").read_text())


def test_the_manual_as_far_as_numpy_goes(manual, capsys):
    exec("\n".join(manual[:3]), {"__name__": "manual"})
    assert "warp_per_row" in capsys.readouterr().out


@pytest.fixture
def torch():
    torch = pytest.importorskip("torch")
    if not torch.cuda.is_available():
        pytest.skip("it needs a GPU")
    return torch


def test_on_gpu_the_manuals_operator(torch, manual):
    exec("\n".join([manual[0], *manual[3:]]), {"__name__": "manual"})
    assert torch.ops.ladder.softmax(torch.zeros(1, 4, device="cuda")).tolist() == [[0.25] * 4]


def test_on_gpu_a_variable_lasts_too(torch, tmp_path):
    kernel = "__global__ void {}(int* out) {{ *out = ++calls; }}\n"
    (tmp_path / "a.cu").write_text(
        f"static __device__ int calls = 7;\n{kernel.format('a')}{kernel.format('b')}"
    )
    kernels, out = cuda_ladder.load(tmp_path / "a.cu"), torch.zeros(1, dtype=torch.int32, device="cuda")
    for name in "abba":
        kernels[name][1, 1](out)
    assert out.item() == 11


def test_on_gpu_tensors_are_used_in_place_on_the_current_stream(torch, kernels):
    x, y = torch.zeros(2, 1000, device="cuda")
    kernels.axpy[4, 256](1, x, y, 1000)
    with torch.cuda.stream(stream := torch.cuda.Stream()):
        stream.wait_stream(torch.cuda.default_stream())
        torch.cuda._sleep(10**8)  # On any other stream the kernel would overtake the fill.
        x.fill_(3)
        kernels.axpy[4, 256](2, x, y, 1000)
    stream.synchronize()
    assert y.tolist() == [6] * 1000
    with pytest.raises(ValueError, match="all on one GPU"):
        kernels.axpy[4, 256](2, x.cpu(), y, 1000)
    with pytest.raises(cuda_ladder.KernelFault, match="could not be launched"):
        kernels.axpy[1, 512](2, x, y, 1000)
