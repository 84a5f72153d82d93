// Merges two sorted arrays into one. A thread cannot tell from its index which inputs are its own, so it
// finds them with a binary search.
#include <cuda_pipeline.h>

#include <algorithm>
#include <climits>
#include <ladder/baselines/cub_blocks.hpp>
#include <ladder/exercise.hpp>

// ---- The problem ----

// A key's lowest bits may be a tag, which plays no part in the order. Tags make equal keys distinguishable,
// so the check can tell whether a merge is stable.
struct Order {
  unsigned tag_mask;

  // Returns whether x must come before y.
  __host__ __device__ bool operator()(unsigned x, unsigned y) const { return (x | tag_mask) < y; }
};

// Two sorted arrays, in global or in shared memory.
struct Inputs {
  const unsigned *a, *b;
  unsigned a_count, b_count;
  Order is_before;

  __host__ __device__ unsigned count() const { return a_count + b_count; }
};

struct Merge : ladder::Problem {
  Inputs inputs;
  unsigned* merged;

  static ladder::Description describe() {
    using ladder::Option;
    Option first = Option::integer("--first", "The length of the first input, a (default: half of --size)", 0,
                                   0, INT_MAX);
    first.preset.clear();
    std::vector<ladder::Case> awkward = ladder::awkward_lengths();
    for (const char* keys : {"few", "equal", "a_first", "b_first"}) {
      awkward.push_back({{33}, {{"--keys", keys}}});
      awkward.push_back({{30011}, {{"--keys", keys}}});
    }
    for (const char* length : {"0", "1", "37", "29974", "30010", "30011"})
      awkward.push_back({{30011}, {{"--keys", "few"}, {"--first", length}}});
    return {
        .name = "merge",
        .title = "Merge of two sorted arrays",
        .standard = {{{1 << 28}}},
        .awkward = awkward,
        .footprint = {.device_bytes = 8, .host_bytes = 8},
        .options = {first,
                    Option::choice(
                        "--keys",
                        "The generated keys: random; few different values; all equal; or the smallest all in "
                        "a, or all in b. With few or equal, each key has a tag, so CUB does not run",
                        {"random", "few", "equal", "a_first", "b_first"})},
        .explained = {4 * 512 * 23}};  // This is four whole tiles of the last rung.
  }

  explicit Merge(const ladder::Case& chosen) {
    const size_t count = chosen.size.count();
    if (count > INT_MAX) throw ladder::UsageError("--size: a merge has fewer than 2^31 keys");
    const size_t a_count = chosen.has("--first") ? chosen.integer("--first") : count / 2;
    if (a_count > count)
      throw ladder::UsageError("--first must be at most --size, which is " + chosen.size.text());
    const std::string& keys = chosen.text("--keys");
    const Order order{keys == "few" ? 0x0fffffffu : keys == "equal" ? UINT_MAX : 0};

    // Rising keys are dealt to a and b, each with a chance in proportion to the room that the array has left.
    std::vector<unsigned> a, b;
    a.reserve(a_count), b.reserve(count - a_count);
    const ladder::Random random(chosen.seed);
    for (size_t k = 0; k < count; ++k) {
      const uint64_t bits = random.bits(k), noise = bits & UINT_MAX;
      const unsigned key = ((k << 32) + noise) / count;
      const size_t draw = keys == "a_first"   ? 0
                          : keys == "b_first" ? count - k - 1
                                              : (bits >> 32) * (count - k) >> 32;
      (draw < a_count - a.size() ? a : b).push_back((key & ~order.tag_mask) | (noise & order.tag_mask));
    }
    inputs = {buffers.input("a", a), buffers.input("b", b), static_cast<unsigned>(a.size()),
              static_cast<unsigned>(b.size()), order};
    merged = output<unsigned>("merged", count);

    // std::merge is stable: of equal keys, a's come first, and each array's keep their order.
    expected_.resize(count);
    std::merge(a.begin(), a.end(), b.begin(), b.end(), expected_.begin(), order);
  }

