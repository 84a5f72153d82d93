"""./ladder explain as a user meets it: what it prints, and the files and options that it takes."""

import json
import re

import pytest

from common.launcher import course

STRIDED = """__global__ void strided(int* data) {
  __shared__ int tile[32][32];
  tile[threadIdx.x][0] = data[threadIdx.x]; __syncthreads();
  data[1024 + threadIdx.x] = tile[threadIdx.x][0];
}"""
LAUNCH = "strided<<<1, 32>>>(data);"


def test_each_line_has_its_counts_and_the_worst_its_cure_and_picture(explain, program):
    text = explain(program(STRIDED, LAUNCH)).text
    assert re.search(
        r"load data +4/4 sectors +3 \| +tile\[threadIdx.x\]\[0\] =.*\n +store tile +31 conflicts", text
    )
    assert "Line 3 is the worst" in text and "Pad each row" in " ".join(text.split())
    assert re.search(r"wavefront 2 +1( +\.){31}\n", text) and "28 more wavefronts" in text


@pytest.mark.parametrize(
    ("body", "words", "picture"),
    [
        (
            "data[threadIdx.x * 64] = 1;",
            "256 bytes apart, as when they go down a column",
            "[#.......] [#.......]",
        ),
        ("data[threadIdx.x * 2] = 1;", "8 bytes apart", "[#.#.#.#.] [#.#.#.#.]"),
        ("data[threadIdx.x + 1] = 1;", "part of the way into a sector", "[.#######] [########]"),
        ("data[(threadIdx.x + 255) % 256] = 1;", "part of the way into a sector", "[########]"),
        ("data[threadIdx.x * threadIdx.x] = 1;", "scattered", "[##..#...]"),
        (
            "data[1024 + threadIdx.x] = data[threadIdx.x / 16 * 64];",
            "access the same value",
            "0-15       16-31",
        ),
        ("atomicAdd(data, 1);", "32 atomics go to only 1 address", "0-31"),
        (
            "if (threadIdx.x % 2) __nanosleep(1); data[threadIdx.x] = 1;",
            "diverges at 100%",
            "  a  b  a  b",
        ),
    ],
)
def test_the_sentence_and_the_picture_fit_the_waste(explain, program, body, words, picture):
    text = explain(program(f"__global__ void k(int* data) {{ {body} }}", "k<<<1, 32>>>(data);")).text
    assert words in " ".join(text.split()) and picture in text


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace("{\n", "{  // größer \x1b[2J\n").encode("latin-1"),
    ],
    ids=["windows", "carriage returns", "latin-1"],
)
def test_a_file_as_editors_save_it_gives_the_same_counts(explain, program, saved):
    file = program(STRIDED, LAUNCH, 'it\'s $(odd); "é" *.cu')
    file.write_bytes(saved(file.read_text()))
    report = explain(file)
    assert [line["line"] for line in report.kernels["strided"]["lines"]] == [3, 4]
    assert report.kernels["strided"]["shared_load"]["conflicts"] == 31 and "\x1b" not in report.text


@pytest.mark.parametrize("array", ["tiles.b", "first_of(tiles)", "dynamic"])
def test_neighbouring_loads_from_aligned_shared_memory_are_one_request(explain, program, array):
    kernel = f"""struct alignas(16) Tiles {{ float a[128], b[128]; }};
    extern __shared__ __align__(16) float dynamic[];
    __device__ float* first_of(Tiles& tiles) {{ return tiles.a; }}
    __global__ void sums(float* out) {{
      __shared__ Tiles tiles;
      {array}[threadIdx.x] = (size_t)&tiles.b % 16;
      __syncthreads();
      const float* four = {array} + threadIdx.x * 4;
      if (threadIdx.x < 32) out[threadIdx.x] = four[0] + four[1] + four[2] + four[3];
    }}"""
    report = explain(program(kernel, "sums<<<1, 128, 512>>>((float*)data);"))
    assert report.kernels["sums"]["shared_load"] == {"requests": 1, "conflicts": 0}


def test_a_kernel_of_a_toolkit_that_an_option_names_is_a_librarys(explain, program, tmp_path):
    (tmp_path / "kit" / "cub").mkdir(parents=True)
    (tmp_path / "kit" / "cuda_runtime_api.h").touch()
    (tmp_path / "kit" / "cub" / "padded.cuh").write_text(
        "__global__ void pads(int* out) { __shared__ int unset[32]; out[threadIdx.x] = unset[threadIdx.x]; }"
    )
    report = explain(program("#include <cub/padded.cuh>", "pads<<<1, 32>>>(data);"), "-Ikit")
    assert (report.status, report.findings) == (0, [])


def test_arrays_go_by_the_kernels_names_for_them(explain, program):
    kernel = """int* zeros() { int* d; cudaMalloc(&d, 4096); cudaMemset(d, 0, 4096); return d; }
    __global__ void add(int* a, int* b, int* c) { c[threadIdx.x] = a[threadIdx.x] + b[32 * threadIdx.x]; }"""
    text = explain(program(kernel, "add<<<1, 32>>>(zeros(), zeros(), zeros());")).text
    assert re.findall(r"(?m)^  (\w+ \w) +(\S+) sectors", text) == [
        ("load a", "4/4"),
        ("load b", "32/4"),
        ("store c", "4/4"),
    ]


