#include <nppi_arithmetic_and_logical_operations.h>
#include <nppi_color_conversion.h>
#include <nppi_data_exchange_and_initialization.h>
#include <nppi_filtering_functions.h>

#include <climits>
#include <ladder/baselines/npp_filters.hpp>
#include <ladder/baselines/npp_gray.hpp>

namespace ladder {
namespace {

NppStreamContext default_stream_context() {
  NppStreamContext context{};
  context.nMultiProcessorCount = device_attribute(cudaDevAttrMultiProcessorCount);
  context.nMaxThreadsPerMultiProcessor = device_attribute(cudaDevAttrMaxThreadsPerMultiProcessor);
  context.nMaxThreadsPerBlock = device_attribute(cudaDevAttrMaxThreadsPerBlock);
  context.nSharedMemPerBlock = device_attribute(cudaDevAttrMaxSharedMemoryPerBlock);
  context.nCudaDevAttrComputeCapabilityMajor = device_attribute(cudaDevAttrComputeCapabilityMajor);
  context.nCudaDevAttrComputeCapabilityMinor = device_attribute(cudaDevAttrComputeCapabilityMinor);
  return context;
}

// `call(context)` works on an image of `bytes`.
Baseline npp(const char* name, size_t bytes, const std::function<NppStatus(NppStreamContext)>& call) {
  if (bytes > INT_MAX) return Baseline::missing(name, Kind::library, "NPP's offsets are 32-bit");
  return {name, Kind::library, [call, context = default_stream_context()] {
            const NppStatus status = call(context);
            if (status < NPP_SUCCESS)
              throw Skip("NPP refuses this image with status " + std::to_string(status));
          }};
}

NppiSize size_of(size_t width, size_t height) { return {static_cast<int>(width), static_cast<int>(height)}; }

size_t bytes_of(Rows rows) { return size_t{3} * rows.stride * rows.height; }

}  // namespace

Baseline npp_gray(const uint8_t* rgb, uint8_t* gray, size_t width, size_t height,
                  std::array<float, 3> weights) {
  return npp("npp", 3 * width * height, [=, size = size_of(width, height)](NppStreamContext context) {
    return nppiColorToGray_8u_C3C1R_Ctx(rgb, 3 * size.width, gray, size.width, size, weights.data(), context);
  });
}

Baseline npp_invert(const uint8_t* in, uint8_t* out, size_t row_bytes, size_t height) {
  return npp("npp", row_bytes * height, [=, size = size_of(row_bytes, height)](NppStreamContext context) {
    return nppiNot_8u_C1R_Ctx(in, size.width, out, size.width, size, context);
  });
}

Baseline npp_blur(const uint8_t* in, uint8_t* out, size_t width, size_t height, size_t pitch, int radius) {
  const int step = static_cast<int>(pitch);
  return npp("npp", pitch * height, [=, size = size_of(width, height)](NppStreamContext context) {
    return nppiFilterBoxBorder_8u_C3R_Ctx(in, step, size, {0, 0}, out, step, size,
                                          {2 * radius + 1, 2 * radius + 1}, {radius, radius},
                                          NPP_BORDER_REPLICATE, context);
  });
}

Baseline npp_blur_advanced(const uint8_t* in, uint8_t* out, size_t width, size_t height, size_t pitch,
                           int radius) {
  const int step = static_cast<int>(pitch);
  const NppiSize size = size_of(width, height);
  int scratch_bytes = 0;
  if (16 * width * height > INT_MAX ||
      nppiFilterBoxBorderAdvancedGetDeviceBufferSize(size, 3, &scratch_bytes) < NPP_SUCCESS) {
    return Baseline::missing("npp_advanced", Kind::library, "NPP's scratch memory has a 32-bit size");
  }
  return npp("npp_advanced", pitch * height,
             [=, scratch = allocate_device(scratch_bytes)](NppStreamContext context) {
               return nppiFilterBoxBorderAdvanced_8u_C3R_Ctx(
                   in, step, size, {0, 0}, out, step, size, {2 * radius + 1, 2 * radius + 1},
                   {radius, radius}, NPP_BORDER_REPLICATE, static_cast<Npp8u*>(scratch.get()), context);
             });
}

Baseline npp_gauss(const uint8_t* in, uint8_t* out, Rows rows, const float* weights, int taps) {
  return npp("npp", bytes_of(rows), [=, size = size_of(rows.width, rows.height)](NppStreamContext context) {
    return nppiFilterGaussAdvancedBorder_8u_C3R_Ctx(in, 3 * rows.stride, size, {0, 0}, out, 3 * rows.stride,
                                                    size, taps, weights, NPP_BORDER_REPLICATE, context);
  });
}

Baseline npp_two_passes(const uint8_t* in, uint8_t* out, Rows rows, const float* weights, int taps) {
  const NppiSize size = size_of(rows.width, rows.height);
  const int step = 3 * rows.stride;
  const auto call = [=, scratch = allocate_device(bytes_of(rows))](NppStreamContext context) {
    auto* between = static_cast<Npp8u*>(scratch.get());
    const NppStatus status = nppiFilterRowBorder32f_8u_C3R_Ctx(
        in, step, size, {0, 0}, between, step, size, weights, taps, taps / 2, NPP_BORDER_REPLICATE, context);
    if (status < NPP_SUCCESS) return status;
    return nppiFilterColumnBorder32f_8u_C3R_Ctx(between, step, size, {0, 0}, out, step, size, weights, taps,
                                                taps / 2, NPP_BORDER_REPLICATE, context);
  };
  return npp("npp_two_passes", bytes_of(rows), call);
}

Baseline npp_sobel(const uint8_t* in, uint8_t* out, Rows rows, std::array<float, 3> weights) {
  const NppiSize size = size_of(rows.width, rows.height);
  const int stride = rows.stride;
  return npp("npp", bytes_of(rows), [=, scratch = allocate_device(bytes_of(rows))](NppStreamContext context) {
    auto* sums = static_cast<Npp16s*>(scratch.get());
    auto* gray = reinterpret_cast<Npp8u*>(sums + stride * size.height);
    NppStatus status =
        nppiColorToGray_8u_C3C1R_Ctx(in, 3 * stride, gray, stride, size, weights.data(), context);
    if (status < NPP_SUCCESS) return status;
    status = nppiGradientVectorSobelBorder_8u16s_C1R_Ctx(
        gray, stride, size, {0, 0}, nullptr, 0, nullptr, 0, sums, 2 * stride, nullptr, 0, size,
        NPP_MASK_SIZE_3_X_3, nppiNormL1, NPP_BORDER_REPLICATE, context);
    return status < NPP_SUCCESS ? status
                                : nppiConvert_16s8u_C1R_Ctx(sums, 2 * stride, out, stride, size, context);
  });
}

Baseline npp_sharpen(const uint8_t* in, uint8_t* out, Rows rows) {
  return npp("npp", bytes_of(rows), [=, size = size_of(rows.width, rows.height)](NppStreamContext context) {
    return nppiFilterSharpenBorder_8u_C3R_Ctx(in, 3 * rows.stride, size, {0, 0}, out, 3 * rows.stride, size,
                                              NPP_BORDER_REPLICATE, context);
  });
}

Baseline npp_crossfade(const uint8_t* first, const uint8_t* second, uint8_t* out, Rows rows, int mix) {
  const int step = 3 * rows.stride;
  return npp("npp", bytes_of(rows),
             [=, size = size_of(3 * rows.width, rows.height)](NppStreamContext context) {
               return nppiAlphaCompC_8u_C1R_Ctx(first, step, 255 - mix, second, step, mix, out, step, size,
                                                NPPI_OP_ALPHA_PLUS, context);
             });
}

}  // namespace ladder
