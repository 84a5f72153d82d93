// What an exported lesson has for those parts of the harness that need a library, or the command line.
#include <harness/memory.hpp>
#include <ladder/exercise.hpp>
#include <ladder/image.hpp>
#include <ladder/problems/product_reference.hpp>
#include <ladder/sound.hpp>

namespace ladder {
namespace {

// It stands in for cuBLAS. The host checks a sample of its results.
__global__ void multiply_plainly(const float* a, const float* b, float* c, size_t m, size_t n, size_t k) {
  const size_t index = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index >= m * n) return;
  float sum = 0;
  for (size_t i = 0; i < k; ++i) sum += a[index / n * k + i] * b[i * n + index % n];
  c[index] = sum;
}

}  // namespace

bool ProductReference::multiply_with_library() {
  Buffers borrowed;
  const float *left = a.upload(borrowed, "a", m * k), *right = b.upload(borrowed, "b", k * n);
  auto* c = borrowed.output<float>("c", m * n);
  multiply_plainly<<<blocks_for(m * n, 256), 256>>>(left, right, c, m, n, k);
  expected_ = download(c, m * n);
  return true;
}

void allow_shared(const void* kernel, size_t dynamic_bytes) {
  if (cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, dynamic_bytes) == cudaSuccess)
    return;
  cudaGetLastError();
  throw Skip("it needs more shared memory than a block has here");
}

double Case::real(const std::string& option, double, double) const { return std::stod(text(option)); }

// An allocation that does not fit fails by itself.
void require_room_for_array(Footprint) {}
void require_memory(const std::string&, Footprint) {}

// A rung is timed whole, however long it takes.
void keep_pace(double) {}
void part(const char*) {}
void stamped_parts(const std::vector<const char*>&, const unsigned long long*) {}
void on_timeline(const char*, cudaStream_t, const std::function<void()>& queue_work) { queue_work(); }

// There is no output file.
void require_picture_name(const std::string&, bool) {}
bool is_named_gif(const std::string&) { return false; }
bool is_named_wav(const std::string&) { return false; }

}  // namespace ladder
