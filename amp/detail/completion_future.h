/// \file
/// Concurrency::completion_future.
#pragma once

#include <hcamp/amp/task.h>
#include <hcamp/core/detail/basic_future.h>
#include <hcamp/core/detail/internals.h>

namespace Concurrency {

/// The end of an asynchronous copy, or a marker. Destroying it neither waits nor cancels.
class completion_future : public hcamp::detail::basic_future {
public:
  completion_future() = default;

  /// The same work as a Concurrency::task<void>, which ppltasks.h names. A template, so that only
  /// programs which call it pay for compiling tasks.
  template <class Result = void> hcamp::task<Result> to_task() const {
    if (!valid())
      throw hcamp::uninitialized_object("hcamp: this completion_future stands for no work.");
    return hcamp::task<Result>::following(*this);
  }

private:
  friend hcamp::detail::internals;

  completion_future(hcamp::detail::internal, const hcamp::detail::event_handle& event)
      : basic_future(event) {}
};

} // namespace Concurrency
