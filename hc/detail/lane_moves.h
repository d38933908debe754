/// \file
/// The moves between lanes that are single instructions on AMD's GCN, for every accelerator.
#pragma once

#include <hcamp/hc/wavefront.h>

namespace hcamp {
namespace detail {

HCAMP_AMP inline int last_sender(int receiver) { return __hcamp_last_sender(receiver); }
HCAMP_CPU inline int last_sender(int receiver) {
  return receiver % __HSA_WAVEFRONT_SIZE__ == 0 ? 0 : -1;
}

/// Each pair of bits in `pattern` names the source of one lane in every four.
HCAMP_CPU_AMP inline int source_in_quad(int lane, int pattern) {
  return (lane & ~3) | (pattern >> 2 * (lane & 3) & 3);
}

enum dpp_control {
  dpp_row_shift_left = 0x100,
  dpp_row_shift_right = 0x110,
  dpp_row_rotate_right = 0x120,
  dpp_wave_shift_left = 0x130,
  dpp_wave_rotate_left = 0x134,
  dpp_wave_shift_right = 0x138,
  dpp_wave_rotate_right = 0x13c,
  dpp_row_mirror = 0x140,
  dpp_half_row_mirror = 0x141,
  dpp_broadcast_15 = 0x142,
  dpp_broadcast_31 = 0x143
};

/// Negative if the lane has no source. A row is 16 lanes.
HCAMP_CPU_AMP inline int dpp_source(int lane, int control) {
  constexpr int last = __HSA_WAVEFRONT_SIZE__ - 1;
  const int row = lane & ~15;
  const int column = lane & 15;
  const int distance = control & 15;
  if (control < dpp_row_shift_left)
    return source_in_quad(lane, control);
  switch (control < dpp_wave_shift_left ? control - distance : control) {
  case dpp_row_shift_left:
    return column + distance < 16 ? lane + distance : -1;
  case dpp_row_shift_right:
    return column >= distance ? lane - distance : -1;
  case dpp_row_rotate_right:
    return row | ((column - distance) & 15);
  case dpp_wave_shift_left:
    return lane < last ? lane + 1 : -1;
  case dpp_wave_rotate_left:
    return (lane + 1) & last;
  case dpp_wave_shift_right:
    return lane - 1;
  case dpp_wave_rotate_right:
    return (lane - 1) & last;
  case dpp_row_mirror:
    return lane ^ 15;
  case dpp_half_row_mirror:
    return lane ^ 7;
  case dpp_broadcast_15:
    return row - 1;
  case dpp_broadcast_31:
    return (lane & 32) - 1;
  default:
    return -1;
  }
}

template <class T> HCAMP_CPU_AMP T move_dpp(T value, int control, bool zero_if_no_source) {
  const int source = dpp_source(own_lane(), control);
  const T otherwise = zero_if_no_source ? T() : value;
  const T moved = detail::read_lane(value, source, otherwise);
  return source >= 0 ? moved : otherwise;
}

} // namespace detail
} // namespace hcamp

namespace hc {

/// `base` plus the bits of `mask` that stand for earlier lanes among lanes 0 to 31.
HCAMP_CPU_AMP inline int __amdgcn_mbcnt_lo(int mask, int base) {
  return base + __builtin_popcount(mask & static_cast<int>(hcamp::detail::earlier_lanes()));
}
/// The same for lanes 32 to 63.
HCAMP_CPU_AMP inline int __amdgcn_mbcnt_hi(int mask, int base) {
  return base + __builtin_popcount(mask & static_cast<int>(hcamp::detail::earlier_lanes() >> 32));
}

/// Reads from lane `address / 4`; gives 0 if that is not active.
template <class T>
HCAMP_CPU_AMP hcamp::detail::lane_value<T> __amdgcn_ds_bpermute(int address, T value) {
  return hcamp::detail::read_lane(+value, address >> 2);
}

/// Sends to lane `address / 4`. A lane gets the value of its highest sender, or 0 if it has none.
template <class T>
HCAMP_CPU_AMP hcamp::detail::lane_value<T> __amdgcn_ds_permute(int address, T value) {
  const int sender = hcamp::detail::last_sender(address >> 2);
  const auto received = hcamp::detail::read_lane(+value, sender);
  return sender >= 0 ? received : 0;
}

/// With bit 15 set, `pattern` permutes every four lanes. Otherwise it holds three masks of five
/// bits, which `and`, `or` and `xor` the lane's number within its half of the wavefront.
template <class T>
HCAMP_CPU_AMP hcamp::detail::lane_value<T> __amdgcn_ds_swizzle(T value, int pattern) {
  const int lane = __lane_id();
  const int masked = (lane & 32) | ((((lane & pattern) | pattern >> 5) ^ pattern >> 10) & 31);
  return hcamp::detail::read_lane(
      +value, (pattern & 0x8000) != 0 ? hcamp::detail::source_in_quad(lane, pattern) : masked);
}

/// A lane keeps its value unless the masks have the bits for its row of 16 and for its bank of 4
/// within that. With no active source it keeps it too, or gets 0 if `bound_control` is set.
template <class T>
HCAMP_CPU_AMP hcamp::detail::lane_value<T> __amdgcn_move_dpp(T value, int control, int row_mask,
                                                             int bank_mask, bool bound_control) {
  const auto moved = hcamp::detail::move_dpp(+value, control, bound_control);
  return (row_mask >> (__lane_id() / 16) & bank_mask >> (__lane_id() / 4 % 4) & 1) != 0 ? moved
                                                                                        : +value;
}

// Shifts and rotations by one lane. Right is towards higher lanes.

template <class T>
HCAMP_CPU_AMP hcamp::detail::lane_value<T> __amdgcn_wave_sr1(T value, bool bound_control) {
  return hcamp::detail::move_dpp(+value, hcamp::detail::dpp_wave_shift_right, bound_control);
}
template <class T>
HCAMP_CPU_AMP hcamp::detail::lane_value<T> __amdgcn_wave_sl1(T value, bool bound_control) {
  return hcamp::detail::move_dpp(+value, hcamp::detail::dpp_wave_shift_left, bound_control);
}
template <class T> HCAMP_CPU_AMP hcamp::detail::lane_value<T> __amdgcn_wave_rr1(T value) {
  return hcamp::detail::move_dpp(+value, hcamp::detail::dpp_wave_rotate_right, false);
}
template <class T> HCAMP_CPU_AMP hcamp::detail::lane_value<T> __amdgcn_wave_rl1(T value) {
  return hcamp::detail::move_dpp(+value, hcamp::detail::dpp_wave_rotate_left, false);
}

} // namespace hc
