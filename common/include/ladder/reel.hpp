// A GIF writer: it collects full-colour images as frames.
#pragma once

#include <ladder/image.hpp>

namespace ladder {

class Reel {
 public:
  // Returns the integer factor that shrinks an image to at most 640 pixels each way.
  static size_t shrinkage(const Image& picture);

  void add(const Image& picture);  // Records a frame, without its alpha.

  // Writes the GIF, with a palette of the 256 colours that suit the frames best. Throws UsageError.
  void save(const std::string& path) const;

 private:
  std::vector<Image> frames_;
};

}  // namespace ladder
