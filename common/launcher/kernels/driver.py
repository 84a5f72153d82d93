"""Wraps one kernel of a file in the functions that Python calls. driver.cuh has their bodies."""

from __future__ import annotations

import contextlib
import io
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from .. import cpp_text, includes
from ..errors import CompileError
from ..explain import sources
from ..programs import with_nvcc
from ..programs.request import Request

# The file's own main(), if it has one, is never used, and so is left out with all that it calls.
_BEFORE = "#include <kernels/driver.cuh>\n#define main static inline ladder_unused_main\n"
_AFTER = """
#undef main
extern "C" const char* ladder_signature() {{ return ladder_python::signature({kernel}); }}
extern "C" size_t ladder_copy_variables(char* ladder_host, bool ladder_to_device) {{
  return ladder_python::copy_variables(ladder_host, ladder_to_device);
}}
extern "C" const char* ladder_launch(unsigned* ladder_shape, void** ladder_values, void* ladder_stream,
                                     int ladder_gpu) {{
  return ladder_python::launch((const void*){kernel}, ladder_shape, ladder_values, ladder_stream, ladder_gpu);
}}
#ifdef LADDER_SIMULATOR
int main(int ladder_count, char** ladder_words) {{
  if (ladder_count == 1) return std::fputs(ladder_signature(), stdout) < 0;
  return ladder_python::run_from_folder(ladder_words[1], (const void*){kernel});
}}
#endif
"""
_WRAP = ("-Xcompiler", "-Xlinker,--wrap=__cudaRegisterVar")


class KernelFault(RuntimeError):
    """A kernel has a fault, or could not be launched. The message says what and where."""


@dataclass(frozen=True)
class Source:
    file: Path
    options: Sequence[tuple[str, str]]

    def code(self) -> str:
        """That of the file and its headers, without comments and strings."""
        folders = [Path(value) for name, value in self.options if name == "-I"]
        files = sources.gather(self.file, folders).values()
        return cpp_text.code_only("\n".join(line for lines in files for line in lines))

    def request(self, kernel: str, *options: tuple[str, str]) -> Request:
        after = _AFTER.format(kernel=kernel)
        folders = [("-I", str(includes.API)), ("-I", str(Path(__file__).parents[1]))]
        stub = with_nvcc.stub_for(self.file, _BEFORE, after)
        return Request([stub], [("-std", "c++20"), _WRAP, *options, *folders, *self.options])

    @contextlib.contextmanager
    def compiling(self, kernel: str) -> Iterator[None]:
        """Puts the compiler's messages into the exception, where a notebook shows them."""
        try:
            with contextlib.redirect_stderr(_Tee()) as messages:
                yield
        except CompileError:
            raise CompileError(f"{kernel} of {self.file} does not compile:\n{messages.getvalue()}") from None


class _Tee(io.StringIO):
    """Everything still shows, since a first build takes minutes and may ask a question."""

    def __init__(self) -> None:
        super().__init__()
        self._terminal = sys.stderr

    def write(self, text: str) -> int:
        self._terminal.write(text)
        return super().write(text)

    def flush(self) -> None:
        self._terminal.flush()
