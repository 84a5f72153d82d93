// Reads a GIF back with giflib's decoder.
#pragma once

#include <gif_lib.h>

#include <ladder/gif.hpp>
#include <memory>
#include <support/catch.hpp>

inline ladder::Animation read_gif(const std::string& path) {
  const auto close = [](GifFileType* gif) { DGifCloseFile(gif, nullptr); };
  const std::unique_ptr<GifFileType, decltype(close)> gif(DGifOpenFileName(path.c_str(), nullptr));
  if (!gif || DGifSlurp(gif.get()) != GIF_OK) throw std::runtime_error(path + " is not a whole GIF");

  ladder::Animation read{gif->SWidth, gif->SHeight};
  for (int i = 0; i < gif->SColorMap->ColorCount; ++i) {
    const GifColorType color = gif->SColorMap->Colors[i];
    read.palette.push_back({color.Red, color.Green, color.Blue});
  }
  for (int i = 0; i < gif->ImageCount; ++i) {
    const GifByteType* pixels = gif->SavedImages[i].RasterBits;
    read.frames.emplace_back(pixels, pixels + read.width * read.height);
  }
  GraphicsControlBlock control{};
  DGifSavedExtensionToGCB(gif.get(), gif->ImageCount - 1, &control);
  read.hundredths_per_frame = control.DelayTime;
  return read;
}
