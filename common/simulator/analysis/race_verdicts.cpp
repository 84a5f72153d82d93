#include "race_verdicts.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ladder::simulator::analysis {
namespace {

const char* name_of(Distance distance) {
  return std::array{"lanes of one warp", "warps of one block", "blocks"}.at(static_cast<size_t>(distance));
}

constexpr const char* claim_cure =
    "Several threads can pass the test before any of them writes. Test and write in one step, with "
    "atomicCAS, atomicMin or atomicMax.";

const char* cure_for(Distance distance, bool both_write) {
  if (both_write && distance != Distance::blocks) {
    return "Let only one thread write, give each thread its own element, or use an atomic. If one access "
           "must come first, put __syncthreads() between the two accesses.";
  }
  switch (distance) {
    case Distance::lanes:
      return "Put __syncthreads() between the two accesses. Even the lanes of one warp may run at different "
             "times, and volatile does not prevent that. If only one warp is ever involved, __syncwarp() is "
             "enough.";
    case Distance::warps:
      return "Put __syncthreads() between the two accesses.";
    default:
      return "Blocks run in any order, and __syncthreads() works only within one block. Use an atomic, a "
             "second array or a second kernel. If a flag announces that data is ready, call __threadfence() "
             "before setting it.";
  }
}

}  // namespace

// A race between warps outranks one between lanes, since the cure for it cures both.
bool RaceVerdicts::is_news(const Rival& rival, const Touch& touch, bool changes_value) const {
  const auto known = races_.find(std::minmax(rival.site, touch.site));
  if (known == races_.end()) return true;
  const bool both_write = writes(rival.use) && writes(touch.use);
  if (both_write && changes_value != known->second.changes_value) return changes_value;
  return rival.distance > known->second.distance;
}

void RaceVerdicts::add_race(const Rival& rival, Dim3 rival_block, Dim3 block, const Touch& touch,
                            bool changes_value) {
  const auto side = [&](Site site, Use use, unsigned thread, Dim3 in_block) {
    const std::string who = simulator::name_thread(launch_, in_block, thread);
    return Side{{site, fmt::format("{} {} {}", who, verb_for(use),
                                   touch.array.name_part(touch.address, touch.bytes))},
                use};
  };
  const Race race{side(rival.site, rival.use, rival.thread, rival_block),
                  side(touch.site, touch.use, touch.thread.index, block), rival.distance,
                  touch.array.is_shared(), changes_value};
  races_.insert_or_assign(std::minmax(rival.site, touch.site), race);
}

void RaceVerdicts::add_write(const Touch& touch, uint64_t value, Intent intent) {
  Writes& so_far = writes_.try_emplace(touch.site, Writes{value, touch.address, true, false}).first->second;
  so_far.are_all_alike &= value == so_far.value && intent != Intent::update;  // or it is by chance
  so_far.include_claim |= intent == Intent::claim;
  if (intent == Intent::claim && so_far.are_all_alike && touch.address != so_far.address)
    agreed_writes_.insert(touch.site);
}

void RaceVerdicts::add_claim(Site test, Site write, bool stores_literal) {
  claims_.insert(std::minmax(test, write));
  if (stores_literal) agreed_writes_.insert(write);
}

// That is how one warp waits for another. Between lanes, volatile is only a hope that they run in lock step.
bool RaceVerdicts::is_polling(const Race& race) const {
  const auto polls = [&](const Side& reader, const Side& writer) {
    return writer.use == Use::volatile_write && polls_.contains(reader.place.site);
  };
  return race.distance != Distance::lanes &&
         (polls(race.earlier, race.later) || polls(race.later, race.earlier));
}

std::optional<const char*> RaceVerdicts::excuse_for(const Race& race) const {
  constexpr const char* same_value = "The writers all store the same value, so their order does not matter.";
  if (writes(race.earlier.use) && writes(race.later.use)) {
    const bool has_atomic = race.earlier.use == Use::atomic || race.later.use == Use::atomic;
    return has_atomic || race.changes_value ? std::nullopt : std::optional(same_value);
  }
  const Side& writer = writes(race.earlier.use) ? race.earlier : race.later;
  const Side& reader = writes(race.earlier.use) ? race.later : race.earlier;
  if (writer.use == Use::atomic && peeks_.contains(reader.place.site)) {
    return "The read is only a first guess, and an atomic on the same word then decides the result.";
  }
  // A thread that has stored the same value as its rivals cannot read any other.
  const auto among_writers = races_.find({writer.place.site, writer.place.site});
  const bool has_several_writers = among_writers != races_.end();
  if (has_several_writers && !among_writers->second.changes_value &&
      !foreign_reads_.contains(reader.place.site))
    return same_value;
  // One writer's one value proves nothing: that is also how a broadcast without its barrier looks.
  const auto written = writes_.find(writer.place.site);
  if (written == writes_.end() || !written->second.are_all_alike) return std::nullopt;
  // Warps take turns here, so the first to claim a word hides what its rivals would have stored.
  const bool hides_rivals = claims_.contains(std::minmax(reader.place.site, writer.place.site)) &&
                            !agreed_writes_.contains(writer.place.site);
  if (!has_several_writers && (!written->second.include_claim || hides_rivals)) return std::nullopt;
  return "The writers all store the same value. That is harmless if the reader works correctly with either "
         "the old value or the new. But several threads may each think that they came first: if the first "
         "also counts or queues something, use atomicCAS.";
}

std::vector<Finding> RaceVerdicts::findings() const {
  const auto position = [](const Place& place) {
    const Sites::Entry site = report().sites.at(place.site);
    return std::pair(site.line, site.column);
  };
  std::vector<Finding> found;
  for (const auto& [sites, race] : races_) {
    if (is_polling(race)) continue;
    const bool both_write = (writes(race.earlier.use) && writes(race.later.use)) || updates_.contains(sites);
    const std::optional<const char*> excuse = excuse_for(race);
    std::vector<Place> places{race.earlier.place, race.later.place};
    if (position(places[1]) < position(places[0])) std::swap(places[0], places[1]);
    const char* cure = claims_.contains(sites) ? claim_cure : cure_for(race.distance, both_write);
    found.push_back({FindingKind::race,
                     fmt::format("{} in {} memory, between {}", excuse ? "Unordered accesses" : "A race",
                                 race.is_shared ? "shared" : "global", name_of(race.distance)),
                     places, excuse.value_or(cure), excuse ? Weight::note : Weight::fault});
  }
  return found;
}

}  // namespace ladder::simulator::analysis
