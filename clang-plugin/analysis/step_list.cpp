#include "analysis/step_list.h"

#include <llvm/ADT/SetVector.h>

namespace hcamp::compiler::ranges {
namespace {

using hcamp::ranges::thread_position;
using hcamp::ranges::tile_position;

struct open_sides {
  bool below;
  bool above;
};

open_sides open_sides_of(hcamp_range_operation operation, const step_traits& first,
                         const step_traits& second) {
  const bool is_any_open = first.is_open() || second.is_open();
  const open_sides of_both{first.is_open_below && second.is_open_below,
                           first.is_open_above && second.is_open_above};
  const open_sides of_either{first.is_open_below || second.is_open_below,
                             first.is_open_above || second.is_open_above};
  switch (operation) {
  case HCAMP_RANGE_ADD:
    if (second.is_open() || (first.is_open_below && second.in_any_launch.low < 0) ||
        (first.is_open_above && second.in_any_launch.high > 0))
      return {true, true};
    return of_either;
  case HCAMP_RANGE_SUBTRACT:
    // Such as a window's counter less its centre, whose relation intervals forget.
    if ((first.follows & second.follows) != 0 && (first.changes_in_loop || second.changes_in_loop))
      return {true, true};
    return {is_any_open, is_any_open};
  case HCAMP_RANGE_DIVIDE:
  case HCAMP_RANGE_SHIFT_RIGHT:
    return {first.is_open_below || second.is_open(), first.is_open_above || second.is_open()};
  case HCAMP_RANGE_DIVIDE_UNSIGNED:
  case HCAMP_RANGE_SHIFT_RIGHT_UNSIGNED:
    return {second.is_open(), is_any_open};
  case HCAMP_RANGE_REMAINDER:
    return {first.is_open_below || second.is_open(), second.is_open()};
  case HCAMP_RANGE_REMAINDER_UNSIGNED:
    return {second.is_open(), second.is_open()};
  case HCAMP_RANGE_AS_UNSIGNED:
    return {false, first.is_open()};
  case HCAMP_RANGE_AND:
    // A mask that clears low bits bounds nothing.
    if (second.in_any_launch.high < 0)
      return {is_any_open, is_any_open};
    [[fallthrough]];
  case HCAMP_RANGE_MIN_UNSIGNED:
    return {first.is_open() && second.is_open(), first.is_open() && second.is_open()};
  case HCAMP_RANGE_BELOW_UNSIGNED:
  case HCAMP_RANGE_AT_MOST_UNSIGNED:
    return {first.is_open_below && second.is_open(), first.is_open_above && second.is_open()};
  case HCAMP_RANGE_MIN:
    return {of_either.below, of_both.above};
  case HCAMP_RANGE_MAX:
    return {of_both.below, of_either.above};
  case HCAMP_RANGE_EQUAL:
    return of_both;
  case HCAMP_RANGE_BELOW:
  case HCAMP_RANGE_AT_MOST:
    return {first.is_open_below, of_both.above};
  case HCAMP_RANGE_ABOVE:
  case HCAMP_RANGE_AT_LEAST:
    return {of_both.below, first.is_open_above};
  case HCAMP_RANGE_ABOVE_UNSIGNED:
  case HCAMP_RANGE_AT_LEAST_UNSIGNED:
    // LLVM's form of a test against two constants.
    if (second.in_any_launch.high < 0)
      return {false, false};
    [[fallthrough]];
  case HCAMP_RANGE_UNEQUAL:
  case HCAMP_RANGE_PROVIDED:
  case HCAMP_RANGE_WITHIN:
    return {first.is_open_below, first.is_open_above};
  case HCAMP_RANGE_EITHER:
    return of_either;
  default:
    // What is open on one side may overflow to the other.
    return {is_any_open, is_any_open};
  }
}

} // namespace

step_list::step_list(const kernel_interface& interface)
    : has_fixed_tile_(interface.has_fixed_tile()) {
  constexpr std::int64_t longest = std::numeric_limits<std::int32_t>::max();
  for (unsigned axis = 0; axis < HCAMP_AXES; ++axis) {
    const std::int64_t threads = interface.has_fixed_tile() ? interface.tile[axis]
                                 : interface.is_tiled()     ? HCAMP_MAX_TILE_THREADS
                                                            : longest;
    possible_threads_[thread_position(axis)] = {0, threads - 1};
    possible_threads_[tile_position(axis)] = {0, longest - 1};
  }
}

step step_list::add(const hcamp_range_step& next, step_traits traits) {
  const auto [entry, is_new] = known_.try_emplace(
      {next.operation, next.bits, llvm::Make_64(next.second, next.first)}, steps_.size());
  if (is_new) {
    if (next.operation < HCAMP_RANGE_ADD)
      traits.in_any_launch = hcamp::ranges::evaluate(next, nullptr, possible_threads_, nullptr);
    steps_.push_back(next);
    traits_.push_back(traits);
  }
  return entry->second;
}

step step_list::any(unsigned bits) {
  return add({HCAMP_RANGE_ANY, static_cast<std::uint16_t>(bits), 0, 0},
             {.is_open_below = true, .is_open_above = true});
}

step step_list::none() { return add({HCAMP_RANGE_NONE, 64, 0, 0}, {}); }

step step_list::constant(std::int64_t value) {
  return add({HCAMP_RANGE_CONSTANT, 64, llvm::Lo_32(value), llvm::Hi_32(value)},
             {.is_same_for_all = true});
}

step step_list::argument(std::uint32_t offset, unsigned bits) {
  return add({HCAMP_RANGE_ARGUMENT, static_cast<std::uint16_t>(bits), offset, 0},
             {.depends_on_launch = true, .is_same_for_all = true});
}

step step_list::position(hcamp_range_operation thread_or_tile, unsigned axis) {
  const bool is_tile = thread_or_tile == HCAMP_RANGE_TILE;
  const std::uint32_t bit = 1U << (is_tile ? tile_position(axis) : thread_position(axis));
  return add({static_cast<std::uint16_t>(thread_or_tile), 32, axis, 0},
             {.depends_on_launch = is_tile || !has_fixed_tile_, .positions = bit, .follows = bit});
}

step step_list::combine(hcamp_range_operation operation, unsigned bits, step first, step second) {
  const step_traits left = traits_[first];
  const step_traits right = traits_[second];
  if (operation == HCAMP_RANGE_EITHER && (left.in_any_launch.is_empty() || first == second))
    return second;
  const bool is_right_constant = steps_[second].operation == HCAMP_RANGE_CONSTANT;
  if ((operation == HCAMP_RANGE_EITHER && right.in_any_launch.is_empty()) ||
      (operation == HCAMP_RANGE_PROVIDED && (is_right_constant || first == second)) ||
      (is_right_constant && bits == 64 &&
       ((operation == HCAMP_RANGE_ADD && right.in_any_launch.low == 0) ||
        (operation == HCAMP_RANGE_MULTIPLY && right.in_any_launch.low == 1))))
    return first;

  const interval result =
      hcamp::ranges::apply(operation, bits, left.in_any_launch, right.in_any_launch);
  if (result.is_empty())
    return none();
  if (steps_[first].operation == HCAMP_RANGE_CONSTANT && is_right_constant && result.is_point())
    return constant(result.low);
  const bool selects_from_first = operation >= HCAMP_RANGE_EQUAL && operation != HCAMP_RANGE_EITHER;
  const open_sides open = open_sides_of(operation, left, right);
  return add(
      {static_cast<std::uint16_t>(operation), static_cast<std::uint16_t>(bits), first, second},
      {.in_any_launch = result,
       .is_open_below = open.below,
       .is_open_above = open.above,
       .depends_on_launch = left.depends_on_launch || right.depends_on_launch,
       .is_same_for_all =
           left.is_same_for_all && right.is_same_for_all && operation < HCAMP_RANGE_EQUAL,
       .changes_in_loop = left.changes_in_loop || right.changes_in_loop,
       .positions = left.positions | right.positions,
       .follows = left.follows | (selects_from_first ? 0 : right.follows)});
}

bool step_list::always_within(step number, interval bounds) const {
  if (bounds.contains(traits_[number].in_any_launch))
    return true;
  const std::uint32_t positions = traits_[number].positions;
  if (positions == 0 || !has_fixed_tile_)
    return false;
  const std::vector<hcamp_range_step> needed = extract(number);
  constexpr std::uint32_t within_tile =
      1U << thread_position(0) | 1U << thread_position(1) | 1U << thread_position(2);
  hcamp::ranges::goal wanted{number, positions & within_tile, bounds};
  return hcamp::ranges::prove(needed, nullptr, {&possible_threads_, 1}, {&wanted, 1});
}

std::vector<hcamp_range_step> step_list::extract(llvm::MutableArrayRef<step> wanted) const {
  llvm::SetVector<step> reached(wanted.begin(), wanted.end());
  for (std::size_t next = 0; next < reached.size(); ++next)
    if (const hcamp_range_step& user = steps_[reached[next]]; user.operation >= HCAMP_RANGE_ADD) {
      reached.insert(user.first);
      reached.insert(user.second);
    }
  auto order = reached.takeVector();
  llvm::sort(order);
  const auto renumber = [&](step& number) {
    number = llvm::lower_bound(order, number) - order.begin();
  };
  std::vector<hcamp_range_step> kept;
  for (const step number : order)
    if (hcamp_range_step& copy = kept.emplace_back(steps_[number]);
        copy.operation >= HCAMP_RANGE_ADD) {
      renumber(copy.first);
      renumber(copy.second);
    }
  llvm::for_each(wanted, renumber);
  return kept;
}

} // namespace hcamp::compiler::ranges
