// Owners of device memory.
#pragma once

#include <ladder/arrays.hpp>
#include <ladder/case.hpp>
#include <memory>
#include <string>
#include <vector>

namespace ladder {

using DeviceMemory = std::shared_ptr<void>;

// Throws a UsageError that begins with `what`, unless that much memory is free.
void require_memory(const std::string& what, Footprint footprint);

// Throws UsageError, before allocating, if that much is not free.
DeviceMemory allocate_device(size_t bytes);

// Allocates memory that the host can use. The result frees it.
using HostAllocator = std::shared_ptr<void> (*)(size_t bytes);
std::shared_ptr<void> allocate_pinned(size_t bytes);

// A problem's arrays, each between two guard bands that show a write past its ends.
class Buffers {
 public:
  template <class T, class ValueAt>
  const T* input(const char* name, size_t count, const ValueAt& value_at) {
    auto* array = static_cast<T*>(add(name, count, sizeof(T), false));
    fill_device(array, count, value_at);
    remember(buffers_.back());
    return array;
  }

  template <class T>
  const T* input(const char* name, const std::vector<T>& values) {
    return static_cast<const T*>(add_copy(name, values.data(), values.size(), sizeof(T)));
  }

  template <class T>
  T* output(const char* name, size_t count) {
    return static_cast<T*>(add(name, count, sizeof(T), true));
  }

  // An output that a rung updates in place. Before each check it is filled with the input `start`, and not
  // with poison.
  template <class T>
  T* in_place(const char* name, const T* start) {
    return static_cast<T*>(add_in_place(name, start));
  }

  // Memory that only some rungs need. Such a rung asks for it each time that it runs, and the first call,
  // which is never timed, allocates it. The rung is skipped if it does not fit.
  template <class T>
  T* scratch(const char* name, size_t count) {
    return static_cast<T*>(use_scratch(name, count, sizeof(T)));
  }

  // Returns a twin of the array in host memory, for rungs that start and end on the host. An array may have a
  // twin for each allocator. The first call makes it, and the twin that was last asked for is the one judged.
  template <class T>
  T* host_twin(T* array, HostAllocator allocate = allocate_pinned) {
    return static_cast<T*>(use_twin(array, allocate));
  }

  // Replaces an input, for a simulation that advances. Any other change to an input is a mistake.
  void overwrite_input(const void* input, const void* source);

  // These copy each array that is updated in place from its start, and to its start.
  void restore_starts();
  void advance_starts();
  bool is_in_place(const void* array) const { return find(array).start != nullptr; }

  size_t device_bytes() const;                // without scratch
  size_t scratch_bytes() const;               // that a rung has asked for since prepare()
  std::vector<Footprint> footprints() const;  // of each array

  // Both throw UsageError unless the pointer is the start of one of these arrays.
  size_t bytes_of(const void* array) const { return find(array).bytes; }
  std::string name_of(const void* array) const { return find(array).name; }

  // Copies the outputs' twins to the device, where they are judged like any kernel's.
  void adopt_twin_outputs();

  // Fills the outputs with `poison`, so that no rung inherits an answer, and refills the guard bands.
  void prepare(unsigned char poison);
  Mistake find_stray_write() const;
  Mistake find_changed_input() const;

  template <class Visit>
  void for_each_array(const Visit& visit) const {
    for (const Buffer& buffer : buffers_) visit(buffer.name, buffer.array, buffer.is_output);
  }

  // Turns guard bands on or off for later buffers. Bands hide an overrun from compute-sanitizer, which sees
  // only whole allocations.
  static void use_guard_bands(bool use);

 private:
  struct Buffer {
    std::string name;
    DeviceMemory memory;
    unsigned char* array;
    size_t bytes, element_bytes, band_bytes;
    unsigned char paint;
    bool is_output;
    std::vector<unsigned char> original{};  // the start of an input
    unsigned char* twin_of = nullptr;       // for a host twin, its array on the device
    const void* start = nullptr;            // for an output that is updated in place, its input
    HostAllocator allocator = nullptr;      // for a host twin, what made it
    bool is_scratch = false, is_in_use = false, is_judged_twin = false;
  };

  void* add(const char* name, size_t count, size_t element_bytes, bool is_output,
            HostAllocator allocator = nullptr);
  void* add_copy(const char* name, const void* values, size_t count, size_t element_bytes);
  void* add_in_place(const char* name, const void* start);
  void add_twin(const void* array, HostAllocator allocate);
  void* use_twin(const void* array, HostAllocator allocate);
  void* use_scratch(const char* name, size_t count, size_t element_bytes);
  const Buffer& find(const void* array) const;
  static void fill(const Buffer& buffer, unsigned char* start, unsigned char value, size_t bytes);
  static void paint_bands(const Buffer& buffer);
  static void remember(Buffer& input);

  std::vector<Buffer> buffers_;
};

}  // namespace ladder