def test_a_line_that_serves_two_arrays_is_not_named_after_one(explain, program):
    kernel = """__device__ __noinline__ int first(const int* of) { return *of; }
    __global__ void k(int* data) { __shared__ int a[1], b[1]; *a = *b = 1; *data = first(a) + first(b); }"""
    assert re.search(r"load +0 conflicts +1 ", explain(program(kernel, "k<<<1, 1>>>(data);")).text)


def test_a_shared_array_that_the_optimiser_renames_keeps_its_own_name(explain):
    text = explain("day05", "--rung", "unrolled", "--size", "4x4").text
    assert "load buffer " in text and "_ZZ" not in text


def test_a_program_is_read_as_nvcc_reads_its_kernels(explain, program):
    kernel = """#include <math.h>
    using namespace std;
    __device__ float lerp(float a, float b, float t) { return a + t * (b - a); }
    __global__ void k(int* data) {
    #if defined(__CUDACC__) && __CUDA_ARCH__ >= 600
      atomicAdd(data, lerp(1.f, 2.f, .5f));
    #endif
    }"""
    report = explain(program(kernel, "k << <1, 32 >> > (data);", "translated.cu"))
    assert (report.status, report.kernels["k"]["global_atomic"]["operations"]) == (0, 32)


def test_a_programs_own_headers_and_arguments_are_used(explain, program, tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts" / "kernel.cuh").write_text(STRIDED)
    (tmp_path / "main.cu").write_text(
        '#include "parts/kernel.cuh"\n#include "cuda_runtime.h"\n'
        "int main(int, char** argv) { int* data; cudaMalloc(&data, 8192); cudaMemset(data, 0, 8192);"
        " strided<<<1, atoi(argv[1])>>>(data); }"
    )
    kernel = explain("main.cu", "--", "5").kernels["strided"]
    assert kernel["shared_load"]["conflicts"] == 4 and kernel["lines"][0]["file"].endswith("parts/kernel.cuh")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "does not exist"),
        (b"", "has no main()"),
        (STRIDED.encode("utf-16"), "is UTF-16"),
        (b" " * 2**22, "larger than"),
        (b"int main() {\n  nonsense;\n}", "own.cu:2:3: error"),
        (b"void plain() {}\nint main() { plain<<<1, 1>>>(); }", "non-global function 'plain'"),
        (b"__global__ void k() {}\nint main() { k(); }", "call to global function 'k' not configured"),
        (b"int f() { return 1; }\n__global__ void k() { f(); }\nint main() {}", "own.cu:2:23: error"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_explained_gets_its_cause(ladder, tmp_path, content, cause):
    if content is not None:
        (tmp_path / "own.cu").write_bytes(content)
    done = ladder("explain", "own.cu")
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr and "Traceback" not in done.stderr


def test_the_manuals_example_of_a_fault_is_real(explain):
    (example,) = re.findall(r"(?s)```text\n(FAULT.*?)```", (course.ROOT / "docs/explain.md").read_text())
    report = explain(course.ROOT / re.search(r"tests/\S+\.cu", example)[0])
    assert example in report.text.replace(f"{course.ROOT}/", "")


def test_json_replaces_only_an_earlier_report(ladder, program, tmp_path):
    file = program(STRIDED, LAUNCH)
    source = file.read_bytes()
    assert ladder("explain", file.name, "--json", file.name).returncode == 2 and file.read_bytes() == source
    (tmp_path / "old.json").write_text('{"findings": ["old"]}')
    assert ladder("explain", file.name, "--json", "old.json").returncode == 0
    assert json.loads((tmp_path / "old.json").read_text())["findings"] == []
    assert json.loads(ladder("explain", file.name, "--json", "/dev/stdout").stdout)["format"] == 1


def test_an_exercise_takes_its_programs_options(explain, ladder):
    report = explain("day23", "--rung", "shared_tile", "--size", "32")
    assert [rung["name"] for rung in report.rungs] == ["shared_tile"]
    assert report.kernels["transpose_tile<32, 8, 0>"]["shared_load"] == {"requests": 32, "conflicts": 992}
    done = ladder("explain", "day23", "--rung", "none")
    assert done.returncode == 2 and "expected one of" in done.stderr


def test_a_lessons_fault_is_found_at_an_awkward_size_although_its_result_is_right(explain, tmp_path):
    (day,) = course.select(["day11"])
    guarded = "index < count ? values[index] : 0"
    (tmp_path / day.lesson.name).write_text(
        day.lesson.read_text().replace(guarded, "values[index] * (index < count)")
    )
    report = explain(day.lesson.name)
    assert [(one["kind"], one["options"]) for one in report.findings] == [
        ("out_of_bounds", "--size 1 --block 256")
    ]
    assert (report.status, report.rungs[0]["status"]) == (1, "ok")
