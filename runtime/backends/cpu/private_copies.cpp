#include "backends/cpu/private_copies.h"

#include "backends/accumulation.h"
#include "backends/cpu/accumulation_steps.h"
#include "support/cores.h"
#include "support/host_memory.h"

#include <boost/align/align_up.hpp>

#include <algorithm>
#include <atomic>
#include <bit>
#include <tuple>
#include <utility>

namespace hcamp::detail::cpu {
namespace {

constexpr std::size_t most_kept_bytes = std::size_t{128} << 20;
constexpr std::size_t most_copied_bytes = std::size_t{1} << 30;

/// One launch's memory stays for the next, since fresh pages cost more than clearing and merging.
/// Its size lies before it.
constinit std::atomic<std::byte*> kept_memory = nullptr;

std::size_t& size_in(std::byte* header) { return *reinterpret_cast<std::size_t*>(header); }

std::byte* borrow_memory(std::size_t bytes) {
  std::byte* header = kept_memory.exchange(nullptr);
  if (header == nullptr || size_in(header) < bytes) {
    free_host_memory(header);
    header = allocate_host_memory(HCAMP_BLOCK_ALIGNMENT + bytes);
    if (header == nullptr)
      return nullptr;
    size_in(header) = bytes;
  }
  return header + HCAMP_BLOCK_ALIGNMENT;
}

void return_memory(std::byte* memory) {
  std::byte* const header = memory - HCAMP_BLOCK_ALIGNMENT;
  free_host_memory(size_in(header) > most_kept_bytes ? header : kept_memory.exchange(header));
}

bool is_exclusive(const hcamp_accumulator_window& window) {
  return (window.flags & backend::window_is_exclusive) != 0;
}

/// With room to keep each element's place in its cache line, and so its alignment.
std::size_t room_for(std::size_t bytes) {
  return boost::alignment::align_up(bytes, HCAMP_BLOCK_ALIGNMENT) + HCAMP_BLOCK_ALIGNMENT;
}

std::span<std::byte> copy_in(const hcamp_accumulator_window& window) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return {reinterpret_cast<std::byte*>(window.begin + window.shift), window.bytes};
}

bool copies_pay(const hcamp_accumulator& kind, const hcamp_accumulator_window& window,
                std::size_t seats, const private_copies::workload& work) {
  constexpr float lock_nanoseconds = 4, start_nanoseconds = 100;
  constexpr float nanoseconds_a_kept_byte = 0.08F, nanoseconds_a_fresh_byte = 0.4F;
  const std::size_t bytes = window.bytes * (is_exclusive(window) ? seats - 1 : seats);
  if (bytes == 0 || bytes > most_copied_bytes)
    return bytes == 0;
  const float cost =
      start_nanoseconds + static_cast<float>(bytes) * (window.bytes * seats > most_kept_bytes
                                                           ? nanoseconds_a_fresh_byte
                                                           : nanoseconds_a_kept_byte);
  const float locks = work.threads * kind.locks_per_thread;
  const float merging_locks =
      is_exclusive(window) ? 0 : static_cast<float>(window.bytes) / kind.element_bytes;
  // The locks are a guess, which the time of earlier launches corrects both ways.
  if (work.nanoseconds > 0 && (2 * cost > work.nanoseconds || 32 * cost < work.nanoseconds))
    return 2 * cost < work.nanoseconds;
  return cost < (locks - merging_locks) * lock_nanoseconds;
}

} // namespace

std::span<hcamp_accumulator_window> private_copies::windows_in(std::byte* block) const {
  return {reinterpret_cast<hcamp_accumulator_window*>(block + arguments_.size()) -
              accumulators_.size(),
          accumulators_.size()};
}

