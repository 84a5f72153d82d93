// Day 2: a Caesar cipher, with its bandwidth measured by hand and set beside the copies that it needs.
#include <cstdio>
#include <ladder/baselines/pcie_copy.hpp>
#include <ladder/exercise.hpp>
#include <ladder/files.hpp>

// ---- The problem ----

struct Cipher : ladder::Problem {
  size_t length;
  unsigned shift;  // The shift is from 0 to 25, and is already reversed for --decrypt.
  const uint8_t* in;
  uint8_t* out;

  static ladder::Description describe() {
    using ladder::Option;
    std::vector<ladder::Case> awkward = ladder::awkward_lengths();
    for (const char* places : {"0", "1", "25", "-27"}) awkward.push_back({{4099}, {{"--shift", places}}});
    awkward.push_back({{4099}, {{"--decrypt", ""}}});
    return {.name = "cipher",
            .title = "Caesar cipher",
            .standard = {{{1 << 30}}},
            .most_on_cpu = 1 << 25,
            .awkward = awkward,
            .options = {Option::input_text("--text", "Text to encrypt or decrypt; the result is printed"),
                        Option::integer("--shift", "Places to move each letter", 3, -1000000, 1000000),
                        Option::flag("--decrypt", "Move the letters back")},
            .input_help = "Any file; only its bytes from a to z change",
            .output_help = "Where to write the result"};
  }

  explicit Cipher(const ladder::Case& chosen) : is_typed_(chosen.has("--text")), random_(chosen.seed) {
    if (!chosen.is_generated())
      text_ =
          is_typed_ ? chosen.text("--text") : ladder::read_file(chosen.input_file, ladder::two_to_the(32));
    length = chosen.is_generated() ? chosen.size.count() : text_.size();
    const long long places = chosen.has("--decrypt") ? -chosen.integer("--shift") : chosen.integer("--shift");
    shift = (places % 26 + 26) % 26;
    in = buffers.input<uint8_t>("in", length, [this](size_t i) { return byte_at(i); });
    out = output<uint8_t>("out", length);
  }

  // The reference looks each letter up in a rotated alphabet, so it shares no arithmetic with the kernels.
  ladder::Mistake find_mistake(ladder::Kind) const override {
    const std::string alphabet = "abcdefghijklmnopqrstuvwxyz";
    const std::string turned = alphabet.substr(shift) + alphabet.substr(0, shift);
    uint8_t table[256];
    for (int byte = 0; byte < 256; ++byte) table[byte] = byte;
    for (int letter = 0; letter < 26; ++letter) table['a' + letter] = turned[letter];
    return ladder::compare("out", out, length, [&](size_t i) { return table[byte_at(i)]; });
  }

  ladder::Work work() const override { return {.bytes = 2 * length, .items = length}; }
  ladder::Facts input() const override {
    return {{"bytes", static_cast<long long>(length)}, {"shift", shift}};
  }
  ladder::Facts answer() const override {
    if (is_typed_) return {{"text", result()}};
    return {{"byte_sum", ladder::sum_of<long long>(out, length)}};
  }
  std::vector<ladder::Baseline> baselines() override { return {ladder::pcie_copy(length)}; }
  void write_output(const std::string& path) const override { ladder::write_file(path, result()); }

 private:
  // Generated text is mostly letters, as prose is, with all the other bytes among them.
  uint8_t byte_at(size_t index) const {
    if (!text_.empty()) return text_[index];
    const uint64_t bits = random_.bits(index);
    return bits % 4 == 0 ? bits >> 8 : 'a' + (bits >> 8) % 26;
  }

  std::string result() const {
    std::string text(length, '\0');
    ladder::check(cudaMemcpy(text.data(), out, length, cudaMemcpyDeviceToHost));
    return text;
  }

  bool is_typed_;
  ladder::Random random_;
  std::string text_;  // It is empty when the text is generated.
};

// ---- The solutions ----

// __device__ marks a function that kernels call.
// `shift` is from 0 to 25. Decryption is the same rotation, by 26 - shift.
__device__ uint8_t rotate_letter(uint8_t byte, unsigned shift) {
  if (byte < 'a' || byte > 'z') return byte;
  const unsigned moved = byte + shift;
  return moved > 'z' ? moved - 26 : moved;
}

__global__ void cipher_one_byte(const uint8_t* in, uint8_t* out, size_t length, unsigned shift) {
  // practice: There is a thread for each byte, and perhaps a few more. Turn this thread's with rotate_letter.
  // budget one_byte: requests 2, sectors 2
  const size_t index = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index < length) out[index] = rotate_letter(in[index], shift);
  // end practice
}

