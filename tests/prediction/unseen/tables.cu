// Kernels over tables of data: records, sparse matrices, embeddings and transposes.
#include "../kernels/timed.cuh"

struct Order {
  int customer, product, quantity;
  float price, discount, weight, tax;
};

__global__ void totals_from_records(const Order* orders, float* totals, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) totals[i] = orders[i].quantity * orders[i].price * (1.0f + orders[i].tax);
}

__global__ void totals_from_columns(const int* __restrict__ quantity, const float* __restrict__ price,
                                    const float* __restrict__ tax, float* __restrict__ totals, size_t count) {
  size_t step = static_cast<size_t>(gridDim.x) * blockDim.x;
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += step) {
    totals[i] = quantity[i] * price[i] * (1.0f + tax[i]);
  }
}

struct SparseMatrix {
  int rows;
  const int* row_start;
  const int* columns;
  const float* values;
};

__global__ void spmv_thread_per_row(SparseMatrix a, const float* x, float* y) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= a.rows) return;
  float sum = 0.0f;
  for (int k = a.row_start[row]; k < a.row_start[row + 1]; k++) sum += a.values[k] * x[a.columns[k]];
  y[row] = sum;
}

__global__ void spmv_warp_per_row(SparseMatrix a, const float* __restrict__ x, float* __restrict__ y) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  int lane = threadIdx.x % 32;
  if (row >= a.rows) return;
  int end = a.row_start[row + 1];
  float sum = 0.0f;
  for (int k = a.row_start[row] + lane; k < end; k += 32) sum += a.values[k] * x[a.columns[k]];
  for (int offset = 16; offset > 0; offset /= 2) sum += __shfl_down_sync(0xffffffff, sum, offset);
  if (lane == 0) y[row] = sum;
}

__global__ void spmv_thread_per_entry(SparseMatrix a, const int* row_of, const float* x, float* y,
                                      int entries) {
  int k = blockIdx.x * blockDim.x + threadIdx.x;
  if (k < entries) atomicAdd(&y[row_of[k]], a.values[k] * x[a.columns[k]]);
}

__global__ void embed_thread_per_token(const int* tokens, const float* table, float* out, int count,
                                       int width) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  if (t >= count) return;
  for (int d = 0; d < width; d++) out[t * width + d] = table[tokens[t] * width + d];
}

__global__ void embed_block_per_token(const int* tokens, const float* table, float* out, size_t width) {
  const float* source = table + tokens[blockIdx.x] * width;
  float* target = out + blockIdx.x * width;
  for (size_t d = threadIdx.x; d < width; d += blockDim.x) target[d] = source[d];
}

__global__ void transpose_direct(const float* in, float* out, int rows, int cols) {
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < rows && col < cols) out[col * rows + row] = in[row * cols + col];
}

// A padding of 1 puts the elements of a tile's column in different banks.
template <int padding>
__global__ void transpose_tiled(const float* in, float* out, int rows, int cols) {
  __shared__ float tile[32][32 + padding];
  int top = blockIdx.y * 32, left = blockIdx.x * 32;
  int tx = threadIdx.x;
  for (int r = threadIdx.y; r < 32; r += blockDim.y) {
    if (top + r < rows && left + tx < cols) tile[r][tx] = in[(top + r) * cols + left + tx];
  }
  __syncthreads();
  for (int c = threadIdx.y; c < 32; c += blockDim.y) {
    if (left + c < cols && top + tx < rows) out[(left + c) * rows + top + tx] = tile[tx][c];
  }
}

int main() {
  const float* numbers = random_floats(n);
  float* out = zeros<float>(n);

  const int count = 5'000'000;
  const Order* orders = filled<Order>(count, [](size_t i) {
    int id = scrambled(i) % 100'000;
    return Order{id, id % 500, 1 + id % 9, 0.01f * id, 0.0f, 1.5f, 0.2f};
  });
  const int* quantity = filled<int>(count, [](size_t i) { return 1 + scrambled(i) % 9; });
  TIMED(totals_from_records<<<(count + 255) / 256, 256>>>(orders, out, count));
  TIMED(totals_from_columns<<<1024, 256>>>(quantity, numbers, numbers + count, out, count));

  const int rows = 1 << 18;
  std::vector<int> starts{0}, owners;
  for (int row = 0; row < rows; row++) {
    owners.insert(owners.end(), 4 + scrambled(row) % 57, row);
    starts.push_back(owners.size());
  }
  const int entries = owners.size();
  const int* row_start = filled<int>(rows + 1, [&](size_t i) { return starts[i]; });
  const int* row_of = filled<int>(entries, [&](size_t k) { return owners[k]; });
  const int* columns = filled<int>(entries, [](size_t k) { return scrambled(k) % rows; });
  const SparseMatrix matrix{rows, row_start, columns, numbers};
  const float* x = random_floats(rows);
  TIMED(spmv_thread_per_row<<<rows / 128, 128>>>(matrix, x, out));
  TIMED(spmv_warp_per_row<<<rows / 8, 256>>>(matrix, x, out));
  TIMED(spmv_thread_per_entry<<<(entries + 255) / 256, 256>>>(matrix, row_of, x, out, entries));

  const int vocabulary = 50'000, width = 256, length = 65'536;
  const int* tokens = filled<int>(length, [](size_t i) { return scrambled(i) % vocabulary; });
  TIMED(embed_thread_per_token<<<length / 256, 256>>>(tokens, numbers, out, length, width));
  TIMED(embed_block_per_token<<<length, 128>>>(tokens, numbers, out, width));

  TIMED(transpose_direct<<<dim3(313, 188), dim3(16, 16)>>>(numbers, out, 3000, 5000));
  TIMED(transpose_tiled<0><<<dim3(157, 94), dim3(32, 16)>>>(numbers, out, 3000, 5000));
  TIMED(transpose_tiled<1><<<dim3(157, 94), dim3(32, 16)>>>(numbers, out, 3000, 5000));
  return finish();
}
