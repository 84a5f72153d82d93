// One warp goes through some 150 patterns of addresses, at each width. The wide ones test the rule by which
// a card splits a request to shared memory, and serves twice the lanes if they share in pairs.
#include <random>
#include <vector>

constexpr int slots = 512, absent = -1;

// `zero` keeps the compiler from seeing that a lane loads what it has just stored.
template <class T>
__device__ void follow(const int* patterns, int count, int zero, const T* in, T* out) {
  __shared__ T staged[slots];
#pragma unroll 1
  for (int pattern = 0; pattern < count; ++pattern) {
    const int slot = patterns[32 * pattern + threadIdx.x];
    if (slot != absent) staged[slot] = in[slot];
    __syncthreads();
    if (slot != absent) out[slot] = staged[slot + zero];
    __syncthreads();
  }
}

__global__ void four_bytes(const int* patterns, int count, int zero, const float* in, float* out) {
  follow(patterns, count, zero, in, out);
}

__global__ void eight_bytes(const int* patterns, int count, int zero, const float2* in, float2* out) {
  follow(patterns, count, zero, in, out);
}

__global__ void sixteen_bytes(const int* patterns, int count, int zero, const float4* in, float4* out) {
  follow(patterns, count, zero, in, out);
}

std::vector<int> make_patterns() {
  std::vector<int> patterns;
  const auto add = [&](auto slot_of) {
    for (int lane = 0; lane < 32; ++lane) patterns.push_back(slot_of(lane));
  };
  for (const int stride : {1, 2, 3, 8, 16}) {
    for (const int n : {1, 2, 4, 9, 16}) {
      add([=](int lane) { return lane / n * stride; });
      add([=](int lane) { return lane % n * stride; });
      add([=](int lane) { return lane < n ? lane * stride : absent; });
      add([=](int lane) { return lane % n == 0 ? lane * stride : absent; });
    }
  }
  std::mt19937 random(1);
  for (const int shared_bit : {0, 1, 2, 4}) {
    for (int round = 0; round < 12; ++round) {
      int drawn[32];
      for (int& slot : drawn) slot = random() % (round % 3 ? 24 : 200);
      add([&](int lane) { return round % 2 && random() % 4 == 0 ? absent : drawn[lane & ~shared_bit]; });
    }
  }
  return patterns;
}

int main() {
  const std::vector<int> host = make_patterns();
  const int count = host.size() / 32;
  int* patterns;
  float4 *in, *out;
  cudaMalloc(&patterns, host.size() * sizeof(int));
  cudaMalloc(&in, slots * sizeof(float4));
  cudaMalloc(&out, slots * sizeof(float4));
  cudaMemcpy(patterns, host.data(), host.size() * sizeof(int), cudaMemcpyHostToDevice);
  cudaMemset(in, 0, slots * sizeof(float4));
  four_bytes<<<1, 32>>>(patterns, count, 0, &in->x, &out->x);
  eight_bytes<<<1, 32>>>(patterns, count, 0, reinterpret_cast<float2*>(in), reinterpret_cast<float2*>(out));
  sixteen_bytes<<<1, 32>>>(patterns, count, 0, in, out);
  return cudaDeviceSynchronize() != cudaSuccess;
}
