// Softmaxes whose answers are known.
#include <support/catch.hpp>
#include <support/tensors.hpp>

TEST_CASE("every softmax rung takes huge, tiny and masked scores") {
  const float three = std::log(3.0f), masked = -INFINITY;
  const ladder::Tensor scores{
      {2, 3, 2}, {0, three, 3e38f, 3e38f, -3e38f, 3e38f, 1e-40f, 0, masked, -1e4f, masked, masked}};
  const ladder::Tensor out = output_of("softmax", {{"--input", scores}});
  CHECK(out.shape == scores.shape);
  CHECK(is_close(out.values, {0.25, 0.75, 0.5, 0.5, 0, 1, 0.5, 0.5, 0, 1, 0, 0}, 1e-6));
}

TEST_CASE("softmaxes of any shape") {
  std::mt19937 random(1);
  for (const char* scores : {"normal", "rising", "extreme", "masked", "rising", "masked"}) {
    const std::string size = std::to_string(1 + random() % 6) + "x" + std::to_string(1 + random() % 40000);
    run_right("softmax", {"--size", size, "--scores", scores, "--block",
                          std::to_string(32 * (1 + random() % 8)), "--rung", "online,one_read,cluster"});
  }
}

TEST_CASE("a softmax refuses +inf, and never replaces its input") {
  const Scratch scratch;
  check_refused("softmax", with_files(scratch, {{"--input", filled({2}, INFINITY)}}), "x.flat[0] is inf");
  const auto arguments =
      with_files(scratch, {{"--input", filled({2}, 1)}}, {"--output", scratch.path("input.npy")});
  const std::string before = content_of(scratch.path("input.npy"));
  CHECK(run_program("softmax", arguments).status == 2);
  CHECK(content_of(scratch.path("input.npy")) == before);
}
