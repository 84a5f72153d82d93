// The blur on the host, by a method that no kernel uses: a summed-area table.
#pragma once

#include <ladder/image.hpp>

class BoxSums {
 public:
  explicit BoxSums(const ladder::Image& picture);

  // The result has three bytes a pixel. Where the window overhangs, `cut` averages fewer pixels, and
  // `repeated` counts the edge pixels several times, as NPP does.
  enum class Border { cut, repeated };
  std::vector<uint8_t> blurred(int radius, Border border) const;

 private:
  struct Span {
    size_t begin, end;
    unsigned times;  // how many times each of its pixels counts
  };
  using Spans = std::vector<Span>;
  static void cover(Spans& spans, size_t centre, size_t radius, size_t length, Border border);

  // Returns the sum of all pixels above and to the left. It may overflow, but differences are still right.
  unsigned corner(size_t x, size_t y, size_t channel) const {
    return table_[3 * (y * (width_ + 1) + x) + channel];
  }

  size_t width_, height_;
  std::vector<unsigned> table_;
};
