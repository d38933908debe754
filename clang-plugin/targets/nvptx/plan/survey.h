/// \file
/// What the planner wants to know of a kernel. It changes nothing.
#pragma once

#include "targets/nvptx/coarsening/thread_patch.h"

namespace hcamp::compiler::nvptx {

struct survey {
  survey(const access_analysis& kernel, const kernel_interface& interface);

  bool has_loops;
  bool has_uneven_loop = false;
  bool has_barrier = false;
  /// A local array, whose copies would crowd the cache, or an access that may count on its warp.
  bool resists_copying = false;
  /// Along x and y: a loop reads what is the same for neighbours.
  std::array<bool, 2> shares_loads_in_loop{};
  /// An outer loop reads a thread's own data anew, which pays only while all of it fits the cache.
  bool rereads_own_data = false;
  /// The most bytes by which neighbours along x are apart in data that they step through densely.
  unsigned widest_stream = 0;
  /// Neighbours along x store to places that wide accesses would not reach.
  bool scatters_stores = false;
  bool has_records = false;
  bool has_walks = false;
  /// A load of a view that is only read would wait for a write, if the two might overlap.
  bool loads_after_writes = false;
};

/// What a patch of threads would cost.
struct patch_costs {
  explicit patch_costs(const thread_patch& threads);

  unsigned instructions = 0;
  unsigned carried_values = 0;
  bool loops_alone = false; ///< A loop that the threads would seldom run together.
};

/// Whether threads spend different times in a loop that mostly computes. Those of a compact patch
/// then wait less for each other than those of a row.
bool has_uneven_work(const access_analysis& kernel);

} // namespace hcamp::compiler::nvptx
