// Statistics of a matrix: five results, from as few passes over memory as they allow.
// In every kernel a block takes a row at a time, so that no thread has to divide to find its column.
#include "contest.cuh"
#include "elements.cuh"
#include "reductions.cuh"
#include "wide.cuh"

// CUDA has no atomicMin for floats, and the one for ints would put negative floats in the wrong order.
__device__ void atomic_min(float* address, float value) {
  // practice: Lower *address, which began as the largest float, to `value` if that is less. atomicCAS(word,
  //   expected, bits) stores the bits only if the word is as expected, and returns what it was.
  //   __float_as_int and __int_as_float turn a float into its bits and back. Thread 0 of each one-dimensional
  //   block calls this, so many threads may call it at once.
  // budget separate: atomics 0.1
  float guess = RuleForB<float>::largest;
  while (value < guess) {
    const int expected = __float_as_int(guess);
    const int found = atomicCAS(reinterpret_cast<int*>(address), expected, __float_as_int(value));
    if (found == expected) return;
    guess = __int_as_float(found);  // the failed swap stored nothing, and returned the current value
  }
  // end practice
}

// Calls visit(row, column) for this thread's share of the matrix.
template <class Visit>
__device__ void for_each_element(Shape shape, Visit visit) {
  for (size_t row = blockIdx.x; row < shape.rows; row += gridDim.x) {
    for (size_t column = threadIdx.x; column < shape.columns; column += blockDim.x) visit(row, column);
  }
}

__global__ void find_sum(const int* __restrict__ a, Totals* totals, Shape shape) {
  long long sum = 0;
  for_each_element(shape, [&](size_t row, size_t column) { sum += a[row * shape.columns + column]; });
  contribute_sum(totals, sum);
}

__global__ void find_max(const int* __restrict__ a, Totals* totals, Shape shape) {
  int most = INT_MIN;
  for_each_element(shape,
                   [&](size_t row, size_t column) { most = max(most, a[row * shape.columns + column]); });
  contribute_max(totals, most);
}

template <class T>
__global__ void make_b(const int* __restrict__ a, const Totals* totals, MatrixB<T> b, Shape shape) {
  const RuleForB<T> rule(*totals, shape);
  T least = RuleForB<T>::largest;
  for_each_element(shape, [&](size_t row, size_t column) {
    const size_t index = row * shape.columns + column;
    const T element = rule(a[index], row, column);
    b.elements[index] = element;
    least = min(least, element);
  });
  contribute_min(b, least);
}

__global__ void make_c(const int* __restrict__ a, int* c, Shape shape) {
  for_each_element(shape, [&](size_t row, size_t column) {
    const int* line = a + row * shape.columns;
    c[row * shape.columns + column] =
        element_of_c(line[left_of(column, shape)], line[column], line[right_of(column, shape)]);
  });
}

// Only B has to wait for another result. The other three can share one reading of A.
__global__ void make_totals_and_c(const int* __restrict__ a, Totals* totals, int* c, Shape shape) {
  // practice: Do the work of find_sum, find_max and make_c in one pass, and load no more than make_c does.
  //   Blocks are one-dimensional, and each takes a row at a time, as in for_each_element. A short row leaves
  //   spare threads, which must still call contribute_sum and contribute_max.
  // budget fused: requests 6.5
  long long sum = 0;
  int most = INT_MIN;
  for_each_element(shape, [&](size_t row, size_t column) {
    const int* line = a + row * shape.columns;
    const int element = line[column];
    sum += element;
    most = max(most, element);
    c[row * shape.columns + column] =
        element_of_c(line[left_of(column, shape)], element, line[right_of(column, shape)]);
  });
  contribute_sum(totals, sum);
  contribute_max(totals, most);
  // end practice
}

// Resets the totals, and then calls launch(grid, b) with B as its own type: of ints, or of floats.
template <class Launch>
void after_reset(MatrixStats& p, Launch launch) {
  // The grid has a block for each row, unless the rows are too short to be worth a reduction and an atomic
  // each.
  const unsigned grid =
      std::min<size_t>(p.shape.rows, ladder::blocks_for(p.shape.rows * p.shape.columns, 1024));
  const auto run = [&](auto b) {
    reset<<<1, 1>>>(p.totals, b);
    launch(grid, b);
  };
  std::visit(run, p.b);
}

void separate(MatrixStats& p, unsigned block) {
  after_reset(p, [&](unsigned grid, auto b) {
    ladder::part("sum");
    find_sum<<<grid, block>>>(p.a, p.totals, p.shape);
    ladder::part("max");
    find_max<<<grid, block>>>(p.a, p.totals, p.shape);
    ladder::part("C");
    make_c<<<grid, block>>>(p.a, p.c, p.shape);
    ladder::part("B and its min");
    make_b<<<grid, block>>>(p.a, p.totals, b, p.shape);
  });
}

void fused(MatrixStats& p, unsigned block) {
  after_reset(p, [&](unsigned grid, auto b) {
    ladder::part("sum, max and C");
    make_totals_and_c<<<grid, block>>>(p.a, p.totals, p.c, p.shape);
    ladder::part("B and its min");
    make_b<<<grid, block>>>(p.a, p.totals, b, p.shape);
  });
}

void fused_int4(MatrixStats& p, unsigned block) {
  if (p.shape.columns % 4 != 0) return fused(p, block);  // an int4 must start at a multiple of 16 bytes
  after_reset(p, [&](unsigned grid, auto b) {
    ladder::part("sum, max and C");
    make_totals_and_c_wide<<<grid, block>>>(p.a, p.totals, p.c, p.shape);
    ladder::part("B and its min");
    make_b_wide<<<grid, block>>>(p.a, p.totals, b, p.shape);
  });
}

int main(int argc, char** argv) {
  ladder::Exercise<MatrixStats> exercise(argc, argv);
  constexpr ladder::Blocks blocks = ladder::power_of_two_blocks.up_to(largest_block);
  exercise.rung("separate", blocks, separate);
  exercise.rung("fused", blocks, fused);
  exercise.rung("fused_int4", blocks.preferring(512), fused_int4);  // 3% faster than 256 on an H100
  return exercise.run();
}
