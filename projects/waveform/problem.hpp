// A line plot of far more samples than it has pixels. Within a column of pixels the line covers everything
// from its lowest point there to its highest, so those two numbers are all that the image needs.
#pragma once

#include <cmath>
#include <ladder/exercise.hpp>

struct alignas(8) Range {
  float low = INFINITY, high = -INFINITY;

  __host__ __device__ void add(Range other) {
    low = fminf(low, other.low);
    high = fmaxf(high, other.high);
  }
  __host__ __device__ void add(float sample) { add({sample, sample}); }
};

// The samples within a column, and where the line crosses its two edges.
struct Column {
  size_t begin, end;
  Range edges;
};

// A place is counted in samples from the first, and may lie between two.
struct Plot {
  const float* samples;
  size_t count;
  double from, to;  // the places of the image's edges
  int columns;
  Range* ranges;  // one for each column

  __host__ __device__ float line_at(double place) const {
    const auto before = static_cast<size_t>(place);
    const auto part = static_cast<float>(place - static_cast<double>(before));
    return before + 1 < count ? (1 - part) * samples[before] + part * samples[before + 1]
                              : samples[count - 1];
  }

  __host__ __device__ Column column(int index) const {
    const double each = (to - from) / columns, left = from + index * each, right = fmin(left + each, to);
    Range edges;
    edges.add(line_at(left));
    edges.add(line_at(right));
    return {static_cast<size_t>(ceil(left)), static_cast<size_t>(right) + 1, edges};
  }
};

// Columns to tint, and the colour. A colour is a word with red in its lowest byte.
struct Tint {
  int begin = 0, end = 0;
  unsigned color = 0;
};

class Waveform : public ladder::Problem {
 public:
  Plot plot;
  Plot host_plot;  // the same, in the host's memory
  float* staging;  // room on the GPU for all the samples
  int rate;        // of the sound, or the usual one

  static ladder::Description describe();
  explicit Waveform(const ladder::Case& chosen);

  ladder::Work work() const override;
  ladder::Facts input() const override;
  ladder::Facts answer() const override;
  ladder::Mistake find_mistake(ladder::Kind kind) const override;
  void write_output(const std::string& path) const override;

  Range shown() const;                                                    // of all the columns
  void draw(unsigned* pixels, int height, Range scale, Tint tint) const;  // in picture.cu

 private:
  std::vector<Range> expected_;
  float peak_;
};
