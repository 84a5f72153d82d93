#include <gif_lib.h>

#include <bit>
#include <ladder/errors.hpp>
#include <ladder/files.hpp>
#include <ladder/gif.hpp>
#include <memory>

namespace ladder {
namespace {

int append(GifFileType* gif, const GifByteType* bytes, int count) {
  static_cast<std::string*>(gif->UserData)->append(reinterpret_cast<const char*>(bytes), count);
  return count;
}

bool put_palette(GifFileType* gif, const Animation& animation) {
  std::vector<GifColorType> colors;
  colors.reserve(animation.palette.size());
  for (const auto& [red, green, blue] : animation.palette) colors.push_back({red, green, blue});
  const ColorMapObject map{static_cast<int>(colors.size()), std::countr_zero(colors.size()), false,
                           colors.data()};
  return EGifPutScreenDesc(gif, animation.width, animation.height, 8, 0, &map);
}

// The format has no field for this. Every viewer honours the extension that Netscape made up.
bool put_endless_loop(GifFileType* gif) {
  constexpr std::string_view owner = "NETSCAPE2.0", for_ever{"\1\0\0", 3};
  return EGifPutExtensionLeader(gif, APPLICATION_EXT_FUNC_CODE) &&
         EGifPutExtensionBlock(gif, owner.size(), owner.data()) &&
         EGifPutExtensionBlock(gif, for_ever.size(), for_ever.data()) && EGifPutExtensionTrailer(gif);
}

// The pixels are a copy, since giflib writes to them.
bool put_frame(GifFileType* gif, const Animation& animation, std::vector<uint8_t> pixels) {
  const GraphicsControlBlock control{DISPOSE_DO_NOT, false, animation.hundredths_per_frame,
                                     NO_TRANSPARENT_COLOR};
  GifByteType extension[4];
  const auto length = static_cast<int>(EGifGCBToExtension(&control, extension));
  return EGifPutExtension(gif, GRAPHICS_EXT_FUNC_CODE, length, extension) &&
         EGifPutImageDesc(gif, 0, 0, animation.width, animation.height, false, nullptr) &&
         EGifPutLine(gif, pixels.data(), static_cast<int>(pixels.size()));
}

}  // namespace

void save_gif(const std::string& path, const Animation& animation) {
  std::string bytes;
  const auto close = [](GifFileType* gif) { EGifCloseFile(gif, nullptr); };
  std::unique_ptr<GifFileType, decltype(close)> gif(EGifOpen(&bytes, append, nullptr));
  if (!gif) throw std::bad_alloc();
  EGifSetGifVersion(gif.get(), true);
  bool is_whole = put_palette(gif.get(), animation) && put_endless_loop(gif.get());
  for (const auto& frame : animation.frames) is_whole = is_whole && put_frame(gif.get(), animation, frame);
  if (!is_whole) throw UsageError(path + ": cannot be written as a GIF");
  gif.reset();  // which adds the last byte
  write_file(path, bytes, FileKind::animation);
}

}  // namespace ladder
