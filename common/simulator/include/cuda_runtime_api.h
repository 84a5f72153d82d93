// The CUDA runtime API, for host code. Names and the values of enumerators are CUDA's own.
#pragma once

#define CUDART_VERSION 12090
#define LADDER_SIMULATOR 1

#include <ladder/simulator/api/copies.hpp>
#include <ladder/simulator/api/device.hpp>
#include <ladder/simulator/api/errors.hpp>
#include <ladder/simulator/api/graphs.hpp>
#include <ladder/simulator/api/launch.hpp>
#include <ladder/simulator/api/memory.hpp>
#include <ladder/simulator/api/refused.hpp>
#include <ladder/simulator/api/streams.hpp>
#include <ladder/simulator/api/textures.hpp>
