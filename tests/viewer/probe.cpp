// Stands in for the window: tries each control of a project's view, and prints as JSON what changed the
// picture or the sound.
#include <harness/viewing.hpp>
#include <iostream>
#include <nlohmann/json.hpp>
#include <viewer/session.hpp>

bool ladder::run_if_viewed(const Lesson& lesson, const Options& options) {
  Session session(lesson, options);
  const auto picture_after = [&](int steps, const std::function<void()>& action) {
    session.restart();
    session.picture(240, 160);
    action();
    if (steps > 0) session.step(steps);
    return std::pair(session.picture(240, 160), session.view().sound);
  };
  const auto stroke_from = [&](Session::Place start) {
    session.drag(start, start, true);
    session.drag(start, {150, 90}, false);
  };
  const auto stroke = [&] { stroke_from({112, 72}); };
  const auto nothing = [] {};
  const int steps = 8 * session.view().steps_per_frame;
  const auto at_first = picture_after(0, nothing), left_alone = picture_after(steps, nothing);

  nlohmann::json report{{"restart_repeats", picture_after(steps, nothing) == left_alone}};
  nlohmann::json& changes = report["changes"];
  changes["step"] = left_alone != at_first;
  const auto zoom = [&] { session.zoom({99, 99}, 2); };
  // A plot cannot move while all of it is in sight, and an empty field looks the same anywhere.
  const auto close_up = [&](float pan) {
    return picture_after(steps, [&] {
      stroke();
      zoom();
      session.pan({0, 0}, {pan, pan});
    });
  };
  changes["zoom"] = picture_after(steps, zoom) != left_alone;
  changes["pan"] = close_up(9) != close_up(0);
  if (session.view().tools.empty()) changes["orbit"] = picture_after(steps, stroke) != left_alone;

  // Each tool goes over the work of the one before it, since one may be an eraser.
  const std::vector<const char*> tools = session.view().tools;
  const auto use_tools = [&](size_t count) {
    for (session.tool = 0; session.tool < static_cast<int>(count); ++session.tool) stroke();
  };
  for (size_t tool = 0; tool < tools.size(); ++tool) {
    const auto before = picture_after(steps, [&] { use_tools(tool); });
    changes[tools[tool]] = picture_after(steps, [&] { use_tools(tool + 1); }) != before;
  }
  report["samples"] = session.view().sound.size();

  for (size_t i = 0; i < session.view().parameters.size(); ++i) {
    const auto at_end = [&](bool is_most) {
      return picture_after(steps, [&] {
        const Parameter parameter = session.view().parameters[i];
        *parameter.value = is_most ? parameter.most : parameter.least;
        for (session.tool = static_cast<int>(tools.size()) - 2; session.tool >= 0; --session.tool)
          stroke_from({112, session.tool % 2 ? 99.0f : 72.0f});  // a source in glass, but not in a wall
        session.tool = static_cast<int>(tools.size()) - 1;
        if (!session.view().sound.empty()) stroke();  // the last way to play is the filtered one
      });
    };
    const bool matters = at_end(true) != at_end(false);
    changes[session.view().parameters[i].name] = matters;
  }

  for (size_t i = 0; i < session.choices.size(); ++i) {
    session.chosen = static_cast<int>(i);
    session.step(1);
    session.picture(240, 160);
    const Session::Choice& choice = session.choices[i];
    report["rungs"][choice.rung.name] = choice.milliseconds_per_step > 0 ? "timed" : choice.refusal;
  }
  std::cout << report;
  return true;
}
