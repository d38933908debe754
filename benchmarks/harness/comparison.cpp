#include "harness/comparison.h"

#include <algorithm>
#include <exception>

namespace benchmark {

bool comparison::is_correct() const {
  return std::ranges::none_of(sides, [](auto& each) { return each.second.failure.has_value(); });
}

std::optional<double> comparison::speed_up_over(side peer) const {
  if (!sides.contains(peer) || sides.at(peer).failure || sides.at(side::hcamp).failure)
    return std::nullopt;
  return sides.at(peer).seconds / sides.at(side::hcamp).seconds;
}

comparison compare(const std::string& name, scale size, const target& where) {
  const catalogue_entry& entry = catalogue().at(name);
  const std::unique_ptr<basic_workload> workload = entry.make(size);
  comparison result{name, entry.kind, size};
  for (const auto& [who, run] : entry.runners) {
    if (who != side::hcamp && std::ranges::count(where.peers, who) == 0)
      continue;
    stopwatch watch(where.is_timed ? stopwatch::mode::best_of_several
                                   : stopwatch::mode::single_run);
    outcome found;
    try {
      workload->poison_outputs();
      run(*workload, where, watch);
      workload->verify();
      if (who == side::hcamp && size == scale::quick)
        workload->prove_that_verify_can_fail();
      found.seconds = watch.seconds() / workload->operations();
    } catch (const std::exception& error) {
      found.failure = error.what();
    }
    if (who == side::hcamp) {
      result.data_bytes = watch.data_bytes;
      result.moved_bytes = workload->traffic() * watch.data_bytes;
      result.arithmetic = workload->arithmetic();
    }
    // A failure takes no time, so it is never displaced.
    if (!result.sides.contains(who) || found.seconds < result.sides[who].seconds)
      result.sides[who] = found;
  }
  return result;
}

} // namespace benchmark
