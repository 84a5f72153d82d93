// Convolutions whose answers are known.
#include <support/catch.hpp>
#include <support/tensors.hpp>

TEST_CASE("a filter is not mirrored, and sees zeros outside the image") {
  const ladder::Tensor image{{1, 2, 3, 1}, {1, 2, 3, 4, 5, 6}};
  ladder::Tensor filters = filled({2, 3, 3, 1}, 1);  // The first is a box.
  std::fill_n(filters.values.begin() + 9, 9, 0);
  filters.values[9 + 5] = 1;  // The second takes the pixel to the right.
  const TensorOptions inputs{{"--input", image}, {"--weights", filters}};

  const ladder::Tensor out = output_of("convolution", inputs);
  CHECK(out.shape == ladder::Size{1, 2, 3, 2});
  CHECK(out.values == std::vector<float>{12, 2, 21, 3, 16, 0, 12, 5, 21, 6, 16, 0});
  CHECK(output_of("convolution", inputs, {"--stride", "2"}).values == std::vector<float>{12, 2, 16, 0});
}

TEST_CASE("convolutions of any shape, stride and padding") {
  std::mt19937 random(1);
  const auto from = [&](int least, int most) {
    return std::to_string(least + random() % (most - least + 1));
  };
  for (int trial = 0; trial < 8; ++trial) {
    const std::string size =
        from(1, 3) + "x" + from(4, 13) + "x" + from(4, 13) + "x" + from(1, 20) + "x" + from(1, 40);
    run_right("convolution", {"--size", size, "--side", from(1, 4), "--stride", trial % 2 ? "1" : from(2, 3),
                              "--padding", from(0, 3)});
  }
  // Each of Hopper's blocks in the simulator then has several tiles.
  run_right("convolution", {"--size", "5x17x9x72x136", "--side", "2", "--rung", "tma_patches"});
}

TEST_CASE("a convolution refuses filters that do not suit") {
  const Scratch scratch;
  const ladder::Tensor image = filled({1, 4, 4, 3}, 1);
  check_refused(
      "convolution",
      with_files(scratch, {{"--input", image}, {"--weights", filled({8, 3, 3, 3}, 1)}}, {"--side", "5"}),
      "--side");
  check_refused("convolution", {"--size", "1x2x2x1x1", "--padding", "0"}, "larger than the image");
  check_refused("convolution", with_files(scratch, {{"--input", image}}), "--weights");
  check_refused("convolution",
                with_files(scratch, {{"--input", image}, {"--weights", filled({8, 3, 3, 4}, 1)}}),
                "(filters, side, side, 3)");
  check_refused("convolution",
                with_files(scratch, {{"--input", image}, {"--weights", filled({8, 1, 3, 3}, 1)}}), "square");
}
