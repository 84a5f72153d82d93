# Sourced by .ci/run: keeps what was compiled or linted, by its content, in a folder that outlives the checkout.

cache=${LADDER_CI_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/cuda-ladder-ci}
unset PYTHONDONTWRITEBYTECODE # The tests start the launcher hundreds of times.
export CMAKE_CXX_COMPILER_LAUNCHER=ccache CMAKE_CUDA_COMPILER_LAUNCHER=ccache
export CCACHE_DIR=$cache/ccache CCACHE_MAXSIZE=2G
export CCACHE_BASEDIR=$PWD # so that a checkout in another folder finds the same objects
# The first two let it cache what uses a precompiled header. The others, what was checked out a moment ago.
export CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_ctime,include_file_mtime
