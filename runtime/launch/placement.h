/// \file
/// Which queue a launch goes to.
#pragma once

#include "coherence/buffer.h"
#include "devices/device_list.h"

namespace hcamp::detail {

/// A launch runs on the queue that it names, or else where its first array is, or else where the
/// array behind its first view is, or else on the default queue. Data that lives elsewhere is
/// copied to it, which the specification allows in place of an exception. Only in C++ AMP do arrays
/// that are all on the host choose the host, which then refuses the kernel.
///
/// Each of `views` has its hcamp_capture in `capture` and its buffer in `data`.
template <typename Views>
queue_ref choose_queue(const hcamp_launch_info& info, const Views& views) {
  if (info.queue != nullptr && info.queue->info().is_auto_selection == 0)
    return info.queue;
  hcamp_queue* behind_view = nullptr;
  hcamp_queue* on_host = nullptr;
  for (const auto& captured : views) {
    const queue_ref& home = captured.data->home_queue();
    if (!home)
      continue;
    const bool is_array = (captured.capture->flags & HCAMP_CAPTURE_ARRAY) != 0;
    if (home->device().info().runs_kernels == 0)
      on_host = is_array ? home.get() : on_host;
    else if (is_array)
      return home;
    else if (behind_view == nullptr)
      behind_view = home.get();
  }
  if (on_host != nullptr && info.dialect == HCAMP_DIALECT_AMP)
    return on_host;
  if (behind_view != nullptr)
    return behind_view;
  return devices().use_default().default_queue(static_cast<hcamp_dialect>(info.dialect));
}

} // namespace hcamp::detail
