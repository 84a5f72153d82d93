// The last rung's kernels are slow to compile, so they are made here and not in the lesson's own file.
#include "any_shape.cuh"

void any_shape(TensorMatmul& problem) {
  problem.choice = multiply_any_shape(problem.product, problem.scratch);
}
