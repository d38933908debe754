/// \file
/// The kernel checker, as the rest of the runtime sees it.
#pragma once

#include "coherence/buffer.h"

#include <memory>

namespace hcamp::detail::checker {

/// One launch of a checked kernel.
class checked_launch {
public:
  /// Leaves its own address in the argument block, for hcamp_check_run.
  checked_launch(const hcamp_launch_info& info, hcamp_device& device, std::byte* arguments);
  ~checked_launch();

  /// Must come before any buffer is prepared for the launch.
  void add_view(const hcamp_capture& capture, const hcamp_view& view, const region& part,
                hcamp_access access);
  /// After the launch has been recorded. Waits for it, and throws if it had a fault.
  void finish(const milestone& done);

  class state;

private:
  std::unique_ptr<state> state_;
};

} // namespace hcamp::detail::checker
