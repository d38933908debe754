/// \file
/// Concurrency::completion_future.
#pragma once

#include <hcamp/core/detail/basic_future.h>
#include <hcamp/core/detail/internals.h>

namespace Concurrency {

/// The end of an asynchronous copy, or a marker. Destroying it neither waits nor cancels.
class completion_future : public hcamp::detail::basic_future {
public:
  completion_future() = default;

private:
  friend hcamp::detail::internals;

  completion_future(hcamp::detail::internal, const hcamp::detail::event_handle& event)
      : basic_future(event) {}
};

} // namespace Concurrency
