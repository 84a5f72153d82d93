// CUDA for a host compiler. The build includes this in every .cu file, as nvcc does with the real one.
#pragma once

#include <ladder/cpu/atomics.hpp>
#include <ladder/cpu/cache_hints.hpp>
#include <ladder/cpu/conversions.hpp>
#include <ladder/cpu/hints.hpp>
#include <ladder/cpu/intrinsics.hpp>
#include <ladder/cpu/keywords.hpp>
#include <ladder/cpu/launch.hpp>
#include <ladder/cpu/maths.hpp>
#include <ladder/cpu/occupancy.hpp>
#include <ladder/cpu/pitched_memory.hpp>
#include <ladder/cpu/runtime_api.hpp>
#include <ladder/cpu/synchronization.hpp>
#include <ladder/cpu/vector_types.hpp>
