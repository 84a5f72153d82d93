#!/usr/bin/env bash
# build_by_hand.sh EXERCISE_FOLDER BUILD_FOLDER: runs the nvcc line of an exercise's README, from the checkout.
set -e
build=$2
line=$(grep '^nvcc ' "$1/README.md" | sed 's|build/gpu|"$build"|g')
eval "words=($line)"
program=${words[-1]}

# A compiler cache takes one source at a time, so with one the line's sources are compiled apart, and then linked.
if [[ -n $CMAKE_CUDA_COMPILER_LAUNCHER ]]; then
  mapfile -t options < <(printf '%s\n' "${words[@]:1}" | grep -vE '\.(cu|cpp)$|^-[lL]' | head -n -2)
  for i in "${!words[@]}"; do
    [[ ${words[i]} =~ \.(cu|cpp)$ ]] || continue
    "$CMAKE_CUDA_COMPILER_LAUNCHER" nvcc "${options[@]}" -c "${words[i]}" -o "$program.$i.o"
    words[i]=$program.$i.o
  done
fi
"${words[@]}"
if nvidia-smi --list-gpus >/dev/null 2>&1; then "$program" --check; else "$program" --help; fi
