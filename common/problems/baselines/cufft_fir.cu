#include <cufft.h>

#include <algorithm>
#include <bit>
#include <ladder/baselines/cufft_fir.hpp>
#include <ladder/blocks.hpp>

namespace ladder {
namespace {

constexpr unsigned block = 256;

// Pieces begin `hop` samples apart, and each gives `hop` correct samples. Its other samples wrap round.
struct Pieces {
  explicit Pieces(const Fir& fir)
      : length(std::clamp<int>(std::bit_ceil(8u * fir.tap_count), 1024, 16384)),
        bins(length / 2 + 1),
        hop((length - fir.tap_count + 1) / 4 * 4),
        each(blocks_for(fir.frames + fir.tap_count / 2, hop)),
        count(each * fir.channels) {}

  int length, bins, hop, each, count;
};

// Copies the channels end to end, with silence before each. A thread moves four samples.
__global__ void lay_out(Fir fir, Pieces pieces, float4* line) {
  const int own = blockIdx.x * blockDim.x + threadIdx.x, fours = pieces.each * pieces.hop / 4;
  if (own >= fours) return;
  const auto sample = [&](int offset) {
    const int frame = 4 * own + offset - fir.tap_count / 2;
    return frame >= 0 && frame < fir.frames ? fir.in[blockIdx.y * fir.pitch + frame] : 0;
  };
  line[size_t{blockIdx.y} * fours + own] = make_float4(sample(0), sample(1), sample(2), sample(3));
}

// Multiplies each spectrum by the conjugate of the taps' spectrum, since the taps are not reversed. It also
// divides by the length, which cuFFT leaves to its caller.
__global__ void multiply(cufftComplex* spectra, const cufftComplex* response, Pieces pieces) {
  cufftComplex* own = spectra + size_t{blockIdx.x} * pieces.bins;
  const float scale = 1.0f / pieces.length;
#pragma unroll 4
  for (int bin = threadIdx.x; bin < pieces.bins; bin += blockDim.x) {
    const cufftComplex a = own[bin], b = __ldg(response + bin);
    own[bin] = {scale * (a.x * b.x + a.y * b.y), scale * (a.y * b.x - a.x * b.y)};
  }
}

__global__ void join(const float* results, Pieces pieces, Fir fir) {
  const int frame = 4 * (blockIdx.x * blockDim.x + threadIdx.x);
  if (frame >= fir.frames) return;
  const size_t piece = blockIdx.y * pieces.each + frame / pieces.hop;
  *reinterpret_cast<float4*>(fir.out + blockIdx.y * fir.pitch + frame) =
      *reinterpret_cast<const float4*>(results + piece * pieces.length + frame % pieces.hop);
}

void require(cufftResult result) {
  if (result != CUFFT_SUCCESS) throw Skip("cuFFT refuses this case with status " + std::to_string(result));
}

class Plan {
 public:
  Plan(cufftType type, int length, int in_step, int out_step, int count) {
    require(cufftPlanMany(&handle_, 1, &length, &length, 1, in_step, &length, 1, out_step, type, count));
  }
  ~Plan() { cufftDestroy(handle_); }
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;

  operator cufftHandle() const { return handle_; }

 private:
  cufftHandle handle_{};
};

// The plans, the memory and the taps' transform are made once, as a program that filtered often would.
class Convolver {
 public:
  explicit Convolver(const Fir& fir) : fir_(fir), pieces_(fir) {
    check(cudaMemcpy(results_, fir.taps, fir.tap_count * sizeof(float), cudaMemcpyDeviceToDevice));
    const Plan once(CUFFT_R2C, pieces_.length, pieces_.length, pieces_.bins, 1);
    require(cufftExecR2C(once, results_, response_));
    check(cudaDeviceSynchronize());
  }

  void run() {
    const dim3 line_grid(blocks_for(pieces_.each * pieces_.hop, 4 * block), fir_.channels);
    lay_out<<<line_grid, block>>>(fir_, pieces_, reinterpret_cast<float4*>(line_));
    require(cufftExecR2C(forward_, line_, spectra_));
    multiply<<<pieces_.count, block>>>(spectra_, response_, pieces_);
    require(cufftExecC2R(back_, spectra_, results_));
    join<<<dim3(blocks_for(fir_.frames, 4 * block), fir_.channels), block>>>(results_, pieces_, fir_);
  }

 private:
  template <class T>
  T* zeros(size_t count) {
    void* array = memory_.emplace_back(allocate_device(count * sizeof(T))).get();
    check(cudaMemset(array, 0, count * sizeof(T)));
    return static_cast<T*>(array);
  }

  Fir fir_;
  Pieces pieces_;
  std::vector<DeviceMemory> memory_;
  float* line_ = zeros<float>(size_t{1} * pieces_.count * pieces_.hop + pieces_.length);
  float* results_ = zeros<float>(size_t{1} * pieces_.count * pieces_.length);
  cufftComplex* spectra_ = zeros<cufftComplex>(size_t{1} * pieces_.count * pieces_.bins);
  cufftComplex* response_ = zeros<cufftComplex>(pieces_.bins);
  Plan forward_{CUFFT_R2C, pieces_.length, pieces_.hop, pieces_.bins, pieces_.count};
  Plan back_{CUFFT_C2R, pieces_.length, pieces_.bins, pieces_.length, pieces_.count};
};

}  // namespace

Baseline cufft_fir(const Fir& fir) {
  try {
    return {"cufft", Kind::library, [convolver = std::make_shared<Convolver>(fir)] { convolver->run(); }};
  } catch (const Skip&) {
    return Baseline::missing("cufft", Kind::library, "cuFFT cannot plan this case");
  } catch (const UsageError&) {
    return Baseline::missing("cufft", Kind::library, "its memory does not fit beside this case");
  }
}

}  // namespace ladder