bool private_copies::assign(std::span<const hcamp_accumulator> accumulators,
                            std::span<std::byte> arguments, const workload& work) {
  if (accumulators.empty())
    return false;
  accumulators_ = accumulators;
  arguments_ = arguments;
  const std::size_t seats = std::min<std::size_t>(work.chunks, core_count());
  seat_bytes_ = room_for(arguments.size());
  bool needs_copies = false;
  bool are_later_ones_whole = true;
  for (std::size_t number = accumulators.size(); number-- > 0;) {
    const hcamp_accumulator& kind = accumulators[number];
    hcamp_accumulator_window& window = windows_in(arguments.data())[number];
    const bool is_open_ended = (window.flags & backend::window_is_open_ended) != 0;
    if (constexpr float most_guessed_bytes = 4 << 20; is_open_ended)
      window.bytes = std::bit_floor(static_cast<std::size_t>(
          std::clamp<float>(work.threads * kind.locks_per_thread, 8, most_guessed_bytes)));
    const bool keeps_order = (kind.flags & HCAMP_ACCUMULATOR_PRECEDES) == 0 ||
                             is_exclusive(window) || are_later_ones_whole;
    if (!keeps_order || !copies_pay(kind, window, seats, work))
      window.bytes = 0;
    are_later_ones_whole &= is_exclusive(window) || (window.bytes != 0 && !is_open_ended);
    needs_copies |= window.bytes != 0 && (seats > 1 || !is_exclusive(window));
    seat_bytes_ += room_for(window.bytes);
  }
  seats_.assign(needs_copies ? seats : 0, {});
  chunks_left_ = work.chunks;
  has_started_ = false;
  return needs_copies;
}

const std::byte* private_copies::take_seat() noexcept {
  std::unique_lock lock(mutex_);
  if (!std::exchange(has_started_, true)) {
    memory_ = borrow_memory(seats_.size() * seat_bytes_);
    if (memory_ == nullptr)
      for (hcamp_accumulator_window& window : windows_in(arguments_.data()))
        window.bytes = 0;
  }
  if (memory_ == nullptr)
    return arguments_.data();

  // Each thread that waits for the queue works too, so there may be more workers than seats.
  vacancy_.wait(lock, [&] { return !std::ranges::all_of(seats_, &seat::is_taken); });
  const std::thread::id self = std::this_thread::get_id();
  const auto best = std::ranges::min_element(seats_, {}, [&](const seat& other) {
    return std::tuple(other.is_taken, other.last_user != self,
                      other.last_user != std::thread::id());
  });
  best->is_taken = true;
  const bool is_new = std::exchange(best->last_user, self) == std::thread::id();
  lock.unlock();
  if (is_new)
    furnish(best - seats_.begin());
  return block_of(best - seats_.begin());
}

void private_copies::leave_seat(const std::byte* block) noexcept {
  const std::lock_guard lock(mutex_);
  if (memory_ == nullptr)
    return;
  seats_[(block - memory_) / seat_bytes_].is_taken = false;
  vacancy_.notify_one();
  if (--chunks_left_ != 0)
    return;
  merge();
  return_memory(memory_);
}

void private_copies::furnish(std::size_t number) const {
  std::byte* const block = block_of(number);
  std::ranges::copy(arguments_, block);
  auto room = reinterpret_cast<std::uintptr_t>(block) + room_for(arguments_.size());
  for (const hcamp_accumulator* kind = accumulators_.data();
       hcamp_accumulator_window & window : windows_in(block)) {
    if (number != 0 || !is_exclusive(window)) {
      window.shift = room + window.begin % HCAMP_BLOCK_ALIGNMENT - window.begin;
      clear_copy(*kind, copy_in(window));
    }
    room += room_for(window.bytes);
    ++kind;
  }
}

/// All goes to the first seat, so that shared memory takes one locked instruction an element.
void private_copies::merge() const {
  for (std::size_t number = 0; number < accumulators_.size(); ++number) {
    const hcamp_accumulator& kind = accumulators_[number];
    const hcamp_accumulator_window& first = windows_in(block_of(0))[number];
    for (std::size_t other = 1; other < seats_.size(); ++other)
      if (seats_[other].last_user != std::thread::id())
        merge_copy(kind, copy_in(windows_in(block_of(other))[number]), copy_in(first).data(),
                   /*atomically=*/false);
    if (!is_exclusive(first))
      merge_copy(kind, copy_in(first), copy_in(windows_in(arguments_.data())[number]).data(),
                 /*atomically=*/true);
  }
}

} // namespace hcamp::detail::cpu
