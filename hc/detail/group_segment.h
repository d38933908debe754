/// \file
/// A tile's group segment: its tile_static variables and then its dynamic memory.
#pragma once

#include <hcamp/core/detail/primitives.h>

namespace hcamp {
namespace detail {

HCAMP_AMP inline void* tile_memory() { return __hcamp_tile_memory(); }
HCAMP_CPU inline void* tile_memory() { return nullptr; }

HCAMP_AMP inline void* dynamic_tile_memory() { return __hcamp_dynamic_tile_memory(); }
HCAMP_CPU inline void* dynamic_tile_memory() { return nullptr; }

HCAMP_AMP inline unsigned static_tile_bytes() { return __hcamp_static_tile_bytes(); }
HCAMP_CPU inline unsigned static_tile_bytes() { return 0; }

HCAMP_AMP inline unsigned dynamic_tile_bytes() { return __hcamp_dynamic_tile_bytes(); }
HCAMP_CPU inline unsigned dynamic_tile_bytes() { return 0; }

} // namespace detail
} // namespace hcamp

namespace hc {

HCAMP_CPU_AMP inline void* get_group_segment_base_pointer() { return hcamp::detail::tile_memory(); }

/// The memory that the launch's tiled_extent asked for. Like a tile_static variable, it is shared
/// by the threads of one tile and starts undefined. Null on the host.
HCAMP_CPU_AMP inline void* get_dynamic_group_segment_base_pointer() {
  return hcamp::detail::dynamic_tile_memory();
}

/// In bytes, with any padding that the kernel's use of the dynamic memory needs.
HCAMP_CPU_AMP inline unsigned get_static_group_segment_size() {
  return hcamp::detail::static_tile_bytes();
}

HCAMP_CPU_AMP inline unsigned get_group_segment_size() {
  return get_static_group_segment_size() + hcamp::detail::dynamic_tile_bytes();
}

} // namespace hc
