#include "prover.h"

#include <boost/container/small_vector.hpp>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <numeric>
#include <string_view>

namespace hcamp::ranges {
namespace {

/// Enough to find both ends of the longest extent, and a bound on what a launch spends here.
constexpr unsigned most_evaluations = 160;

using goal_list = boost::container::small_vector<goal*, 32>;

using value_list = boost::container::small_vector<interval, 256>;

/// Halves a set of threads for the goals that seem not to hold for the whole of it.
class search {
public:
  /// `values` are those for the whole set.
  search(std::span<const hcamp_range_step> steps, value_list& values, const goal_list& goals)
      : steps_(steps), values_(values) {
    boost::container::small_vector<bool, 256> is_needed(steps.size()), varies(steps.size());
    for (const goal* open : goals)
      is_needed[open->step] = true;
    for (std::size_t number = steps.size(); number-- > 0;)
      if (is_needed[number] && steps[number].operation >= HCAMP_RANGE_ADD)
        is_needed[steps[number].first] = is_needed[steps[number].second] = true;
    for (std::uint32_t number = 0; number < steps.size(); ++number) {
      const hcamp_range_step& next = steps[number];
      varies[number] = next.operation >= HCAMP_RANGE_ADD ? varies[next.first] || varies[next.second]
                                                         : next.operation >= HCAMP_RANGE_THREAD;
      if (is_needed[number] && varies[number])
        repeated_.push_back(number);
    }
  }

  bool has_failed() const { return has_failed_; }

  void halve(thread_set threads, const goal_list& goals) {
    for (goal* open : goals) {
      const int position = position_to_halve(threads, *open);
      if (position < 0) {
        give_up(*open, verdict::fails);
        continue;
      }
      const interval whole = threads[position];
      const std::int64_t middle = std::midpoint(whole.low, whole.high);
      for (const interval half : {interval{middle + 1, whole.high}, interval{whole.low, middle}}) {
        threads[position] = half;
        visit(threads, goals);
      }
      return;
    }
  }

private:
  void visit(const thread_set& threads, const goal_list& goals) {
    goal_list wanted;
    for (goal* open : goals)
      if (open->result == verdict::holds) {
        if (evaluations_ >= most_evaluations || (has_failed_ && !open->needs_verdict))
          give_up(*open, verdict::unknown);
        else
          wanted.push_back(open);
      }
    if (wanted.empty())
      return;
    ++evaluations_;
    for (const std::uint32_t number : repeated_)
      values_[number] = evaluate(steps_[number], values_.data(), threads, nullptr);
    const auto proven = std::ranges::remove_if(
        wanted, [&](const goal* open) { return open->bounds.contains(values_[open->step]); });
    wanted.erase(proven.begin(), proven.end());
    halve(threads, wanted);
  }

  /// The slowest comes first, since an index is near its bounds only in the first and last rows.
  static int position_to_halve(const thread_set& threads, const goal& open) {
    int position = static_cast<int>(threads.size()) - 1;
    while (position >= 0 && ((open.positions >> position & 1) == 0 || threads[position].is_point()))
      --position;
    return position;
  }

  void give_up(goal& open, verdict result) {
    open.result = result;
    has_failed_ = true;
  }

  std::span<const hcamp_range_step> steps_;
  value_list& values_;
  boost::container::small_vector<std::uint32_t, 128> repeated_;
  unsigned evaluations_ = 0;
  bool has_failed_ = false;
};

/// Programs repeat their launches, so a search that has succeeded is remembered by its digest.
class past_searches {
public:
  static std::size_t digest(std::span<const hcamp_range_step> steps, const value_list& values,
                            const goal_list& goals) {
    const auto of_bytes = [](auto list) {
      return std::hash<std::string_view>()(
          {reinterpret_cast<const char*>(list.data()), list.size_bytes()});
    };
    boost::container::small_vector<std::uint64_t, 64> parts = {
        of_bytes(steps), of_bytes(std::span(values.data(), values.size()))};
    for (const goal* open : goals)
      parts.insert(parts.end(), {open->step, static_cast<std::uint64_t>(open->bounds.low),
                                 static_cast<std::uint64_t>(open->bounds.high)});
    return of_bytes(std::span(parts.data(), parts.size()));
  }

  bool has(std::size_t key) const {
    return keys_[key % keys_.size()].load(std::memory_order_relaxed) == key;
  }
  void add(std::size_t key) { keys_[key % keys_.size()].store(key, std::memory_order_relaxed); }

private:
  std::array<std::atomic<std::size_t>, 1024> keys_{};
};

constinit past_searches successes;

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
  value_list values(steps.size(), boost::container::default_init);
  bool all_hold = true;
  for (const thread_set& part : threads) {
    for (std::size_t number = 0; number < steps.size(); ++number)
      values[number] = evaluate(steps[number], values.data(), part, arguments);
    goal_list doubtful;
    for (goal& open : goals)
      if (open.result == verdict::holds && !open.bounds.contains(values[open.step]))
        doubtful.push_back(&open);
    if (doubtful.empty())
      continue;
    const std::size_t key = past_searches::digest(steps, values, doubtful);
    if (successes.has(key))
      continue;
    search halves(steps, values, doubtful);
    halves.halve(part, doubtful);
    if (halves.has_failed())
      all_hold = false;
    else
      successes.add(key);
  }
  return all_hold;
}

} // namespace hcamp::ranges
