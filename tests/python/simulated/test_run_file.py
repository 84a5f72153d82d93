"""./ladder run FILE.cu, as a user meets it."""

import signal
import subprocess
import sys

import pytest

from common.launcher import course, gpu, packages
from common.launcher.clang import require_clang
from common.launcher.errors import UsageError
from common.launcher.programs import command, dialect, failures, headers, request, with_nvcc

# It prints the value that a kernel gives to an expression.
PRINTS = """#include <cstdio>
{}
__global__ void compute(int* out) {{ *out = {}; }}
int main() {{
  int* out;
  cudaMallocManaged(&out, sizeof(int));
  compute<<<1, 1>>>(out);
  cudaDeviceSynchronize();
  printf("%d\\n", *out);
}}
"""


@pytest.fixture
def run(ladder, tmp_path):
    """Writes files, and runs the command on the CPU back end."""

    def write_and_run(files, *arguments, **environment):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text)
        return ladder("run", "--backend", "cpu", *arguments, **environment)

    return write_and_run


def test_arguments_streams_and_status_are_the_programs_own(tmp_path):
    (tmp_path / "echo.c").write_text(
        """#include <stdio.h>
        int main(int count, char** words) {
          for (int i = 1; i < count; ++i) printf("[%s]", words[i]);
          for (int c; (c = getchar()) != EOF;) putchar(c);
          fputs("complaint", stderr);
          return 42;
        }"""
    )
    words = ["--backend", "tpu", "--", "$(a) b", "", "--help", "x.cu"]
    line = [sys.executable, course.ROOT / "ladder", "run", "echo.c", "--backend=cpu", "--", *words]
    done = subprocess.run(line, cwd=tmp_path, input="typed", capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout) == (42, "".join(f"[{word}]" for word in words) + "typed")
    assert done.stderr.endswith("complaint")


def test_the_program_ends_with_the_launcher(tmp_path):
    (tmp_path / "waits.c").write_text(
        "#include <stdio.h>\n#include <unistd.h>\n"
        'int main() { puts("up"); fflush(stdout); sleep(60); puts("on"); }'
    )
    line = [sys.executable, course.ROOT / "ladder", "run", "waits.c", "--backend=cpu"]
    with subprocess.Popen(line, cwd=tmp_path, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"up\n"
        process.kill()
        assert (process.communicate(timeout=20)[0], process.returncode) == (b"", -signal.SIGKILL)


def test_three_languages_odd_paths_and_a_pasted_command_line(run):
    files = {
        "-my 'main'.cu": """#include <cstdio>
            #include <span>
            #include "sizes.h"
            extern "C" int from_c();
            int from_cpp();
            __global__ void count(int* total) { atomicAdd(total, WEIGHT(1, 2)); }
            int main() {
              int *total, blocks = BLOCKS;
              cudaMallocManaged(&total, sizeof(int));
              *total = from_c() + from_cpp();
              count<<<dim3{blocks, 1, 1}, 32>>>(total);
              cudaDeviceSynchronize();
              printf("%d %s\\n", std::span(total, 1)[0], TEXT);
            }""",
        "my $headers/sizes.h": "#define BLOCKS 2",
        "a.c": "int from_c(void) { int class = 1000; return class; }",
        "b.cpp": """#include <cuda_runtime.h>
            int from_cpp() { int n; cudaGetDeviceCount(&n); return n * 20000; }""",
    }
    pasted = "-O3 --use_fast_math -arch=sm_80 -std=c++20 -lcublas -lm -Xcompiler -Wall,-fPIC -lineinfo -o out"
    options = ["-I", "my $headers", "-DWEIGHT(a,b)=a+b", "-D", 'TEXT="a b.cu"', *pasted.split()]
    done = run(files, *options, "a.c", "-my 'main'.cu", "b.cpp")
    assert (done.returncode, done.stdout) == (0, "21192 a b.cu\n"), done.stderr


def test_the_users_choice_of_linker_is_the_one_used(run):
    done = run({"a.cu": PRINTS.format("", 1)}, "a.cu", "-Xcompiler", "-fuse-ld=absent")
    assert done.returncode == 2 and "-fuse-ld=absent" in done.stderr, done.stderr


def test_only_a_change_makes_it_compile_again(run, tmp_path):
    clang = tmp_path / "clang"
    clang.write_text(f'#!/bin/sh\necho "$*" >> "{tmp_path}/calls"\nexec "{require_clang()}" "$@"\n')
    clang.chmod(0o755)

    def output_and_compiles(files):
        (tmp_path / "calls").write_text("")
        done = run(files, "a.cu", LADDER_CLANG=str(clang))
        return done.stdout, " -o " in (tmp_path / "calls").read_text()

    files = {"a.cu": PRINTS.format('#include "my value.h"', "value"), "my value.h": "const int value = 1;"}
    assert output_and_compiles(files) == ("1\n", True)
    assert output_and_compiles({}) == ("1\n", False)
    assert output_and_compiles({"my value.h": "const int value = 2;"}) == ("2\n", True)
    assert output_and_compiles({"my value.h": "const int value = ;"}) == ("", True)


def test_device_code_is_shared_between_files_with_rdc(run):
    files = {
        "a.cu": PRINTS.format("extern __device__ int base;\n__device__ int twice(int);", "twice(base)"),
        "b.cu": "__device__ int base = 21;\n__device__ int twice(int x) { return 2 * x; }",
    }
    done = run(files, "a.cu", "b.cu", "-rdc=true")
    assert done.stdout == "42\n", done.stderr


def test_a_file_may_have_a_byte_order_mark_crlf_and_latin_1(run, tmp_path):
    text = PRINTS.format("// caf\xe9\n#define TWICE(x) \\\n (2 * x)", "TWICE(21)").replace("<<<", "<< <")
    (tmp_path / "Größe (1).CU").write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode("latin-1"))
    done = run({}, "Größe (1).CU")
    assert done.stdout == "42\n", done.stderr


