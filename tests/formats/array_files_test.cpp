// IDX and safetensors files, whole and damaged.
#include <ladder/errors.hpp>
#include <ladder/idx_file.hpp>
#include <ladder/safetensors_file.hpp>
#include <random>
#include <support/catch.hpp>
#include <support/scratch.hpp>

using namespace ladder;
using namespace std::string_literals;

namespace {

// Every part of the file must be refused. With any one byte changed it must be refused, or be consistent.
template <class Load>
void check_damage(const std::string& whole, Load load) {
  const Scratch scratch;
  for (size_t length = 0; length < whole.size(); ++length)
    CHECK_THROWS_AS(load(scratch.write("a", whole.substr(0, length))), UsageError);
  std::mt19937 random(1);
  for (int trial = 0; trial < 300; ++trial) {
    std::string damaged = whole;
    damaged[random() % whole.size()] = static_cast<char>(random());
    try {
      const Tensor tensor = load(scratch.write("a", damaged));
      CHECK(tensor.values.size() == tensor.shape.count());
    } catch (const UsageError& error) {
      CHECK(std::string(error.what()).starts_with(scratch.path("a")));
    }
  }
}

}  // namespace

TEST_CASE("an IDX file is big-endian") {
  const std::string file = "\0\0\x0b\2\0\0\0\1\0\0\0\2"s + "\1\2\xff\xfe";
  const Tensor tensor = load_idx_or_npy(Scratch().write("a", file));
  CHECK(tensor.shape == Size{1, 2});
  CHECK(tensor.values == std::vector<float>{258, -2});
  check_damage(file, load_idx_or_npy);
}

TEST_CASE("a safetensors file's fp16 values are read exactly") {
  const std::string header = R"({"w":{"dtype":"F16","shape":[2,2],"data_offsets":[0,8]}})";
  const std::string file =
      static_cast<char>(header.size()) + std::string(7, '\0') + header + "\0\x3c\0\xc1\1\0\xff\x7b"s;
  const auto load = [](const std::string& path) {
    const StoredTensor stored = list_safetensors(path).begin()->second;
    return Tensor{stored.shape, read_tensor(stored)};
  };
  CHECK(load(Scratch().write("a", file)).values == std::vector<float>{1, -2.5, 0x1p-24, 65504});
  check_damage(file, load);
}
