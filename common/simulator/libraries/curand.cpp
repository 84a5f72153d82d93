// cuRAND's host API.
#include <fmt/format.h>

#include <bit>
#include <cstring>
#include <memory>

#include "../runtime/queue.hpp"
#include "handles.hpp"
#include "random_sequence.hpp"
#include "xorwow_skip.hpp"

using namespace ladder::simulator;
using ladder::simulator::random::Sequence;

struct curandGenerator_st {
  bool is_philox, is_on_host;
  cudaStream_t stream = nullptr;
  uint64_t seed = 0, offset = 0;
  std::shared_ptr<Sequence> sequence{};  // The first draw makes it. Work in a stream shares it.
};

namespace ladder::simulator::random {

// The engine answers this call for kernels, and this answers it for the host.
Words __ladder_xorwow_skip(Words words, unsigned long long subsequences, unsigned long long steps) {
  return std::bit_cast<Words>(skip_xorwow(std::bit_cast<XorshiftWords>(words), subsequences, steps));
}

}  // namespace ladder::simulator::random

namespace {

using Generators = Handles<curandGenerator_st>;

// Many programs ignore the status, so the reason goes to stderr.
curandStatus_t reject(const char* name, curandStatus_t status, const char* reason) {
  fmt::print(stderr, "{} returns status {}: {}.\n", name, static_cast<int>(status), reason);
  return status;
}

template <class Use>
curandStatus_t answer(const char* name, curandGenerator_t generator, Use use) {
  if (!Generators::is_live(generator))
    return reject(name, CURAND_STATUS_NOT_INITIALIZED,
                  "the generator was never created, or it has been destroyed");
  if constexpr (std::is_void_v<decltype(use())>) {
    use();
    return CURAND_STATUS_SUCCESS;
  } else {
    return use();
  }
}

curandStatus_t create(const char* name, curandGenerator_t* generator, curandRngType_t type, bool is_on_host) {
  if (generator == nullptr)
    return reject(name, CURAND_STATUS_INITIALIZATION_FAILED, "the place for the generator is a null pointer");
  const bool is_philox = type == CURAND_RNG_PSEUDO_PHILOX4_32_10;
  if (!is_philox && type != CURAND_RNG_PSEUDO_DEFAULT && type != CURAND_RNG_PSEUDO_XORWOW)
    return reject(name, CURAND_STATUS_TYPE_ERROR, "the simulator has only the XORWOW and Philox generators");
  *generator = Generators::create({is_philox, is_on_host});
  return CURAND_STATUS_SUCCESS;
}

// `draw` returns one number, or a vector of two.
template <class T, class Draw>
curandStatus_t generate(const char* name, curandGenerator_t generator, T* out, size_t n, Draw draw) {
  return answer(name, generator, [&] {
    constexpr size_t width = std::is_class_v<decltype(draw(nullptr))> ? 2 : 1;
    if (n % width != 0)
      return reject(name, CURAND_STATUS_LENGTH_NOT_MULTIPLE,
                    "normal numbers come in pairs, so n must be even");
    if (!generator->sequence)
      generator->sequence =
          std::make_shared<Sequence>(generator->is_philox, generator->seed, generator->offset);
    const auto fill = [n, draw, sequence = generator->sequence](T* numbers) {
      for (size_t i = 0; i < n; i += width) {
        const auto result = draw(sequence.get());
        std::memcpy(numbers + i, &result, sizeof(result));
        sequence->end_result();
      }
    };
    if (generator->is_on_host) {
      fill(out);
      return CURAND_STATUS_SUCCESS;
    }
    const cudaError_t error = enqueue(
        generator->stream, {name, {}, {{out, n * sizeof(T), fmt::format("the output ({} numbers)", n)}}, [=] {
                              fill(host_view(out, n));
                            }});
    return error == cudaSuccess ? CURAND_STATUS_SUCCESS : CURAND_STATUS_PREEXISTING_FAILURE;
  });
}

}  // namespace

curandStatus_t curandGetVersion(int* version) {
  *version = CURAND_VERSION;
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandCreateGenerator(curandGenerator_t* generator, curandRngType_t type) {
  return create(__func__, generator, type, false);
}

curandStatus_t curandCreateGeneratorHost(curandGenerator_t* generator, curandRngType_t type) {
  return create(__func__, generator, type, true);
}

curandStatus_t curandDestroyGenerator(curandGenerator_t generator) {
  return answer(__func__, generator, [&] { Generators::destroy(generator); });
}

curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream) {
  return answer(__func__, generator, [&] { generator->stream = stream; });
}

curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator, unsigned long long seed) {
  return answer(__func__, generator, [&] {
    generator->seed = seed;
    generator->sequence.reset();
  });
}

curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset) {
  return answer(__func__, generator, [&] {
    generator->offset = offset;
    generator->sequence.reset();
  });
}

curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t ordering) {
  if (ordering < CURAND_ORDERING_PSEUDO_BEST || ordering > CURAND_ORDERING_PSEUDO_DYNAMIC)
    return reject(__func__, CURAND_STATUS_OUT_OF_RANGE,
                  "the ordering is not one for a pseudorandom generator");
  return answer(__func__, generator, [&] { generator->sequence.reset(); });
}

// cuRAND offers this only so that a program can choose when to pay for the set-up.
curandStatus_t curandGenerateSeeds(curandGenerator_t generator) {
  return answer(__func__, generator, [] {});
}

curandStatus_t curandGenerate(curandGenerator_t generator, unsigned* out, size_t n) {
  return generate(__func__, generator, out, n, [](Sequence* sequence) { return curand(sequence); });
}

curandStatus_t curandGenerateUniform(curandGenerator_t generator, float* out, size_t n) {
  return generate(__func__, generator, out, n, [](Sequence* sequence) { return curand_uniform(sequence); });
}

curandStatus_t curandGenerateUniformDouble(curandGenerator_t generator, double* out, size_t n) {
  return generate(__func__, generator, out, n,
                  [](Sequence* sequence) { return curand_uniform_double(sequence); });
}

curandStatus_t curandGeneratePoisson(curandGenerator_t generator, unsigned* out, size_t n, double lambda) {
  if (!(lambda > 0)) return reject(__func__, CURAND_STATUS_OUT_OF_RANGE, "lambda must be positive");
  return generate(__func__, generator, out, n,
                  [=](Sequence* sequence) { return curand_poisson(sequence, lambda); });
}

curandStatus_t curandGenerateNormal(curandGenerator_t generator, float* out, size_t n, float mean,
                                    float deviation) {
  return generate(__func__, generator, out, n, [=](Sequence* sequence) {
    const float2 z = curand_normal2(sequence);
    return float2{mean + deviation * z.x, mean + deviation * z.y};
  });
}

curandStatus_t curandGenerateNormalDouble(curandGenerator_t generator, double* out, size_t n, double mean,
                                          double deviation) {
  return generate(__func__, generator, out, n, [=](Sequence* sequence) {
    const double2 z = curand_normal2_double(sequence);
    return double2{mean + deviation * z.x, mean + deviation * z.y};
  });
}

curandStatus_t curandGenerateLogNormal(curandGenerator_t generator, float* out, size_t n, float mean,
                                       float deviation) {
  return generate(__func__, generator, out, n,
                  [=](Sequence* sequence) { return curand_log_normal2(sequence, mean, deviation); });
}

curandStatus_t curandGenerateLogNormalDouble(curandGenerator_t generator, double* out, size_t n, double mean,
                                             double deviation) {
  return generate(__func__, generator, out, n,
                  [=](Sequence* sequence) { return curand_log_normal2_double(sequence, mean, deviation); });
}