def test_nvccs_spaced_chevrons_and_single_percent_signs_are_taken(run):
    lane = """__device__ int lane() {{
      int n;
      asm("{{ .reg .u32 %t; mov.u32 %t, %laneid; add.u32 %0, %t, {}; }}" : "=r"(n));
      return n;
    }}"""
    main = PRINTS.format('#include "lane.h"', "lane()").replace("<<<1, 1>>>", " << <1, 1 >> > ")
    done = run({"a.cu": main, "lane.h": lane.format(1)}, "a.cu")
    assert done.stdout == "1\n", done.stderr
    assert run({"lane.h": lane.format(2)}, "a.cu").stdout == "2\n"


@pytest.mark.parametrize(
    "text",
    [
        b'asm("mov.u32 %0, %%laneid;" : "=r"(n));',
        b'asm volatile(".reg .pred %p;" /* no operands */ );',
        b'asm("add.u32 %0, %0, %n1;" : "+r"(n) : "n"(4)); printf("%d", n);',
        b'k<<<1, 2>>>(x); puts("k << <1, 2 >> > (x)"); operator<< <A<B<int> > >(out, a);',
        b"struct barrier { ~barrier(); };",
    ],
)
def test_what_clang_takes_is_not_mended(text):
    assert dialect.mended(text) == text


@pytest.mark.parametrize(
    ("source", "status", "cause"),
    [
        ("#include <cudnn.h>", 3, "the simulator has no <cudnn.h>"),
        ('#include "cufft.h"', 3, "the simulator has no <cufft.h>"),
        ('#include "cuda_utils.h"', 2, "the folder that holds cuda_utils.h with -I"),
        (
            'extern "C" int cudaGLSetGLDevice(int);\nint main() { cudaGLSetGLDevice(0); }',
            3,
            "no cudaGLSetGLDevice",
        ),
        ("int main() { cudaMalocc(); }", 2, "knows no cudaMalocc"),
        ("__global__ void a() {}\n__global__ void b() { a<<<1, 1>>>(); }", 3, "no dynamic parallelism"),
        (
            "template <int> __global__ void a() {}\n__global__ void b() { a<1><<<1, 1>>>(); }",
            3,
            "no dynamic parallelism",
        ),
        (
            "__global__ void k(cudaStream_t* s) { cudaStreamCreateWithFlags(s, 1); }",
            3,
            "no dynamic parallelism",
        ),
        ("int main() { cudaIpcGetMemHandle(0, 0); }", 3, "the simulator shares nothing between processes"),
        ("int f() { return 1; }\n__global__ void k(int* p) { *p = f(); }", 2, "a.cu does not compile"),
        ("void launch();\nint main() { launch(); }", 2, "name all of its source files"),
        ("__global__ void k() {}", 2, "has no main()"),
    ],
)
def test_a_build_that_fails_names_the_cause(run, source, status, cause):
    done = run({"a.cu": source}, "a.cu")
    assert (done.returncode, done.stdout) == (status, ""), done.stderr
    assert cause in done.stderr.splitlines()[-1]


