// Programs include this by habit; what they use of it is in cuda_runtime.h.
#pragma once

#include <cuda_runtime.h>
