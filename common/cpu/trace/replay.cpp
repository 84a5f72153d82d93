#include "replay.hpp"

#include <algorithm>
#include <bit>
#include <ladder/cpu/keywords.hpp>

#include "memory_map.hpp"

namespace ladder::trace {
namespace {

constexpr uint64_t nothing_left = UINT64_MAX;

// The lanes that are deepest in calls go first, and of those the ones earliest in the source. So lanes in a
// branch catch up with those that skipped it, and all wait for each other at the end of a loop.
uint64_t place_in_line(const Log& log) {
  if (log.pending() == 0) return nothing_left;
  const Event& next = log.events[log.replayed];
  return uint64_t{0xffffu - next.depth} << 32 | next.site;
}

struct Cost {
  unsigned actual, ideal;
};

Cost cost_of(Deed deed, const Request& request) {
  switch (deed) {
    case Deed::global_load:
    case Deed::global_store:
      return {count_sectors(request), count_ideal_sectors(request)};
    case Deed::shared_load:
    case Deed::shared_store:
      return {count_conflicts(request, deed == Deed::shared_load), 0};
    case Deed::global_atomic:
    case Deed::shared_atomic:  // they queue where they have one address
      return {static_cast<unsigned>(std::popcount(request.lanes)), count_addresses(request)};
    case Deed::constant_load:
      return {count_addresses(request), 1};
    case Deed::branch:
      return {count_addresses(request) > 1, 0};
    default:
      return {0, 0};
  }
}

void count(const Event& event, const Request& request, unsigned warp, Tallies& tallies) {
  const auto [cost, ideal] = cost_of(event.deed, request);
  Tally& tally = tallies.at(event.blamed, event.deed);
  tally.spans_arrays |=
      tally.requests > 0 && (event.address ^ tally.worst.first_address()) >> Region::offset_bits;
  if (tally.requests++ == 0 || cost - ideal > tally.worst.cost - tally.worst.ideal) {
    tally.worst = {request, cost, ideal, blockIdx, warp};
  }
  tally.cost += cost;
  tally.ideal += ideal;
}

}  // namespace

void replay(std::span<Log> logs, unsigned unfinished, unsigned warp, Tallies& tallies) {
  std::array<uint64_t, 32> places{};
  places.fill(nothing_left);
  unsigned exhausted = 0;
  const auto look_ahead = [&](unsigned lane) {
    places[lane] = place_in_line(logs[lane]);
    exhausted |= unsigned{places[lane] == nothing_left} << lane;
  };
  for (unsigned lane = 0; lane < logs.size(); ++lane) look_ahead(lane);

  Request request;
  while ((exhausted & unfinished) == 0) {
    const auto* first = std::min_element(places.begin(), places.end());
    const uint64_t place = *first;
    if (place == nothing_left) break;
    const unsigned leader = first - places.begin();
    const Event event = logs[leader].events[logs[leader].replayed];

    request.lanes = 0;
    request.bytes = event.bytes;
    for (unsigned lane = leader; lane < logs.size(); ++lane) {
      if (places[lane] != place) continue;
      const Event& own = logs[lane].events[logs[lane].replayed];
      if (own.deed != event.deed) continue;  // one pointer may lead lanes to different kinds of memory
      request.lanes |= 1u << lane;
      request.addresses[lane] = own.address;
      ++logs[lane].replayed;
      look_ahead(lane);
    }
    if (event.deed != Deed::step) count(event, request, warp, tallies);
  }

  for (Log& log : logs) {
    log.events.erase(log.events.begin(), log.events.begin() + log.replayed);
    log.replayed = 0;
  }
}

}  // namespace ladder::trace
