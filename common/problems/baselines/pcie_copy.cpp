#include <algorithm>
#include <ladder/baselines/pcie_copy.hpp>

namespace ladder {
namespace {

// One direction's two ends, and the stream that copies between them.
struct Route {
  std::shared_ptr<void> host, device;
  cudaStream_t stream = nullptr;
};

// Pinned memory is scarce, and the rate is flat long before this length.
size_t piece_of(size_t bytes) { return std::min(bytes, two_to_the(28)); }

std::optional<Route> make_route(size_t bytes) {
  void* pinned = nullptr;
  if (cudaMallocHost(&pinned, piece_of(bytes)) == cudaSuccess)
    return Route{{pinned, cudaFreeHost}, allocate_device(piece_of(bytes))};
  cudaGetLastError();  // Clear the error, or the next rung would be blamed.
  return std::nullopt;
}

void copy_both_ways(size_t bytes, const Route& in, const Route& out) {
  for (size_t done = 0; done < bytes; done += piece_of(bytes)) {
    const size_t length = std::min(piece_of(bytes), bytes - done);
    check(cudaMemcpyAsync(in.device.get(), in.host.get(), length, cudaMemcpyHostToDevice, in.stream));
    check(cudaMemcpyAsync(out.host.get(), out.device.get(), length, cudaMemcpyDeviceToHost, out.stream));
  }
}

Baseline without_route(const char* name) {
  return Baseline::missing(name, Kind::ceiling, on_gpu ? "no pinned memory to be had" : "needs a GPU");
}

}  // namespace

Baseline pcie_copy(size_t bytes) {
  const std::optional<Route> route = on_gpu ? make_route(bytes) : std::nullopt;
  if (!route) return without_route("pcie_copy");
  return {"pcie_copy", Kind::ceiling, [=] { copy_both_ways(bytes, *route, *route); }, 2 * bytes};
}

Baseline duplex_copy(size_t bytes) {
  std::optional<Route> in = on_gpu ? make_route(bytes) : std::nullopt;
  std::optional<Route> out = in ? make_route(bytes) : std::nullopt;
  if (!in || !out) return without_route("duplex_copy");
  // The stopwatch's events are in the default stream, which waits for streams that cudaStreamCreate makes.
  check(cudaStreamCreate(&in->stream));
  check(cudaStreamCreate(&out->stream));
  const std::shared_ptr<void> in_owner(in->stream, cudaStreamDestroy),
      out_owner(out->stream, cudaStreamDestroy);
  return {"duplex_copy", Kind::ceiling,
          [bytes, in = *in, out = *out, in_owner, out_owner] { copy_both_ways(bytes, in, out); }, 2 * bytes};
}

}  // namespace ladder
