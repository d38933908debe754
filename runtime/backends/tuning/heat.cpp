#include "backends/tuning/heat.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace hcamp::detail::tuning {
namespace {

constexpr double far_behind = 1.3;
constexpr double clearly_faster = 0.985;

} // namespace

heat::heat(const std::vector<version*>& versions, heat_length laps)
    : wanted_laps_(laps.first), all_laps_(laps.all) {
  for (version* code : versions)
    runners_.push_back({code});
}

bool heat::run(const launch_request& request, double threads, launcher& queue) {
  runner* next = nullptr;
  const std::size_t start = order_();
  for (std::size_t step = 0; step < runners_.size(); ++step) {
    runner& each = runners_[(start + step) % runners_.size()];
    each.is_out |= !each.code->serves(request);
    if (wants_lap(each) && (next == nullptr || each.laps < next->laps))
      next = &each;
  }
  if (next == nullptr)
    return false;
  under_way_.push_back(
      {static_cast<std::size_t>(next - runners_.data()), threads, queue.run_timed(*next->code)});
  ++next->laps;
  return true;
}

void heat::collect() {
  for (; !under_way_.empty(); under_way_.pop_front()) {
    const running_lap& oldest = under_way_.front();
    const std::optional<std::uint64_t> nanoseconds = oldest.time->nanoseconds();
    if (!nanoseconds)
      return;
    std::vector<double>& times = runners_[oldest.runner].times;
    const double time = static_cast<double>(*nanoseconds) / oldest.threads;
    times.insert(std::ranges::upper_bound(times, time), time);
  }
}

const heat::runner& heat::fastest() const {
  const runner* best = &runners_.front();
  double to_beat =
      best->is_out ? std::numeric_limits<double>::max() : best->median() * clearly_faster;
  for (const runner& each : runners_)
    if (!each.is_out && each.median() < to_beat) {
      best = &each;
      to_beat = each.median();
    }
  return *best;
}

const heat::runner* heat::winner() {
  collect();
  if (!under_way_.empty() ||
      std::ranges::any_of(runners_, [this](const runner& each) { return wants_lap(each); }))
    return nullptr;
  const runner& best = fastest();
  for (runner& each : runners_)
    each.is_out = each.is_out || each.times.front() > far_behind * best.median();
  if (std::exchange(wanted_laps_, all_laps_) == all_laps_ ||
      std::ranges::count(runners_, false, &runner::is_out) < 2)
    return &best;
  return nullptr;
}

} // namespace hcamp::detail::tuning
