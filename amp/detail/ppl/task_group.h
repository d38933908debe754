/// \file
/// PPL's groups of tasks.
#pragma once

#include <hcamp/amp/task.h>

#include <oneapi/tbb/task_group.h>

namespace Concurrency {

using hcamp::canceled;
using hcamp::completed;
using hcamp::not_complete;
using hcamp::task_group_status;

template <class Body> class task_handle {
public:
  task_handle(const Body& body) : body_(body) {}

  void operator()() const { body_(); }

private:
  mutable Body body_;
};

template <class Body> task_handle<Body> make_task(const Body& body) { return body; }

/// It must be waited for before it is destroyed.
class task_group {
public:
  template <class Body> void run(const Body& body) { group_.run(task_handle<Body>(body)); }

  /// Throws what a task threw.
  task_group_status wait() { return group_.wait() == tbb::canceled ? canceled : completed; }

  template <class Body> task_group_status run_and_wait(const Body& body) {
    run(body);
    return wait();
  }

  /// Tasks that have not started are skipped.
  void cancel() { group_.cancel(); }
  bool is_canceling() { return context_.is_group_execution_cancelled(); }

private:
  tbb::task_group_context context_;
  tbb::task_group group_{context_};
};

class structured_task_group : public task_group {};

} // namespace Concurrency
