// One step of a flock: from `boids` to `next`, in which each keeps its index.
#pragma once

#include <ladder/exercise.hpp>
#include <ladder/film.hpp>
#include <ladder/primitives.hpp>

#include "reference.hpp"

class Flock : public ladder::Problem {
 public:
  static constexpr unsigned most_cells = 1 << 20;

  unsigned count;
  const Boid* boids;
  Boid* next;

  // Scratch memory for the grid rungs. It is not initialised.
  Boid* in_order;
  unsigned *cells, *sorted_cells, *indices, *order, *tickets;  // one for each boid
  unsigned *starts, *ends, *populations;                       // one for each cell
  ladder::Primitives primitives;

  void skip_if_all_pairs_are_too_many() const;

  static ladder::Description describe();
  explicit Flock(const ladder::Case& chosen);

  ladder::Work work() const override;
  ladder::Facts input() const override;
  ladder::Facts answer() const override;
  ladder::Mistake find_mistake(ladder::Kind kind) const override;
  bool play(const std::function<void()>& run_rung) override;
  void write_output(const std::string& path) const override;

 private:
  size_t steps_;
  bool has_played_ = false;
  Reference reference_;
  double first_speed_;
  ladder::Film film_;
};

// In picture.cu.
void draw_flock(const ladder::Canvas& canvas, const Boid* boids, unsigned count);
