#!/usr/bin/env bash
# build_exported.sh EXERCISE: exports it into the current folder, and builds that with bare nvcc.
set -e
mkdir -p exported
"$(dirname "$0")/../ladder" export "$1" --output "exported/$1.cu"
if nvidia-smi --list-gpus >/dev/null 2>&1; then
  nvcc -std=c++20 "exported/$1.cu" -o "exported/$1"
  "exported/$1"
else # A compiler cache keeps only objects.
  $CMAKE_CUDA_COMPILER_LAUNCHER nvcc -std=c++20 -Werror all-warnings -c "exported/$1.cu" -o "exported/$1.o"
  nvcc "exported/$1.o" -o "exported/$1"
fi
