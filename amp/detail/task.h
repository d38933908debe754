/// \file
/// The part of PPL's task that chains host work to a completion_future. ppltasks.h gives it its
/// public name, so that amp.h alone claims no name as common as `task`.
#pragma once

#include <hcamp/core/detail/callbacks.h>

#include <atomic>
#include <functional>
#include <future>
#include <mutex>
#include <vector>

namespace hcamp {

template <class T> class task;

/// What task::wait gives. Nothing cancels a task, so that is always `completed`.
enum task_group_status { not_complete, completed, canceled };

namespace detail {

template <class Result> struct unwrapped {
  using type = Result;
  template <class Call> static Result value_of(Call call) { return call(); }
};

/// A body that gives a task ends when that task does.
template <class T> struct unwrapped<task<T>> {
  using type = T;
  template <class Call> static T value_of(Call call) { return call().get(); }
};

template <class T> class task_state {
public:
  const std::shared_future<T>& result() const { return result_; }

  template <class Body> void finish_with(Body body) {
    try {
      store(body, std::is_void<T>());
    } catch (...) {
      promise_.set_exception(std::current_exception());
    }
    std::unique_lock<std::mutex> lock(mutex_);
    is_done_ = true;
    const std::vector<std::function<void()>> ready = std::move(followers_);
    lock.unlock();
    for (const std::function<void()>& follower : ready)
      detail::call_after(event_handle(), follower);
  }

  void when_done(const std::function<void()>& follower) {
    const std::lock_guard<std::mutex> lock(mutex_);
    if (is_done_)
      detail::call_after(event_handle(), follower);
    else
      followers_.push_back(follower);
  }

private:
  template <class Body> void store(Body& body, std::false_type) { promise_.set_value(body()); }
  template <class Body> void store(Body& body, std::true_type) {
    body();
    promise_.set_value();
  }

  std::promise<T> promise_;
  std::shared_future<T> result_ = promise_.get_future().share();
  std::mutex mutex_;
  bool is_done_ = false;
  std::vector<std::function<void()>> followers_;
};

/// Calls a continuation with the earlier task's value if it takes that, and else with the task.
template <class Body, class T>
auto continue_from(Body& body, const task<T>& earlier, int) -> decltype(body(earlier.get())) {
  return body(earlier.get());
}
template <class Body, class T, class = typename std::enable_if<std::is_void<T>::value>::type>
auto continue_from(Body& body, const task<T>& earlier, int) -> decltype(body()) {
  earlier.get();
  return body();
}
template <class Body, class T>
auto continue_from(Body& body, const task<T>& earlier, long) -> decltype(body(earlier)) {
  return body(earlier);
}

template <class T> std::vector<T> as_vector(const T& value) { return {value}; }
template <class T> std::vector<T> as_vector(const std::vector<T>& values) { return values; }

} // namespace detail

/// A value that another thread is computing. Copies name the same work.
template <class T> class task {
public:
  using result_type = T;

  /// Stands for no work; using it throws uninitialized_object.
  task() = default;

  /// Starts `body` on another thread.
  template <class Body, class Result = decltype(std::declval<Body&>()())>
  explicit task(Body body) : task(started()) {
    const std::shared_ptr<detail::task_state<T>> state = state_;
    detail::call_after(detail::event_handle(), [state, body]() mutable {
      state->finish_with(
          [&] { return detail::unwrapped<Result>::value_of([&] { return body(); }); });
    });
  }

  /// Ends when the future's work does, and fails with it.
  template <class Future> static task following(const Future& work) {
    const task ending = started();
    work.then([ending, work] { ending.state_->finish_with([&] { work.get(); }); });
    return ending;
  }

  /// Both wait, and throw what the work threw.
  T get() const { return state().result().get(); }
  task_group_status wait() const {
    state().result().get();
    return completed;
  }

  bool is_done() const {
    return state().result().wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  }

  /// Calls `body` on another thread once this task is done. A body that takes this task always
  /// runs. One that takes its value, or nothing, is skipped after a failure, which passes on.
  template <class Body, class Result = typename std::decay<decltype(detail::continue_from(
                            std::declval<Body&>(), std::declval<const task&>(), 0))>::type>
  task<typename detail::unwrapped<Result>::type> then(Body body) const {
    const auto next = task<typename detail::unwrapped<Result>::type>::started();
    const task earlier = *this;
    state().when_done([next, earlier, body]() mutable {
      next.state_->finish_with([&] {
        return detail::unwrapped<Result>::value_of(
            [&] { return detail::continue_from(body, earlier, 0); });
      });
    });
    return next;
  }

  /// Ends, or fails, as the first of the two does.
  task operator||(const task& other) const {
    const task first = started();
    const auto is_decided = std::make_shared<std::atomic<bool>>(false);
    for (const task& rival : {*this, other})
      rival.state().when_done([first, is_decided, rival] {
        if (!is_decided->exchange(true))
          first.state_->finish_with([&] { return rival.get(); });
      });
    return first;
  }

  friend bool operator==(const task& a, const task& b) { return a.state_ == b.state_; }
  friend bool operator!=(const task& a, const task& b) { return !(a == b); }

private:
  template <class> friend class task;

  static task started() {
    task fresh;
    fresh.state_ = std::make_shared<detail::task_state<T>>();
    return fresh;
  }

  detail::task_state<T>& state() const {
    if (!state_)
      throw uninitialized_object("hcamp: this task was default-constructed and has no work.");
    return *state_;
  }

  std::shared_ptr<detail::task_state<T>> state_;
};

/// Ends when both have, with their values in one vector.
template <class A, class B, class Values = decltype(detail::as_vector(std::declval<A>()))>
task<Values> operator&&(const task<A>& a, const task<B>& b) {
  return a.then([b](const A& first) {
    Values all = detail::as_vector(first);
    const Values rest = detail::as_vector(b.get());
    all.insert(all.end(), rest.begin(), rest.end());
    return all;
  });
}

template <class Void, class = typename std::enable_if<std::is_void<Void>::value>::type>
task<Void> operator&&(const task<Void>& a, const task<Void>& b) {
  return a.then([b] { b.get(); });
}

} // namespace hcamp
