// Pictures in full colour, gathered to be a GIF.
#pragma once

#include <ladder/image.hpp>

namespace ladder {

class Reel {
 public:
  // The whole factor by which a picture is shrunk, to be at most 640 pixels each way.
  static size_t shrinkage(const Image& picture);

  void add(const Image& picture);  // without its alpha

  // In the 256 colours that suit the frames best. Throws UsageError.
  void save(const std::string& path) const;

 private:
  std::vector<Image> frames_;
};

}  // namespace ladder
