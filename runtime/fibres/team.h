/// \file
/// The threads and the memory that run one tile after another.
///
/// Threads run one at a time. The earliest step at which any waits is released first, and barriers
/// last. If threads may wait for each other, the wavefronts take turns.
#pragma once

#include "fibres/fibre.h"

#include <boost/align/aligned_delete.hpp>

#include <array>
#include <map>
#include <memory>
#include <vector>

namespace hcamp::detail::fibres {

/// Sets `place` to each position of a box in turn, in row-major order.
template <typename Work>
void for_each_place(const hcamp_box& box, std::span<std::int32_t, HCAMP_AXES> place, Work work) {
  for (place[2] = box.begin[2]; place[2] < box.end[2]; ++place[2])
    for (place[1] = box.begin[1]; place[1] < box.end[1]; ++place[1])
      for (place[0] = box.begin[0]; place[0] < box.end[0]; ++place[0])
        work();
}

class team {
public:
  team(const hcamp_debug_code& code, const void* arguments, const hcamp_grid& grid,
       std::byte* stacks);
  team(const team&) = delete;
  team& operator=(const team&) = delete;
  ~team();

  void run(std::span<const std::int32_t, HCAMP_AXES> tile);

private:
  struct group {
    unsigned begin;
    unsigned end;
  };

  void* identity_for(unsigned thread, unsigned threads);
  void run_in_fibres(group all);
  bool run_up_to_barriers(group threads, unsigned skipped_pauses);
  std::uint32_t earliest(group threads, bool is_barrier, std::uint32_t after = fibre::idle) const;
  void release(group threads, std::uint32_t pause);

  const hcamp_debug_code& code_;
  const void* arguments_;
  const hcamp_grid grid_;
  std::vector<std::unique_ptr<std::byte, boost::alignment::aligned_delete>> memory_;
  std::vector<void*> tile_blocks_;
  std::vector<fibre> fibres_;
  std::map<unsigned, void*> identities_;
  /// For ThreadSanitizer, steps order a wavefront by its address here, and barriers all by `this`.
  std::array<char, unsigned{HCAMP_MAX_TILE_THREADS} / HCAMP_WAVEFRONT_THREADS> wavefronts_{};
};

} // namespace hcamp::detail::fibres
