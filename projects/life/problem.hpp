// Generations of Life on a torus. The state is a bit for each cell, though a rung may use another form while
// it runs.
#pragma once

#include <ladder/life_pattern.hpp>
#include <ladder/simulation.hpp>

// Cell x of a row is bit x % 32 of its word x / 32. The bits past the row's end are 0.
struct Torus {
  int width, height, words;  // in a row

  __host__ __device__ size_t word_at(int word, int y) const { return static_cast<size_t>(y) * words + word; }
  __host__ __device__ size_t byte_at(int x, int y) const { return static_cast<size_t>(y) * width + x; }
  __host__ __device__ unsigned cell_in(const unsigned* row, int x) const { return row[x / 32] >> x % 32 & 1; }
};

// The next place round a ring, each way.
__host__ __device__ inline int before(int place, int period) { return (place == 0 ? period : place) - 1; }
__host__ __device__ inline int after(int place, int period) { return place + 1 == period ? 0 : place + 1; }

class Life : public ladder::SimulationOf<unsigned> {
 public:
  static constexpr int oldest = 14;  // the greatest age that has its own colour

  Torus torus;
  ladder::LifeRule rule;
  uint8_t *bytes, *spare_bytes;  // room for the rungs that keep a byte for each cell

  static ladder::Description describe();
  explicit Life(const ladder::Case& chosen);

  ladder::Work work() const override;
  ladder::Facts input() const override;
  ladder::Facts answer() const override;

  void keep_ages();
  void advance(int count, const ladder::RunRung& run_rung) override;
  void draw(const ladder::Canvas& canvas) const override;  // in picture.cu

 private:
  Life(const ladder::Case& chosen, const std::optional<ladder::LifePattern>& pattern);

  void read(const void* state, ladder::Patch& patch) const override;
  void solve(ladder::Patch& patch) const override;
  double tolerance() const override { return 0; }
  long long population_of(const unsigned* state) const;
  void grow_older();  // in picture.cu

  long long first_population_;
  uint8_t* ages_ = nullptr;
  ladder::DeviceMemory age_memory_;
};
