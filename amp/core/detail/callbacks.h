/// \file
/// Hands a function object to the runtime, to be called after some work.
#pragma once

#include <hcamp/core/detail/handle.h>

#include <memory>
#include <type_traits>

namespace hcamp {
namespace detail {

template <class Callback> void call_and_delete(void* context) noexcept {
  const std::unique_ptr<Callback> callback(static_cast<Callback*>(context));
  try {
    (*callback)();
  } catch (const std::exception& failure) {
    hcamp_callback_failed(failure.what());
  } catch (...) {
    hcamp_callback_failed("not a std::exception");
  }
}

template <class Callback> void call_after(const event_handle& work, const Callback& callback) {
  using stored = typename std::decay<Callback>::type;
  std::unique_ptr<stored> copy(new stored(callback));
  throw_if_failed(hcamp_event_then(work.get(), &call_and_delete<stored>, copy.get()));
  static_cast<void>(copy.release());
}

} // namespace detail
} // namespace hcamp
