/// \file
/// What a launch hands to its kernel.
#pragma once

#include "coherence/buffer.h"

namespace hcamp::detail {

/// The addresses that a kernel may use through one view, pointer or variable.
struct reach {
  std::uintptr_t first = 0; ///< What the kernel is given.
  std::uintptr_t begin = 0;
  std::uintptr_t end = 0;
  /// Of a pointer to ordinary memory, only the first byte is known.
  bool has_known_ends = true;
};

struct captured_view {
  const hcamp_capture* capture;
  const hcamp_view* view;
  buffer* data;
  region part;
  memory_space space = nullptr; ///< Where the kernel finds the data.
  reach reached = {};
  hcamp_overlap overlap = HCAMP_OVERLAP_NONE;

  hcamp_access access() const {
    return (capture->flags & HCAMP_CAPTURE_WRITTEN) != 0 ? HCAMP_ACCESS_WRITE : HCAMP_ACCESS_READ;
  }
};

using view_list = boost::container::small_vector<captured_view, 8>;
using argument_block = boost::container::small_vector<std::byte, 1024>;

} // namespace hcamp::detail
