#include <fmt/format.h>
#include <sndfile.h>

#include <algorithm>
#include <cmath>
#include <ladder/files.hpp>
#include <ladder/sound.hpp>
#include <memory>

namespace ladder {
namespace {

using SoundFile = std::unique_ptr<SNDFILE, decltype(&sf_close)>;

// libsndfile works on these bytes, so that files.hpp alone touches the disk.
struct FileInMemory {
  std::string bytes;
  sf_count_t place = 0, pretended_bytes = 0;

  static FileInMemory& at(void* file) { return *static_cast<FileInMemory*>(file); }
  static sf_count_t length(void* file) { return std::ssize(at(file).bytes) + at(file).pretended_bytes; }
  static sf_count_t tell(void* file) { return at(file).place; }

  static sf_count_t seek(sf_count_t offset, int whence, void* file) {
    const sf_count_t from = whence == SEEK_CUR ? tell(file) : whence == SEEK_END ? length(file) : 0;
    return offset < -from || offset > SF_COUNT_MAX - from ? -1 : at(file).place = from + offset;
  }

  static sf_count_t read(void* to, sf_count_t count, void* file) {
    auto& [bytes, place, pretended_bytes] = at(file);
    const size_t copied =
        bytes.copy(static_cast<char*>(to), count, std::min<sf_count_t>(place, std::ssize(bytes)));
    place += static_cast<sf_count_t>(copied);
    return static_cast<sf_count_t>(copied);
  }

  static sf_count_t write(const void* from, sf_count_t count, void* file) {
    auto& [bytes, place, pretended_bytes] = at(file);
    bytes.resize(std::max(length(file), place + count));
    std::copy_n(static_cast<const char*>(from), count, &bytes[place]);
    place += count;
    return count;
  }

  SoundFile open(int mode, SF_INFO& info) {
    SF_VIRTUAL_IO calls{length, seek, read, write, tell};
    return {sf_open_virtual(&calls, mode, &info, this), sf_close};
  }
};

bool is_deep(int format) {
  constexpr int deep[] = {SF_FORMAT_PCM_24,  SF_FORMAT_PCM_32,  SF_FORMAT_FLOAT,  SF_FORMAT_DOUBLE,
                          SF_FORMAT_ALAC_20, SF_FORMAT_ALAC_24, SF_FORMAT_ALAC_32};
  return std::ranges::count(deep, format & SF_FORMAT_SUBMASK) > 0;
}

// A piece at a time, since a header may claim any length.
std::vector<float> samples_in(SNDFILE* file, const SF_INFO& info) {
  const auto too_long = [] { return UsageError("more samples than the limit of 2^28"); };
  const bool knows_length = info.frames < SF_COUNT_MAX;
  if (knows_length && static_cast<size_t>(info.frames) > most_sound_samples / info.channels) throw too_long();
  std::vector<float> samples, piece(4096 * info.channels);
  while (const sf_count_t count = sf_read_float(file, piece.data(), std::ssize(piece))) {
    if (sf_error(file)) break;
    if (samples.size() + count > most_sound_samples) throw too_long();
    samples.insert(samples.end(), piece.begin(), piece.begin() + count);
  }
  if (sf_error(file)) throw UsageError(fmt::format("damaged or cut short: {}", sf_strerror(file)));
  return samples;
}

// libsndfile cuts a header's claim down to the file's length, so it is asked again about a file that seems
// long enough. A recorder that did not know the length claims the most that it can, which counts as nothing.
size_t frames_claimed(FileInMemory& memory, SF_INFO info) {
  constexpr int uncompressed[] = {SF_FORMAT_WAV,  SF_FORMAT_WAVEX, SF_FORMAT_RF64, SF_FORMAT_W64,
                                  SF_FORMAT_AIFF, SF_FORMAT_AU,    SF_FORMAT_CAF};
  if (std::ranges::count(uncompressed, info.format & SF_FORMAT_TYPEMASK) > 0) {
    memory.place = 0;
    memory.pretended_bytes = 2 * most_sound_file_bytes;
    if (SF_INFO again{}; memory.open(SFM_READ, again)) info = again;
  }
  return static_cast<size_t>(info.frames) < most_sound_samples / info.channels ? info.frames : 0;
}

std::string summary_of(const Sound& sound, size_t claimed) {
  const auto seconds = [&](size_t frames) { return static_cast<double>(frames) / sound.rate; };
  std::string text = fmt::format("{} of {} at {} Hz, {:.3f} s", plural(sound.frames(), "frame"),
                                 plural(sound.channels, "channel"), sound.rate, seconds(sound.frames()));
  if (claimed <= sound.frames()) return text;
  const size_t missing = claimed - sound.frames();
  return text + fmt::format("; cut short, with {} of {} frames missing, {:.3f} s", missing, claimed,
                            seconds(missing));
}

}  // namespace

Sound decode_sound(const std::string& path, std::string bytes, std::optional<size_t> channel) {
  return naming_file(path, [&] {
    FileInMemory memory{std::move(bytes)};
    SF_INFO info{};
    const SoundFile file = memory.open(SFM_READ, info);
    if (!file)
      throw UsageError(fmt::format("not a sound that libsndfile can read: {}", sf_strerror(nullptr)));
    Sound sound{samples_in(file.get(), info), info.samplerate, static_cast<size_t>(info.channels),
                is_deep(info.format)};
    if (sound.frames() == 0) throw UsageError("the sound has no samples");
    const auto wild =
        std::ranges::find_if(sound.samples, [](float sample) { return !(std::abs(sample) <= 1e20f); });
    if (wild != sound.samples.end()) {
      throw UsageError(fmt::format("frame {} holds {}, which is not a valid sample",
                                   (wild - sound.samples.begin()) / info.channels, *wild));
    }
    if (channel > sound.channels)
      throw UsageError(fmt::format("there is no channel {}; the last is {}", *channel, sound.channels));
    const std::string summary = summary_of(sound, frames_claimed(memory, info));
    note_input(
        {path, FileKind::sound, channel ? fmt::format("{}; channel {} taken", summary, *channel) : summary});
    return channel ? Sound{sound.channel(*channel - 1), sound.rate} : std::move(sound);
  });
}

Sound load_sound(const std::string& path) {
  return decode_sound(path, read_file(path, most_sound_file_bytes));
}

bool is_named_wav(const std::string& path) { return extension_of(path) == ".wav"; }

void save_wav(const std::string& path, const Sound& sound) {
  const bool needs_floats =
      sound.is_deep || std::ranges::any_of(sound.samples, [](float sample) { return std::abs(sample) > 1; });
  SF_INFO info{.samplerate = sound.rate,
               .channels = static_cast<int>(sound.channels),
               .format = SF_FORMAT_WAV | (needs_floats ? SF_FORMAT_FLOAT : SF_FORMAT_PCM_16)};
  FileInMemory memory;
  SoundFile file = memory.open(SFM_WRITE, info);
  if (!file) throw UsageError(fmt::format("{}: cannot be written: {}", path, sf_strerror(nullptr)));
  if (needs_floats) {
    sf_write_float(file.get(), sound.samples.data(), std::ssize(sound.samples));
  } else {  // libsndfile divides by 32,768 but multiplies by 32,767, which would change what it had read
    std::vector<short> levels(sound.samples.size());
    std::ranges::transform(sound.samples, levels.begin(),
                           [](float sample) { return std::min(std::lround(32768 * sample), 32767L); });
    sf_write_short(file.get(), levels.data(), std::ssize(levels));
  }
  file.reset();  // which completes the header
  write_file(path, memory.bytes, FileKind::sound);
}

}  // namespace ladder
