/// \file
/// hc::half, and the functions that tell a thread where it is without its index.
#pragma once
#pragma hcamp_ignore_user_macros

#include <hcamp/core/detail/primitives.h>

#include <cstdint>

namespace hc {

/// A storage format: arithmetic on it is done in float.
using half = __fp16;

} // namespace hc

namespace hcamp {
namespace detail {

/// One axis of a launch. In an untiled one, each thread is a group of its own.
struct work_item_axis {
  int grid_size;
  int group_size;
  int group_id;
  int id_in_group;
};

template <int Axis> HCAMP_AMP work_item_axis work_item_on() {
  const int size = __hcamp_tile_size(Axis);
  return size == 0
             ? work_item_axis{__hcamp_extent(Axis), 1, __hcamp_thread(Axis), 0}
             : work_item_axis{__hcamp_extent(Axis), size, __hcamp_tile(Axis), __hcamp_thread(Axis)};
}

HCAMP_AMP inline work_item_axis work_item(unsigned axis) {
  switch (axis) {
  case 0:
    return work_item_on<0>();
  case 1:
    return work_item_on<1>();
  case 2:
    return work_item_on<2>();
  default:
    return {1, 1, 0, 0};
  }
}
HCAMP_CPU inline work_item_axis work_item(unsigned) { return {1, 1, 0, 0}; }

} // namespace detail
} // namespace hcamp

// Dimension 0 is the last and fastest index. A group is a tile.

HCAMP_CPU_AMP inline std::uint32_t hc_get_grid_size(unsigned dimension) {
  return hcamp::detail::work_item(dimension).grid_size;
}
HCAMP_CPU_AMP inline std::uint32_t hc_get_group_size(unsigned dimension) {
  const hcamp::detail::work_item_axis axis = hcamp::detail::work_item(dimension);
  const int rest = axis.grid_size - axis.group_id * axis.group_size;
  return rest < axis.group_size ? rest : axis.group_size;
}
HCAMP_CPU_AMP inline std::uint32_t hc_get_group_id(unsigned dimension) {
  return hcamp::detail::work_item(dimension).group_id;
}
HCAMP_CPU_AMP inline std::uint32_t hc_get_workitem_id(unsigned dimension) {
  return hcamp::detail::work_item(dimension).id_in_group;
}
HCAMP_CPU_AMP inline std::uint32_t hc_get_workitem_absolute_id(unsigned dimension) {
  const hcamp::detail::work_item_axis axis = hcamp::detail::work_item(dimension);
  return axis.group_id * axis.group_size + axis.id_in_group;
}
HCAMP_CPU_AMP inline std::uint32_t hc_get_num_groups(unsigned dimension) {
  return (hc_get_grid_size(dimension) - 1) / hcamp::detail::work_item(dimension).group_size + 1;
}

#ifndef CLK_LOCAL_MEM_FENCE
#define CLK_LOCAL_MEM_FENCE (1)
#endif
#ifndef CLK_GLOBAL_MEM_FENCE
#define CLK_GLOBAL_MEM_FENCE (2)
#endif

/// Orders both kinds of memory, whichever fences are named. Does nothing in an untiled launch.
HCAMP_CPU_AMP inline void hc_barrier(unsigned /*fences*/) { hcamp::detail::wait_for_tile(); }

// The same under older names.

HCAMP_CPU_AMP inline std::uint32_t amp_get_global_size(unsigned d) { return hc_get_grid_size(d); }
HCAMP_CPU_AMP inline std::uint32_t amp_get_local_size(unsigned d) { return hc_get_group_size(d); }
HCAMP_CPU_AMP inline std::uint32_t amp_get_group_id(unsigned d) { return hc_get_group_id(d); }
HCAMP_CPU_AMP inline std::uint32_t amp_get_local_id(unsigned d) { return hc_get_workitem_id(d); }
HCAMP_CPU_AMP inline std::uint32_t amp_get_global_id(unsigned d) {
  return hc_get_workitem_absolute_id(d);
}
HCAMP_CPU_AMP inline std::uint32_t amp_get_num_groups(unsigned d) { return hc_get_num_groups(d); }
HCAMP_CPU_AMP inline void amp_barrier(unsigned fences) { hc_barrier(fences); }