  ladder::Mistake find_mistake(ladder::Kind) const override {
    ladder::Mistake mistake =
        ladder::compare("merged", merged, inputs.count(), [&](size_t k) { return expected_[k]; });
    if (mistake && inputs.is_before.tag_mask)
      *mistake += "; this case has equal keys, of which a's must come first";
    return mistake;
  }
  ladder::Facts input() const override {
    return {{"keys_in_a", inputs.a_count}, {"keys_in_b", inputs.b_count}};
  }
  std::vector<ladder::Baseline> baselines() override {
    if (inputs.is_before.tag_mask) return {};  // CUB is given the plain order of integers.
    return {ladder::cub_merge(inputs.a, inputs.a_count, inputs.b, inputs.b_count, merged)};
  }

 private:
  std::vector<unsigned> expected_;
};

// ---- The solutions ----

// The first k outputs are the first i keys of a and the first k - i keys of b. This returns that i, which is
// called the *co-rank* of k. k is from 0 to in.count().
__device__ unsigned co_rank(const Inputs& in, unsigned k) {
  // practice: Find i with a binary search, and use in.is_before(x, y) to compare keys. Of equal keys, a's
  //   come first. Either array may be shorter than k, or empty.
  // budget co_rank: requests 16
  unsigned low = k - min(k, in.b_count), high = min(k, in.a_count);
  while (low < high) {
    // a[i] is among the first k outputs unless the key of b that would take its place comes before it.
    const unsigned i = (low + high) / 2;
    if (in.is_before(in.b[k - 1 - i], in.a[i])) {
      high = i;
    } else {
      low = i + 1;
    }
  }
  return low;
  // end practice
}

// One thread writes the `length` outputs from the k-th on to out[0], out[1], ..., as a CPU would.
__device__ void merge_serially(const Inputs& in, unsigned k, unsigned length, unsigned* out) {
  // practice: Use co_rank to find where to start in a and in b, and then take the smaller key each time. Of
  //   equal keys, take a's. Stop after `length` keys or at output in.count(), which k may already be past.
  // budget tiled: sectors 42
  if (k >= in.count()) return;
  unsigned i = co_rank(in, k), j = k - i;
  for (unsigned step = 0; step < min(length, in.count() - k); ++step) {
    const bool takes_b = i == in.a_count || (j < in.b_count && in.is_before(in.b[j], in.a[i]));
    out[step] = takes_b ? in.b[j++] : in.a[i++];
  }
  // end practice
}

constexpr unsigned keys_per_thread = 8;

// Each thread searches and merges in global memory. Neither its loads nor its stores are coalesced.
__global__ void merge_by_co_rank(Inputs in, unsigned* merged) {
  const unsigned k = (blockIdx.x * blockDim.x + threadIdx.x) * keys_per_thread;
  merge_serially(in, k, keys_per_thread, merged + k);
}

// A block's outputs are a *tile*. The co-ranks of the tile's two ends say which keys of a and b it needs.
__device__ Inputs inputs_of_tile(const Inputs& in, unsigned tile_keys, unsigned a_begin, unsigned a_end) {
  const unsigned begin = blockIdx.x * tile_keys, count = min(tile_keys, in.count() - begin);
  return {in.a + a_begin, in.b + (begin - a_begin), a_end - a_begin, count - (a_end - a_begin), in.is_before};
}

// Copies a tile's keys into shared memory, with coalesced loads. The whole block must call it.
__device__ Inputs load_tile(const Inputs& tile, unsigned* keys) {
  unsigned *a = keys, *b = keys + tile.a_count;
  for (unsigned i = threadIdx.x; i < tile.a_count; i += blockDim.x) a[i] = tile.a[i];
  for (unsigned j = threadIdx.x; j < tile.b_count; j += blockDim.x) b[j] = tile.b[j];
  __syncthreads();
  return {a, b, tile.a_count, tile.b_count, tile.is_before};
}

