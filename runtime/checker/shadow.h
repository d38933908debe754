/// \file
/// Remembers, for each cell of a block of memory, the accesses that a later one could race with.
#pragma once

#include "checker/dense_memory.h"
#include "checker/timeline.h"

#include <hcamp/checked_kernel.h>

#include <array>
#include <map>
#include <memory>
#include <vector>

namespace hcamp::detail::checker {

/// One access, as checked_kernel.h lays it out. A stamp below the shadow's floor, such as 0, means
/// that there was none.
struct record {
  static constexpr int stamp_bits = 64 - HCAMP_RECORD_STAMP_SHIFT;

  std::uint64_t access : 2;
  std::uint64_t has_others : 1; ///< The cell has records in other planes too.
  /// For a write: the thread has also read the cell, or written another value to it. For a read:
  /// it has taken the place of a write.
  std::uint64_t is_mixed : 1;
  std::uint64_t site : HCAMP_CHECK_SITE_BITS;
  std::uint64_t when : stamp_bits;
};

/// Shadow memory that passes from launch to launch. Stamps only grow, so it is never cleared, and
/// a launch costs nothing for the data that it leaves alone.
class shadow_pool {
public:
  struct returner {
    void operator()(shadow_pool* pool) const;
  };
  using lease = std::unique_ptr<shadow_pool, returner>;

  /// A pool that no other launch is using.
  static lease borrow();
  /// Good until the pool is returned. Most cells of a dense plane are likely to get records.
  record* take_plane(std::size_t cells, bool is_dense);

  stamp next_stamp = 1;

private:
  using plane_map = std::multimap<std::size_t, std::unique_ptr<record[], freer>>;

  plane_map spare_;
  plane_map taken_;
};

/// A cell is as large as the accesses allow, up to 8 bytes, and usually needs one record. Those
/// that the first does not cover go to a further plane for each kind of access.
class shadow {
public:
  /// Records before `floor` do not count.
  shadow(std::size_t bytes, const timeline& time, const stamp& floor, shadow_pool& pool)
      : bytes_(bytes), time_(time), floor_(floor), pool_(pool) {}

  /// Gives an access that this one races with or, if there is none, a record with the stamp 0.
  /// `changes(offset, bytes)` tells whether a write gives those bytes a new value.
  template <hcamp_check_access_kind Access, typename Changes>
  [[gnu::always_inline]] record note(std::size_t offset, std::size_t bytes, std::uint32_t site,
                                     Changes changes) {
    if (((offset | bytes) & (cell_bytes() - 1)) != 0 || first_ == nullptr) [[unlikely]]
      fit_cells_to(offset | bytes);
    lowest_ = std::min(lowest_, offset);
    highest_ = std::max(highest_, offset + bytes);
    const record mine{Access, 0, 0, site, time_.now()};
    record rival{};
    const std::size_t end = (offset + bytes) >> shift_;
    for (std::size_t cell = offset >> shift_; cell != end; ++cell) {
      if (!counts(first_[cell]))
        first_[cell] = mine;
      else if constexpr (Access == HCAMP_CHECK_WRITE)
        note_write(cell, mine, rival, [&] { return changes(cell << shift_, cell_bytes()); });
      else
        note_other<Access>(cell, mine, rival);
    }
    return rival;
  }

  /// The usual plain access to tile memory: it is the first to its cell since the last barrier,
  /// which no earlier record need outlive. Gives false, and does nothing, for any other.
  bool note_first_of_phase(std::size_t offset, std::size_t bytes, std::uint32_t site, bool writes) {
    if (bytes != cell_bytes() || (offset & (bytes - 1)) != 0 || offset < lowest_ ||
        offset >= highest_)
      return false;
    record& first = first_[offset >> shift_];
    const bool is_sound = counts(first) ? first.when < time_.phase_start() && !first.has_others &&
                                              (writes || shows_write(first))
                                        : writes;
    if (is_sound)
      first = {writes ? HCAMP_CHECK_WRITE : HCAMP_CHECK_READ, 0, !writes, site, time_.now()};
    return is_sound;
  }

  /// Whether any of the bytes has been written.
  bool is_written(std::size_t offset, std::size_t bytes) const {
    if (first_ == nullptr)
      return false;
    for (std::size_t cell = offset >> shift_; cell << shift_ < offset + bytes; ++cell) {
      const record first = first_[cell];
      if (counts(first) && (shows_write(first) || other(HCAMP_CHECK_ATOMIC_WRITE, cell) != nullptr))
        return true;
    }
    return false;
  }

  /// Whether all of the bytes were written, and only before the tile's last barrier.
  bool is_settled(std::size_t offset, std::size_t bytes) const {
    for (std::size_t cell = offset >> shift_; cell << shift_ < offset + bytes; ++cell) {
      const record first = first_[cell];
      const record* const update = other(HCAMP_CHECK_ATOMIC_WRITE, cell);
      const bool is_old = first.access == HCAMP_CHECK_READ || first.when < time_.phase_start();
      if (!shows_write(first) || !is_old ||
          (update != nullptr && update->when >= time_.phase_start()))
        return false;
    }
    return true;
  }

