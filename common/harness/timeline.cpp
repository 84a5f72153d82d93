#include "timeline.hpp"

#include <algorithm>
#include <ladder/exercise.hpp>

namespace ladder {
namespace {

constexpr size_t recorded_runs = 5;

// The spans of one run. Events are slow to make, so each run reuses those of the run before.
struct Recorder {
  Recorder() { active = this; }
  ~Recorder() { active = nullptr; }

  void record(size_t event, cudaStream_t stream) {
    while (events.size() <= event) events.push_back(create_event());
    check(cudaEventRecord(events[event].get(), stream));
  }

  // Streams are numbered in the order of their first spans.
  size_t number_of(cudaStream_t stream) {
    if (std::ranges::count(streams, stream) == 0) streams.push_back(stream);
    return std::ranges::find(streams, stream) - streams.begin();
  }

  static inline Recorder* active = nullptr;
  Timeline spans;
  std::vector<Event> events;  // Span i lies between events 2i and 2i + 1.
  std::vector<cudaStream_t> streams;
};

size_t span_count = 0;

double length_of(const Timeline& timeline) { return std::ranges::max(timeline, {}, &Span::end_ms).end_ms; }

}  // namespace

void on_timeline(const char* name, cudaStream_t stream, const std::function<void()>& queue_work) {
  ++span_count;
  Recorder* recorder = Recorder::active;
  if (!recorder) return queue_work();
  const size_t span = recorder->spans.size();
  recorder->spans.push_back({name, recorder->number_of(stream)});
  recorder->record(2 * span, stream);
  queue_work();
  recorder->record(2 * span + 1, stream);
}

size_t spans_begun() { return span_count; }

Timeline record_timeline(Stopwatch& stopwatch, const std::function<void()>& run) {
  Recorder recorder;
  const Event origin = create_event();
  std::vector<Timeline> runs;
  while (runs.size() < recorded_runs) {
    stopwatch.host_milliseconds_of([&] {
      check(cudaEventRecord(origin.get()));
      run();
    });
    Timeline& timeline = runs.emplace_back(std::exchange(recorder.spans, {}));
    if (timeline.empty()) return {};
    for (size_t span = 0; span < timeline.size(); ++span) {
      timeline[span].start_ms = std::max(milliseconds_between(origin, recorder.events[2 * span]), 0.0);
      timeline[span].end_ms = std::max(milliseconds_between(origin, recorder.events[2 * span + 1]), 0.0);
    }
  }
  std::ranges::sort(runs, {}, length_of);
  return runs[recorded_runs / 2];
}

}  // namespace ladder