@pytest.mark.parametrize("route", ["-I", "CPATH"])
def test_a_toolkits_headers_are_out_of_reach_but_not_their_neighbours(run, route):
    files = {f"kit/{name}": "#error the toolkit" for name in ("cuda_runtime_api.h", "nccl.h")}
    files["kit/other.h"] = "#include <cuda_runtime_api.h>"
    files["a.cpp"] = "#include <other.h>\n#include <nccl.h>"
    done = run(files, "a.cpp", "-Ikit") if route == "-I" else run(files, "a.cpp", CPATH="kit")
    assert "the toolkit" not in done.stderr
    assert done.stderr.splitlines()[-1].startswith("ladder: the simulator has no <nccl.h>")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["absent.cu"], "absent.cu does not exist"),
        (["wide.cu"], "save it as UTF-8"),
        (["a.cu", "1024"], "'1024' is not a .cu, .cpp or .c file; the program's own arguments go after --"),
        (["a.cu", "--size", "5"], "--size is not an option"),
        (["a.cu", "-ptx"], "-ptx is not an option"),
        (["a.cu", "-I"], "-I needs a value"),
        (["a.cu", "-D", "1x"], "-D does not take '1x'"),
        (["a.cu", "-std=c++98"], "it takes c++11, c++14, c++17, c++20"),
        (["-I", "a.cu"], "name the source files"),
    ],
)
def test_bad_usage_gets_one_line(run, tmp_path, arguments, cause):
    (tmp_path / "wide.cu").write_text("int main() {}", encoding="utf-16")
    done = run({"a.cu": "int main() {}"}, *arguments)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)
    assert cause in done.stderr


def test_a_source_file_may_be_an_exercises_input():
    assert not command.names_a_program(["histogram", "--input", "a.cu"])
    assert command.names_a_program(["-I", "include", "a.cu"])


def test_cccl_is_installed_only_for_a_program_that_includes_it(monkeypatch, tmp_path):
    monkeypatch.setattr(headers, "system_folders", lambda *_: [tmp_path])
    monkeypatch.setattr(packages, "manager", lambda: "apt")
    assert not failures.lacking_packages("fatal error: 'mine.h' file not found", "clang")
    lacking = failures.lacking_packages("fatal error: 'thrust/sort.h' file not found", "clang")
    assert packages.install_command(lacking)[-3:] == ["libthrust-dev", "libcub-dev", "libcu++-dev"]


def test_nvcc_gets_the_gpus_architecture_and_the_libraries_of_the_headers(stand_in, monkeypatch, tmp_path):
    monkeypatch.setattr(course, "workshop", lambda: tmp_path)
    monkeypatch.delenv("CUDAHOSTCXX", raising=False)
    calls = stand_in(
        "nvcc",
        """while [ $# -gt 0 ]; do
             case $1 in -MF) echo "output : a.cu /kit/cufft.h" > "$2";; -o) : > "$2";; esac; shift
           done""",
    )
    toolkit = gpu.Toolkit(str(tmp_path / "nvcc"), (13, 0), (80, 90))
    machine = gpu.Machine(True, gpu.Driver((13, 0), card="Card", architecture=90), toolkit)
    assert with_nvcc.compile_program(request.parse(["a.cu", "-arch=sm_52", "-O3"]), machine).exists()
    compiling, linking = calls.read_text().splitlines()
    assert "arch=compute_90a" in compiling and "-O 3" in compiling and "sm_52" not in compiling
    assert "-lcufft" in linking and "-lcublas" not in linking
    with pytest.raises(UsageError, match="shell expand"):
        with_nvcc.compile_program(request.parse(["$(a).cu"]), machine)


@pytest.mark.parametrize(
    ("declaration", "total"),
    [
        ("float sum;", "sum"),
        ("double sum;", "sum"),
        ("float sums[2];", "sums[1]"),
        ("float sums[100];", "sums[7]"),
        ("float sums[1000];", "sums[7 + threadIdx.x]"),
        ("struct { int count; float sums[40]; } all;", "all.sums[7]"),
    ],
)
def test_a_sum_that_starts_unset_fails_a_programs_own_check(run, declaration, total):
    is_wrong = f"""__device__ int is_wrong() {{
      {declaration}
      for (int i = 0; i < 16; ++i) {total} += threadIdx.x + 1;
      return fabs({total} - 16) > 1e-3;
    }}"""
    assert run({"a.cu": PRINTS.format(is_wrong, "is_wrong()")}, "a.cu").stdout == "1\n"


def test_a_macro_reaches_the_precompiled_headers(run):
    files = {"a.cu": PRINTS.format("", "(assert(threadIdx.x == 1), 7)")}
    assert "Assertion" in run(files, "a.cu").stderr
    assert run(files, "a.cu", "-DNDEBUG").stdout == "7\n"


def test_a_macro_of_one_capital_letter_does_not_break_the_simulators_headers(run):
    """nvcc takes each of them but T and U."""
    macros = [f"-D{letter}=7" for letter in "ABCDEFGHIJKLMNOPQRSVWXYZ"]
    done = run({"a.cu": PRINTS.format("", "X")}, "a.cu", *macros)
    assert done.stdout == "7\n", done.stderr
