# Sourced by .ci/run: installs the tools that only CI uses, and sets $tools to the Python ones' folder.
# ./ladder installs the course's own dependencies.

missing=()
for tool in ccache chromium clangd clang-format-14 clang-tidy-22 cmake g++ git python3; do
  command -v $tool >/dev/null || missing+=($tool)
done
command -v pgrep >/dev/null || missing+=(procps)
command -v ninja >/dev/null || missing+=(ninja-build)
python3 -c 'import ensurepip' 2>/dev/null || missing+=(python3-venv)
# The viewer's packages, and a display with a pointer in which to test it.
for package in libimgui-dev libsdl2-dev libgl1-mesa-dri xauth xvfb xdotool; do
  dpkg -s $package >/dev/null 2>&1 || missing+=($package)
done
if ((${#missing[@]})); then
  sudo=$( ((EUID == 0)) || echo sudo)
  $sudo apt-get update -qq
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${missing[@]}"
fi

tools=$PWD/.venv/bin
[[ -x $tools/pip ]] || python3 -m venv .venv
"$tools/pip" install --quiet --disable-pip-version-check --requirement .ci/requirements.txt

# NVIDIA publishes the compiler as a Python package, laid out as a toolkit but for two links.
if ! command -v nvcc >/dev/null; then
  toolkit=$PWD/build/toolkit/nvidia/cu13
  if [[ ! -d $toolkit ]]; then
    "$tools/pip" install --quiet --target build/toolkit 'cuda-toolkit[nvcc,nvvm,crt,cudart,cccl]==13.0.2'
    ln -s lib "$toolkit/lib64"
    ln -s libcudart.so.13 "$toolkit/lib/libcudart.so"
  fi
  export PATH=$toolkit/bin:$PATH
fi
