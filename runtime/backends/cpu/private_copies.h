/// \file
/// The workers' own copies of what one launch accumulates into. See <hcamp/accumulators.h>.
///
/// A worker takes a seat for each chunk: an argument block, and the copies that its windows lead
/// to. The first seat works in exclusive memory itself. The last chunk to end merges the copies.
#pragma once

#include <hcamp/accumulators.h>

#include <condition_variable>
#include <cstddef>
#include <mutex>
#include <span>
#include <thread>
#include <vector>

namespace hcamp::detail::cpu {

class private_copies {
public:
  struct workload {
    std::size_t chunks;
    float threads;
    float nanoseconds; ///< Expected, on one core; 0 if unknown.
  };

  /// Closes those of the block's windows that would cost more than they save. Gives whether any
  /// copy is needed; if not, the kernel runs with the block itself.
  bool assign(std::span<const hcamp_accumulator> accumulators, std::span<std::byte> arguments,
              const workload& work);

  /// Gives the argument block for one chunk, which must be handed back.
  const std::byte* take_seat() noexcept;
  void leave_seat(const std::byte* block) noexcept;

private:
  struct seat {
    std::thread::id last_user;
    bool is_taken = false;
  };

  std::span<hcamp_accumulator_window> windows_in(std::byte* block) const;
  std::byte* block_of(std::size_t number) const { return memory_ + number * seat_bytes_; }
  void furnish(std::size_t number) const;
  void merge() const;

  std::span<const hcamp_accumulator> accumulators_;
  std::span<std::byte> arguments_;
  std::size_t seat_bytes_ = 0;

  std::mutex mutex_;
  std::condition_variable vacancy_;
  std::vector<seat> seats_;
  std::size_t chunks_left_ = 0;
  bool has_started_ = false;
  std::byte* memory_ = nullptr; ///< Null if there is none to be had.
};

} // namespace hcamp::detail::cpu
