// The better known parts of the runtime API that the simulator lacks. Using one is an error that says so.
#pragma once

#include <ladder/simulator/unavailable.hpp>

#include "errors.hpp"

#define LADDER_REFUSE(name, reason) LADDER_UNAVAILABLE(reason) cudaError_t name(...)

struct LADDER_UNAVAILABLE("shares nothing between processes") cudaIpcMemHandle_t {};
struct LADDER_UNAVAILABLE("shares nothing between processes") cudaIpcEventHandle_t {};
struct LADDER_UNAVAILABLE("has no mipmaps") cudaMipmappedArray_t {};
struct LADDER_UNAVAILABLE("adds each kind of node by its own call") cudaGraphNodeParams {};

LADDER_REFUSE(cudaMallocMipmappedArray, "has no mipmaps");
LADDER_REFUSE(cudaBindTexture, "has texture objects only, as CUDA 12 does");
LADDER_REFUSE(cudaBindTexture2D, "has texture objects only, as CUDA 12 does");
LADDER_REFUSE(cudaBindTextureToArray, "has texture objects only, as CUDA 12 does");

LADDER_REFUSE(cudaIpcGetMemHandle, "shares nothing between processes");
LADDER_REFUSE(cudaIpcOpenMemHandle, "shares nothing between processes");
LADDER_REFUSE(cudaIpcGetEventHandle, "shares nothing between processes");
LADDER_REFUSE(cudaIpcOpenEventHandle, "shares nothing between processes");
LADDER_REFUSE(cudaGraphicsMapResources, "shares nothing with graphics APIs");
LADDER_REFUSE(cudaImportExternalMemory, "shares nothing with graphics APIs");

LADDER_REFUSE(cudaGraphAddNode, "adds each kind of node by its own call, such as cudaGraphAddKernelNode");
LADDER_REFUSE(cudaDeviceGetGraphMemAttribute, "keeps no pool of memory for graphs");
LADDER_REFUSE(cudaGraphConditionalHandleCreate, "has no conditional nodes");
LADDER_REFUSE(cudaGraphDebugDotPrint, "does not draw graphs");
LADDER_REFUSE(cudaMemRangeGetAttribute, "does not track where managed memory lives");

#undef LADDER_REFUSE
