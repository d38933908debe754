#include "prover.h"

#include <boost/container/small_vector.hpp>

#include <algorithm>
#include <cstring>
#include <numeric>

namespace hcamp::ranges {
namespace {

/// Enough to find both ends of the longest extent, and a bound on what a launch spends here.
constexpr unsigned most_evaluations = 160;

using goal_list = boost::container::small_vector<goal*, 32>;

class search {
public:
  search(std::span<const hcamp_range_step> steps, const std::byte* arguments)
      : steps_(steps), arguments_(arguments),
        values_(steps.size(), boost::container::default_init) {}

  bool has_failed() const { return has_failed_; }

  void visit(const thread_set& threads, const goal_list& goals) {
    goal_list doubtful = still_wanted(goals);
    if (doubtful.empty())
      return;
    if (evaluations_++ >= most_evaluations) {
      for (goal* open : doubtful)
        give_up(*open, verdict::unknown);
      return;
    }
    for (std::size_t number = 0; number < steps_.size(); ++number)
      values_[number] = evaluate(steps_[number], values_.data(), threads, arguments_);
    const auto proven = std::ranges::remove_if(
        doubtful, [&](const goal* open) { return open->bounds.contains(values_[open->step]); });
    doubtful.erase(proven.begin(), proven.end());

    for (goal* open : doubtful) {
      if (const int position = position_to_halve(threads, *open); position >= 0)
        return visit_halves(threads, position, doubtful);
      give_up(*open, verdict::fails);
    }
  }

private:
  goal_list still_wanted(const goal_list& goals) const {
    goal_list wanted;
    for (goal* open : goals)
      if (open->result == verdict::holds && has_failed_ && !open->needs_verdict)
        open->result = verdict::unknown;
      else if (open->result == verdict::holds)
        wanted.push_back(open);
    return wanted;
  }

  /// The slowest comes first, since an index is near its bounds only in the first and last rows.
  static int position_to_halve(const thread_set& threads, const goal& open) {
    int position = static_cast<int>(threads.size()) - 1;
    while (position >= 0 && ((open.positions >> position & 1) == 0 || threads[position].is_point()))
      --position;
    return position;
  }

  void visit_halves(thread_set threads, int position, const goal_list& goals) {
    const interval whole = threads[position];
    const std::int64_t middle = std::midpoint(whole.low, whole.high);
    for (const interval half : {interval{middle + 1, whole.high}, interval{whole.low, middle}}) {
      threads[position] = half;
      visit(threads, goals);
    }
  }

  void give_up(goal& open, verdict result) {
    open.result = result;
    has_failed_ = true;
  }

  std::span<const hcamp_range_step> steps_;
  const std::byte* arguments_;
  boost::container::small_vector<interval, 256> values_;
  unsigned evaluations_ = 0;
  bool has_failed_ = false;
};

template <class Integer> interval read(const std::byte* place) {
  Integer value = 0;
  std::memcpy(&value, place, sizeof value);
  return interval::only(value);
}

} // namespace

interval evaluate(const hcamp_range_step& step, const interval* earlier, const thread_set& threads,
                  const std::byte* arguments) {
  switch (step.operation) {
  case HCAMP_RANGE_ANY:
    return interval::any(step.bits);
  case HCAMP_RANGE_NONE:
    return interval::none();
  case HCAMP_RANGE_CONSTANT:
    return interval::only(static_cast<std::int64_t>(std::uint64_t{step.second} << 32 | step.first));
  case HCAMP_RANGE_ARGUMENT:
    if (arguments == nullptr)
      return interval::any(step.bits);
    return step.bits == 32   ? read<std::int32_t>(arguments + step.first)
           : step.bits == 64 ? read<std::int64_t>(arguments + step.first)
           : step.bits == 16 ? read<std::int16_t>(arguments + step.first)
                             : read<std::int8_t>(arguments + step.first);
  case HCAMP_RANGE_THREAD:
    return threads[thread_position(step.first)];
  case HCAMP_RANGE_TILE:
    return threads[tile_position(step.first)];
  default:
    return apply(static_cast<hcamp_range_operation>(step.operation), step.bits, earlier[step.first],
                 earlier[step.second]);
  }
}

bool prove(std::span<const hcamp_range_step> steps, const std::byte* arguments,
           std::span<const thread_set> threads, std::span<goal> goals) {
  goal_list all;
  for (goal& open : goals)
    all.push_back(&open);
  search prover(steps, arguments);
  for (const thread_set& part : threads)
    prover.visit(part, all);
  return !prover.has_failed();
}

} // namespace hcamp::ranges