  /// Whether the access would move the records, to make the cells smaller.
  bool would_move(std::size_t offset, std::size_t bytes) const {
    return ((offset | bytes) & (cell_bytes() - 1)) != 0 && first_ != nullptr;
  }
  /// Lets kernels keep records by themselves between lowest() and highest(), and widens that range.
  record* lend_records();

  std::size_t cell_bytes() const { return std::size_t{1} << shift_; }
  /// The range that holds all accesses.
  std::size_t lowest() const { return std::min(lowest_, highest_); }
  std::size_t highest() const { return highest_; }

private:
  static bool shows_write(record first) {
    return first.access == HCAMP_CHECK_WRITE || first.access == HCAMP_CHECK_ATOMIC_WRITE ||
           first.is_mixed;
  }

  bool counts(record earlier) const { return earlier.when >= floor_; }
  [[gnu::noinline]] void fit_cells_to(std::size_t offset_and_size);
  [[gnu::noinline]] record* new_plane(bool is_dense) {
    return pool_.take_plane((bytes_ >> shift_) + 1, is_dense);
  }

  record* other(int access, std::size_t cell) const {
    record* const plane = others_[access];
    return plane != nullptr && counts(plane[cell]) ? &plane[cell] : nullptr;
  }

  void keep_beside(std::size_t cell, record mine) {
    record*& plane = others_[mine.access];
    if (plane == nullptr) [[unlikely]]
      plane = new_plane(false);
    first_[cell].has_others = 1;
    // An access that is not ordered before this thread is not before any later one either. A
    // repeated write is kept only for has_repeated_write.
    if (mine.access == HCAMP_CHECK_WRITE || !counts(plane[cell]) ||
        time_.is_ordered(plane[cell].when))
      plane[cell] = mine;
  }

  void find_rival(int access, std::size_t cell, record& rival) const {
    if (const record* const earlier = other(access, cell);
        earlier != nullptr && !time_.is_ordered(earlier->when))
      rival = *earlier;
  }

  template <typename Changes>
  void note_write(std::size_t cell, record mine, record& rival, Changes changes) {
    record& first = first_[cell];
    if (first.has_others)
      for (const int access : {HCAMP_CHECK_READ, HCAMP_CHECK_ATOMIC_READ, HCAMP_CHECK_ATOMIC_WRITE})
        find_rival(access, cell, rival);
    const auto is_repetition = [&] {
      return first.access == HCAMP_CHECK_WRITE && !first.is_mixed && !changes();
    };
    if (first.when == mine.when)
      mine.is_mixed = !is_repetition();
    else if (!time_.is_ordered(first.when)) {
      if (is_repetition())
        return keep_beside(cell, mine);
      rival = first;
    }
    if (record* const repetition = first.has_others ? other(HCAMP_CHECK_WRITE, cell) : nullptr)
      *repetition = {};
    mine.has_others = first.has_others;
    first = mine;
  }

  template <hcamp_check_access_kind Access>
  void note_other(std::size_t cell, record mine, record& rival) {
    constexpr bool writes = Access == HCAMP_CHECK_ATOMIC_WRITE;
    constexpr int opposite = writes ? HCAMP_CHECK_READ : HCAMP_CHECK_ATOMIC_WRITE;
    constexpr bool has_opposite = Access != HCAMP_CHECK_ATOMIC_READ;
    record& first = first_[cell];
    if (has_opposite && first.has_others)
      find_rival(opposite, cell, rival);
    const bool is_ordered = time_.is_ordered(first.when);
    if (first.access == Access) {
      mine.has_others = first.has_others;
      mine.is_mixed = first.is_mixed;
      if (is_ordered)
        first = mine;
      return;
    }
    if (first.access == HCAMP_CHECK_WRITE) {
      if (!writes && first.when == mine.when)
        return;
      if (!is_ordered && (writes || !has_repeated_write(cell)))
        rival = first;
    } else if (has_opposite && first.access == opposite && !is_ordered) {
      rival = first;
    }
    keep_beside(cell, mine);
  }

  /// A thread that has stored the same value itself reads that value in any order.
  bool has_repeated_write(std::size_t cell) const {
    const record* const repetition = other(HCAMP_CHECK_WRITE, cell);
    return repetition != nullptr && time_.is_ordered(repetition->when);
  }

  record* first_ = nullptr;
  unsigned shift_ = 3;
  std::size_t lowest_ = std::numeric_limits<std::size_t>::max();
  std::size_t highest_ = 0;
  std::array<record*, 4> others_{};
  std::size_t bytes_;
  const timeline& time_;
  const stamp& floor_;
  shadow_pool& pool_;
};

} // namespace hcamp::detail::checker
