/// \file
/// Concurrency::accelerator_view.
#pragma once

#include <hcamp/amp/completion_future.h>
#include <hcamp/core/detail/basic_accelerator_view.h>

namespace Concurrency {

class accelerator;

/// A queue on an accelerator. Its work runs in the order of submission; copies name the same queue.
class accelerator_view : public hcamp::detail::basic_accelerator_view<accelerator_view, accelerator,
                                                                      completion_future> {
  friend hcamp::detail::internals;

  accelerator_view(hcamp::detail::internal, const hcamp::detail::queue_handle& queue)
      : basic_accelerator_view(queue) {}
};

} // namespace Concurrency
