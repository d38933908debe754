/// \file
/// Which queue a launch goes to.
#pragma once

#include "buffer.h"
#include "device_list.h"

namespace hcamp::detail {

/// A launch runs on the queue that it names, or else where its first array is, or else where the
/// array behind its first view is, or else on the default queue. Data that lives elsewhere is
/// copied to it, which the specification allows in place of an exception.
///
/// Each of `views` has its hcamp_capture in `capture` and its buffer in `data`.
template <typename Views>
queue_ref choose_queue(const hcamp_launch_info& info, const Views& views) {
  if (info.queue != nullptr && info.queue->info().is_auto_selection == 0)
    return info.queue;
  hcamp_queue* behind_view = nullptr;
  for (const auto& captured : views) {
    const queue_ref& home = captured.data->home_queue();
    if (!home || home->device().info().runs_kernels == 0)
      continue;
    if ((captured.capture->flags & HCAMP_CAPTURE_ARRAY) != 0)
      return home;
    if (behind_view == nullptr)
      behind_view = home.get();
  }
  if (behind_view != nullptr)
    return behind_view;
  return devices().use_default().default_queue(static_cast<hcamp_dialect>(info.dialect));
}

} // namespace hcamp::detail
