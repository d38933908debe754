/// \file
/// Keeps the program's own memory apart from work in flight, as an accelerator with memory of its
/// own does by taking a copy before the call returns.
///
/// `simd` copies nothing if it can help it: the call instead returns once the work is done. Only
/// if that might wait for something that the host has yet to do, or if two views would disturb each
/// other, does it keep a copy, in a memory_space of its own.
#pragma once

#include "coherence/buffer.h"

namespace hcamp::detail {

/// Whether the program may write the view's elements directly while a kernel uses the view.
inline bool is_in_programs_hands(const buffer& data, const hcamp_capture& capture) {
  return data.source() == HCAMP_SOURCE_HOST_MEMORY ||
         (data.home_queue() && data.home_queue()->device().info().runs_kernels == 0 &&
          (capture.flags & HCAMP_CAPTURE_ARRAY) == 0);
}

/// Whether two views of different buffers name some of the same host memory.
bool share_a_source(const buffer& first, const region& first_part, const buffer& second,
                    const region& second_part);

/// Sets the `space` of each view of a launch on a device that works in host memory. Gives whether
/// the launch must finish before it returns. `may_wait` says whether it could.
///
/// Each of `views` also has `capture`, `data`, `part` and `access()`.
template <typename Views, typename Predicate>
bool choose_host_spaces(Views& views, hcamp_device& device, Predicate may_wait) {
  for (const auto& written : views)
    for (const auto& other : views)
      if (written.access() == HCAMP_ACCESS_WRITE && written.data != other.data &&
          share_a_source(*written.data, written.part, *other.data, other.part)) {
        written.data->keep_apart();
        other.data->keep_apart();
      }
  const auto is_exposed = [](const auto& view) {
    return is_in_programs_hands(*view.data, *view.capture);
  };
  if (std::ranges::none_of(views, is_exposed))
    return false;
  const bool waits = may_wait();
  bool works_in_place = false;
  for (auto& view : views) {
    // All views of one buffer go to the same place.
    if (std::ranges::none_of(
            views, [&](const auto& other) { return other.data == view.data && is_exposed(other); }))
      continue;
    if (waits && !view.data->is_kept_apart())
      works_in_place = true;
    else
      view.space = &device;
  }
  return works_in_place;
}

} // namespace hcamp::detail