// Two threads search in global memory for the whole block. Each thread then searches and merges in shared
// memory.
__global__ void merge_tiles(Inputs in, unsigned* merged) {
  extern __shared__ unsigned keys[];
  __shared__ unsigned co_ranks[2];
  const unsigned tile_keys = blockDim.x * keys_per_thread, begin = blockIdx.x * tile_keys;
  if (threadIdx.x < 2) co_ranks[threadIdx.x] = co_rank(in, min(begin + threadIdx.x * tile_keys, in.count()));
  __syncthreads();

  const Inputs tile = load_tile(inputs_of_tile(in, tile_keys, co_ranks[0], co_ranks[1]), keys);
  const unsigned k = threadIdx.x * keys_per_thread;
  merge_serially(tile, k, keys_per_thread, merged + begin + k);
}

// The merge path rungs do all the tiles' searches at once, in a kernel of their own, so that no block sits
// idle during its search. Tile t takes the keys of a from co_ranks[t] up to co_ranks[t + 1].
//
// This binary search builds i from ever smaller steps, and takes each step that does not pass the co-rank.
// Its long steps are multiples of the tile's size, so all the searches probe the same few keys, which stay in
// the cache. co_rank's probes would differ from tile to tile.
__global__ void partition(Inputs in, unsigned tile_keys, unsigned tiles, unsigned* co_ranks) {
  const unsigned tile = blockIdx.x * blockDim.x + threadIdx.x;
  if (tile > tiles) return;
  const unsigned k = min(tile * tile_keys, in.count()), low = k - min(k, in.b_count),
                 high = min(k, in.a_count);
  unsigned i = 0, step = tile_keys;
  while (step <= in.a_count) step *= 2;
  while (step > 1) {
    step = (step + 1) / 2;
    const unsigned tried = i + step;
    if (tried <= low || (tried <= high && !in.is_before(in.b[k - tried], in.a[tried - 1]))) i = tried;
  }
  co_ranks[tile] = i;
}

// The threads merge into shared memory, so that the block's stores can be coalesced too. Each takes an odd
// number of keys, so that a warp's 32 results fall in 32 different banks.
constexpr unsigned path_keys = 11;

__global__ void merge_path(Inputs in, const unsigned* co_ranks, unsigned* merged) {
  extern __shared__ unsigned keys[];
  const unsigned tile_keys = blockDim.x * path_keys, k = threadIdx.x * path_keys;
  const Inputs tile =
      load_tile(inputs_of_tile(in, tile_keys, co_ranks[blockIdx.x], co_ranks[blockIdx.x + 1]), keys);
  unsigned* results = keys + tile_keys;
  merge_serially(tile, k, path_keys, results + k);
  __syncthreads();
  for (unsigned i = threadIdx.x; i < tile.count(); i += blockDim.x)
    merged[blockIdx.x * tile_keys + i] = results[i];
}

// The last rung is merge_path with fewer instructions for each key. More keys for each thread mean fewer
// searches, but more registers. On an H100, 19 to 31 are within 1% of each other.
constexpr unsigned vectorised_keys = 23;
constexpr unsigned spare_keys = 8;  // Each array's copy has up to 3 for alignment, and a sentinel.

// Starts to copy keys into shared memory, 16 bytes at a time, and returns where they will be. That is the
// first place from `to` on which is aligned like `from`. A *sentinel* follows them, which is before no key.
__device__ unsigned* start_copy(const unsigned* from, unsigned count, unsigned* to) {
  to += (reinterpret_cast<uintptr_t>(from) - reinterpret_cast<uintptr_t>(to)) / 4 % 4;
  const unsigned head = min(count, static_cast<unsigned>(-reinterpret_cast<uintptr_t>(from) / 4 % 4));
  const unsigned tail = head + (count - head) / 4 * 4, thread = threadIdx.x;
  for (unsigned i = head + 4 * thread; i < tail; i += 4 * blockDim.x)
    __pipeline_memcpy_async(to + i, from + i, 16);
  if (thread < head) __pipeline_memcpy_async(to + thread, from + thread, 4);
  if (tail + thread < count) __pipeline_memcpy_async(to + tail + thread, from + tail + thread, 4);
  if (thread == 0) to[count] = UINT_MAX;
  return to;
}