// A register holds four bytes, so they are taken out, rotated and put back one at a time.
__device__ unsigned rotate_word(unsigned word, unsigned shift) {
  unsigned rotated = 0;
  // practice: Turn each byte of `word` with rotate_letter, and put it in the same place in `rotated`.
  for (int bit = 0; bit < 32; bit += 8) rotated |= unsigned{rotate_letter(word >> bit, shift)} << bit;
  // end practice
  return rotated;
}

__global__ void cipher_sixteen_bytes(const uint8_t* in, uint8_t* out, size_t length, unsigned shift) {
  // practice: There is a thread for every 16 bytes. Move them as one uint4, whose four words are x, y, z and
  //   w, and turn those with rotate_word. The text may end part of the way through a thread's 16.
  // budget sixteen_bytes: requests 0.125, sectors 2
  const size_t first = 16 * (size_t{blockIdx.x} * blockDim.x + threadIdx.x);
  if (first + 16 <= length) {
    const uint4 words = *reinterpret_cast<const uint4*>(in + first);  // four unsigned ints
    *reinterpret_cast<uint4*>(out + first) =
        make_uint4(rotate_word(words.x, shift), rotate_word(words.y, shift), rotate_word(words.z, shift),
                   rotate_word(words.w, shift));
  } else {
    for (size_t index = first; index < length; ++index) out[index] = rotate_letter(in[index], shift);
  }
  // end practice
}

using ladder::check;  // day 1's check, except that it throws

// An event is a timestamp that the GPU takes when it reaches that point in its queue of work.
// A host clock round a launch would time only the queueing.
void print_bandwidth(const char* step, cudaEvent_t start, cudaEvent_t stop, size_t bytes_moved) {
  float milliseconds = 0;
  check(cudaEventSynchronize(stop));
  check(cudaEventElapsedTime(&milliseconds, start, stop));
  if (!ladder::on_gpu) return;  // The simulator's speed says nothing about a GPU's.
  std::printf("  %-16s %8.3f ms %8.1f GB/s\n", step, milliseconds, bytes_moved / (milliseconds * 1e6));
}

bool time_by_hand() {
  constexpr size_t length = ladder::on_gpu ? 64 << 20 : 1 << 20;
  constexpr unsigned block = 256, grid = length / (16 * block);
  std::string text(length, 'z');
  uint8_t *in, *out;
  check(cudaMalloc(&in, length));
  check(cudaMalloc(&out, length));
  cudaEvent_t start, copied_in, ciphered, copied_out;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&copied_in));
  check(cudaEventCreate(&ciphered));
  check(cudaEventCreate(&copied_out));

  for (int run = 0; run < 2; ++run) {  // The first run is a warm-up: it also pays for loading the kernel.
    check(cudaEventRecord(start));
    check(cudaMemcpy(in, text.data(), length, cudaMemcpyHostToDevice));
    check(cudaEventRecord(copied_in));
    cipher_sixteen_bytes<<<grid, block>>>(in, out, length, 1);
    check(cudaGetLastError());
    check(cudaEventRecord(ciphered));
    check(cudaMemcpy(text.data(), out, length, cudaMemcpyDeviceToHost));
    check(cudaEventRecord(copied_out));
  }

  const bool is_right = text.find_first_not_of('b') == std::string::npos;
  std::printf("By hand: %zu MiB of z, shifted twice by 1, %s all b\n", length >> 20,
              is_right ? "is" : "is not");
  print_bandwidth("copy to the GPU", start, copied_in, length);
  print_bandwidth("kernel", copied_in, ciphered, 2 * length);  // each byte is read and written
  print_bandwidth("copy back", ciphered, copied_out, length);

  for (cudaEvent_t event : {start, copied_in, ciphered, copied_out}) check(cudaEventDestroy(event));
  check(cudaFree(in));
  check(cudaFree(out));
  return is_right;
}

int main(int argc, char** argv) {
  ladder::Exercise<Cipher> exercise(argc, argv);
  exercise.demonstration(time_by_hand);
  exercise.rung("one_byte", ladder::any_blocks, [](Cipher& text, unsigned block) {
    const unsigned grid = ladder::blocks_for(text.length, block);
    cipher_one_byte<<<grid, block>>>(text.in, text.out, text.length, text.shift);
  });
  exercise.rung("sixteen_bytes", ladder::any_blocks, [](Cipher& text, unsigned block) {
    const unsigned grid = ladder::blocks_for(text.length, 16 * block);
    cipher_sixteen_bytes<<<grid, block>>>(text.in, text.out, text.length, text.shift);
  });
  return exercise.run();
}
