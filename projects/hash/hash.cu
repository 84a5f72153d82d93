// SHA-256 and RIPEMD-160. There is almost no memory to read, so the time goes on instructions. How many it
// takes depends on how much the compiler knows.
#include "ripemd160.cuh"
#include "search.cuh"
#include "tables.cuh"

__constant__ Sha256Tables sha256_in_memory = sha256_tables;

// A rotation is one funnel shift, which shifts the 64 bits x:x and keeps 32 of them.
__device__ uint32_t rotate_right(uint32_t x, unsigned bits) { return __funnelshift_r(x, x, bits); }

// The standard's functions, under its names.
__device__ uint32_t choice(uint32_t x, uint32_t y, uint32_t z) { return (x & y) ^ (~x & z); }
__device__ uint32_t majority(uint32_t x, uint32_t y, uint32_t z) { return (x & y) ^ (x & z) ^ (y & z); }
__device__ uint32_t big_sigma0(uint32_t x) {
  return rotate_right(x, 2) ^ rotate_right(x, 13) ^ rotate_right(x, 22);
}
__device__ uint32_t big_sigma1(uint32_t x) {
  return rotate_right(x, 6) ^ rotate_right(x, 11) ^ rotate_right(x, 25);
}
__device__ uint32_t sigma0(uint32_t x) { return rotate_right(x, 7) ^ rotate_right(x, 18) ^ x >> 3; }
__device__ uint32_t sigma1(uint32_t x) { return rotate_right(x, 17) ^ rotate_right(x, 19) ^ x >> 10; }

struct Sha256 {
  static constexpr bool is_big_endian = true;
  static __device__ Digest start() { return sha256_start(); }

  // When the loops are rolled, `w` is indexed by a variable, and so lives in local memory. When they are
  // unrolled, its 64 words can be in registers, and only 16 are in use at once.
  template <Style style>
  static __device__ void compress(Digest& state, const Block& block) {
    const uint32_t* k = tables_for<style>(sha256_in_memory, sha256_tables).constants;
    // practice: Mix the block into the state, by the README's formulas. They are section 6.2.2 of FIPS 180-4.
    //   Put `#pragma unroll(unrolling<style>)` above each loop over t. Once it is right, pass choice,
    //   majority and the big sigmas through by_other_pipe<style>. Only a timing on a GPU can check that part.
    //   Each thread of a one-dimensional launch calls this alone, for its own message. Spare threads have
    //   already returned.
    // budget rolled, unrolled, known_tables, known_length, both_pipes: atomics 0.1
    uint32_t w[64];
#pragma unroll
    for (int t = 0; t < 16; ++t) w[t] = block.words[t];
#pragma unroll(unrolling <style>)
    for (int t = 16; t < 64; ++t) w[t] = sigma1(w[t - 2]) + w[t - 7] + sigma0(w[t - 15]) + w[t - 16];

    auto [a, b, c, d, e, f, g, h] = state.words;
#pragma unroll(unrolling <style>)
    for (int t = 0; t < 64; ++t) {
      const uint32_t t1 =
          w[t] + k[t] + h + by_other_pipe<style>(choice(e, f, g)) + by_other_pipe<style>(big_sigma1(e));
      const uint32_t t2 = by_other_pipe<style>(majority(a, b, c)) + by_other_pipe<style>(big_sigma0(a));
      h = g, g = f, f = e, e = d + t1;  // when unrolled, these moves are free: they only rename registers
      d = c, c = b, b = a, a = t1 + t2;
    }
    const uint32_t mixed[] = {a, b, c, d, e, f, g, h};
#pragma unroll
    for (int i = 0; i < 8; ++i) state.words[i] += mixed[i];
    // end practice
  }
};

template <Style style>
void search(Hash& hash, unsigned block) {
  hash.is_sha256 ? launch_search<Sha256, style>(hash, block) : launch_search<Ripemd160, style>(hash, block);
}

int main(int argc, char** argv) {
  ladder::Exercise<Hash> exercise(argc, argv);
  constexpr ladder::Blocks blocks = ladder::any_blocks.up_to(256);  // so that a thread may have 255 registers
  exercise.rung("rolled", blocks, search<Style::rolled>);
  exercise.rung("unrolled", blocks, search<Style::unrolled>);
  exercise.rung("known_tables", blocks, search<Style::known_tables>);
  exercise.rung("known_length", blocks, search<Style::known_length>);
  exercise.rung("both_pipes", blocks, search<Style::both_pipes>);
  return exercise.run();
}