__global__ void merge_vectorised(Inputs in, const unsigned* co_ranks, unsigned* merged) {
  extern __shared__ uint4 vectors[];
  auto* keys = reinterpret_cast<unsigned*>(vectors);
  const unsigned tile_keys = blockDim.x * vectorised_keys, k = threadIdx.x * vectorised_keys;
  unsigned* out = merged + blockIdx.x * tile_keys;

  // 1. The copies pass through no registers, and all of them are in flight at once.
  Inputs tile = inputs_of_tile(in, tile_keys, co_ranks[blockIdx.x], co_ranks[blockIdx.x + 1]);
  unsigned* a_copy = start_copy(tile.a, tile.a_count, keys);
  tile.b = start_copy(tile.b, tile.b_count, a_copy + tile.a_count + 1);
  tile.a = a_copy;
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();

  // Only the last tile can be short, so the others need no test for the end of the output.
  if (tile.count() < tile_keys) return merge_serially(tile, k, vectorised_keys, out + k);

  // 2. Each thread merges into registers. It holds the next key of each array, so a step has one load. The
  // sentinel saves the test for the end of b. The test for a stays, since a's sentinel would win a tie.
  const unsigned i = co_rank(tile, k);
  const unsigned *a = tile.a + i, *b = tile.b + (k - i), *a_end = tile.a + tile.a_count;
  unsigned a_key = *a, b_key = *b, results[vectorised_keys];
#pragma unroll
  for (unsigned& result : results) {
    const bool takes_b = a == a_end || in.is_before(b_key, a_key);
    result = takes_b ? b_key : a_key;
    a += !takes_b, b += takes_b;
    const unsigned next = *(takes_b ? b : a);
    a_key = takes_b ? a_key : next;
    b_key = takes_b ? next : b_key;
  }
  __syncthreads();

  // 3. The results take the inputs' place in shared memory, and leave it 16 bytes at a time.
#pragma unroll
  for (unsigned step = 0; step < vectorised_keys; ++step) keys[k + step] = results[step];
  __syncthreads();
  for (unsigned v = threadIdx.x; v < tile_keys / 4; v += blockDim.x)
    reinterpret_cast<uint4*>(out)[v] = vectors[v];
}

template <class Kernel>
void partition_and_merge(Merge& m, Kernel merge, unsigned block, unsigned tile_keys, unsigned shared_keys) {
  const unsigned tiles = ladder::blocks_for(m.inputs.count(), tile_keys);
  auto* co_ranks = m.buffers.scratch<unsigned>("co_ranks", tiles + 1);
  ladder::part("partition");
  partition<<<ladder::blocks_for(tiles + 1, 128), 128>>>(m.inputs, tile_keys, tiles, co_ranks);
  ladder::part("merge");
  merge<<<tiles, block, ladder::ask_for_shared(merge, shared_keys * sizeof(unsigned))>>>(m.inputs, co_ranks,
                                                                                         m.merged);
}

int main(int argc, char** argv) {
  ladder::Exercise<Merge> exercise(argc, argv);
  constexpr ladder::Blocks blocks = ladder::whole_warp_blocks.up_to(512);
  exercise.rung("co_rank", blocks, [](Merge& m, unsigned block) {
    merge_by_co_rank<<<ladder::blocks_for(m.inputs.count(), block * keys_per_thread), block>>>(m.inputs,
                                                                                               m.merged);
  });
  exercise.rung("tiled", blocks, [](Merge& m, unsigned block) {
    const unsigned tile_keys = block * keys_per_thread,
                   tiles = ladder::blocks_for(m.inputs.count(), tile_keys);
    merge_tiles<<<tiles, block, tile_keys * sizeof(unsigned)>>>(m.inputs, m.merged);
  });
  exercise.rung("merge_path", blocks, [](Merge& m, unsigned block) {
    partition_and_merge(m, merge_path, block, block * path_keys, 2 * block * path_keys);
  });
  exercise.rung("vectorised", blocks.preferring(512), [](Merge& m, unsigned block) {
    partition_and_merge(m, merge_vectorised, block, block * vectorised_keys,
                        block * vectorised_keys + spare_keys);
  });
  return exercise.run();
}
