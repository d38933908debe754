/// \file
/// Concurrency::task, for chaining host work to completion_future::to_task.
#pragma once
#pragma hcamp_ignore_user_macros

#include "amprt.h"

namespace Concurrency {

using hcamp::task;

using hcamp::task_group_status;
using task_status = hcamp::task_group_status;
using hcamp::canceled;
using hcamp::completed;
using hcamp::not_complete;

/// Starts `body` on another thread.
template <class Body, class Result = typename std::decay<decltype(std::declval<Body&>()())>::type>
task<typename hcamp::detail::unwrapped<Result>::type> create_task(Body body) {
  return task<typename hcamp::detail::unwrapped<Result>::type>(body);
}

} // namespace Concurrency
