// Each project's view, with tests/viewer/probe.cpp in the place of the window.
#include <support/catch.hpp>
#include <support/program.hpp>

TEST_CASE("every control of every view changes its picture") {
  const std::pair<std::string, std::vector<std::string>> views[] = {
      {"boids", {"orbit"}},
      {"lorenz", {"orbit"}},
      {"life", {"draw", "erase"}},
      {"fdtd", {"source", "wall", "wavelength"}},
      {"drum", {"strike", "tension"}},
      {"fluid", {"stir", "viscosity"}},
      {"waveform", {"play", "play filtered", "low-pass, Hz"}},
      {"shader", {"orbit"}}};
  for (const auto& [project, own_controls] : views) {
    const nlohmann::json report = nlohmann::json::parse(run_right("tests/" + project + "_probe", {}).out);
    INFO(project << ": " << report);
    CHECK(report["restart_repeats"] == true);
    CHECK((report["samples"] > 10000) == (project == "drum" || project == "waveform"));
    for (const std::string& control : own_controls) CHECK(report["changes"].contains(control));
    for (const auto& change : report["changes"].items())
      CHECK(change.value() == (project != "waveform" || change.key() != "step"));
    for (const auto& rung : report["rungs"].items())
      CHECK(rung.value() == (rung.key() == "one_launch" ? "it is for one trajectory" : "timed"));
  }
}

TEST_CASE("the viewer refuses what it cannot show") {
  check_refused("tests/life_probe", {"--output", "a.gif"}, "are for ./ladder run");
  check_refused("tests/lorenz_probe", {"--rung", "cpu"}, "the viewer runs kernels");
  check_refused("tests/lorenz_probe", {"--rung", "one_launch"}, "no rung takes this case");
  check_refused("tests/lorenz_probe", {"--size", "1"}, "shows a cloud");
}
