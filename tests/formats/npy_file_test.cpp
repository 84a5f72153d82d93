// .npy files as NumPy writes them, and damaged ones.
#include <ladder/errors.hpp>
#include <ladder/npy_file.hpp>
#include <random>
#include <support/catch.hpp>
#include <support/scratch.hpp>

using namespace ladder;
using namespace std::string_literals;

namespace {

std::string bytes_of(const std::vector<float>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)};
}

std::string npy(const std::string& type, const std::string& shape, const std::string& elements,
                const std::string& is_column_major = "False") {
  std::string header =
      "{'descr': " + type + ", 'fortran_order': " + is_column_major + ", 'shape': " + shape + ", }";
  header.resize(117, ' ');
  return "\x93NUMPY\1\0v\0"s + header + "\n" + elements;
}

Tensor load(const std::string& content, const TensorForm& form = {}) {
  return load_npy(Scratch().write("a.npy", content), form);
}

std::string npy_refusal(const std::string& content, const TensorForm& form = {}) {
  return message_of<UsageError>([&] { load(content, form); });
}

const std::vector<float> six{1, 2, 3, 4, 5, 6};

}  // namespace

TEST_CASE("an array is written byte for byte as np.save writes it") {
  const Scratch scratch;
  save_npy(scratch.path("matrix.npy"), {{2, 3}, six});
  CHECK(content_of(scratch.path("matrix.npy")) == npy("'<f4'", "(2, 3)", bytes_of(six)));
  save_npy(scratch.path("vector.npy"), {{6}, six});
  CHECK(content_of(scratch.path("vector.npy")) == npy("'<f4'", "(6,)", bytes_of(six)));
  CHECK_THROWS_AS(save_npy(scratch.path("a.txt"), {{6}, six}), UsageError);
}

TEST_CASE("a transposed array, a big-endian one and a later version give the same values") {
  const Tensor transposed = load(npy("'<f4'", "(2, 1, 3)", bytes_of({1, 4, 2, 5, 3, 6}), "True"));
  CHECK(transposed.shape == Size{2, 1, 3});
  CHECK(transposed.values == six);
  CHECK(load(npy("'>f4'", "(2,)", "\x3f\x80\0\0\xc0\0\0\0"s)).values == std::vector<float>{1, -2});
  CHECK(load(npy("'<f4'", "(6,)", bytes_of(six)).replace(6, 4, "\2\0v\0\0\0"s)).values == six);
}

TEST_CASE("a .npy file that does not suit is refused with the cause") {
  const std::string elements = bytes_of(six), matrix = npy("'<f4'", "(2, 3)", elements);
  CHECK(contains(npy_refusal(npy("'<f8'", "(3,)", elements)), "float64, and must be float32"));
  CHECK(contains(npy_refusal(npy("'<i4'", "(6,)", elements)), "int32"));
  CHECK(contains(npy_refusal(npy("[('x', '<f4')]", "(6,)", elements)), "of another type"));
  CHECK(contains(npy_refusal(matrix, {"(rows, 4)", {0, 4}}), "its shape is (2, 3), and must be (rows, 4)"));
  CHECK(contains(npy_refusal(npy("'<f4'", "()", bytes_of({1}))), "its shape is ()"));
  CHECK(contains(npy_refusal(npy("'<f4'", "(0, 3)", "")), "empty"));
  CHECK(contains(npy_refusal(npy("'<f4'", "(4294967296, 4294967296)", elements)), "cut short"));
  CHECK(contains(npy_refusal(matrix + matrix), "only one"));
  CHECK(contains(npy_refusal(npy("'<f4'", "(2,)", bytes_of({1, NAN}))), "x.flat[1] is nan"));
  CHECK(contains(npy_refusal("PK\3\4"), "np.savez"));
  CHECK(contains(npy_refusal("1,2,3\n"), "not a .npy file"));
}

TEST_CASE("a damaged .npy file is refused, or gives as many values as its shape has") {
  const std::string whole = npy("'<f4'", "(2, 3)", bytes_of(six));
  for (size_t length = 0; length < whole.size(); length += 3)
    CHECK(!npy_refusal(whole.substr(0, length)).empty());
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    std::string damaged = whole;
    damaged[random() % 72] = static_cast<char>(random());
    if (npy_refusal(damaged).empty()) CHECK(load(damaged).shape.count() == six.size());
  }
}
