// `count` trajectories of the Lorenz system. A single one keeps its whole path, an ensemble only its ends.
#pragma once

#include <ladder/exercise.hpp>
#include <ladder/film.hpp>

#include "system.hpp"

class Lorenz : public ladder::Problem {
 public:
  unsigned count;
  int steps;
  Method method;
  const Vector3 *starts, *host_starts;
  Vector3 *points, *host_points;  // a single trajectory's path, or an ensemble's ends

  bool is_single() const { return count == 1; }

  static ladder::Description describe();
  explicit Lorenz(const ladder::Case& chosen);

  ladder::Work work() const override;
  ladder::Facts input() const override;
  ladder::Facts answer() const override;
  ladder::Mistake find_mistake(ladder::Kind kind) const override;
  std::vector<ladder::Baseline> baselines() override;
  void rehearse(const std::function<void()>& run_rung) override;
  bool play(const std::function<void()>& run_rung) override;
  void write_output(const std::string& path) const override;

 private:
  size_t point_count() const { return is_single() ? steps : count; }
  void film_path(const std::vector<size_t>& moments);
  void film_ensemble(const std::vector<size_t>& moments, const std::function<void()>& run_rung);

  std::vector<Vector3> before_last_stretch_;
  bool has_played_ = false;
  ladder::Film film_;
};

// An ensemble starts within this of (2, 0, 0), along each axis.
constexpr float cloud_radius = 0.01f;

// In picture.cu.
void draw_path(const ladder::Canvas& canvas, const Vector3* path, int shown, int steps);
void draw_cloud(const ladder::Canvas& canvas, const Vector3* starts, const Vector3* points, unsigned count);
