/// \file
/// The one way in which the library's classes reach each other's private parts.
#pragma once

#include <hcamp/core/detail/restrictions.h>

namespace hcamp {
namespace detail {

/// Leads the parameters of private constructors, to keep them out of users' overload resolution.
struct internal {};

struct internals {
  template <class T, class... Arguments>
  HCAMP_CPU_AMP static T make(const Arguments&... arguments) {
    return T(internal(), arguments...);
  }

  /// The view_storage of an array or array_view.
  template <class T>
  HCAMP_CPU_AMP static auto storage(const T& owner) -> decltype((owner.storage_)) {
    return owner.storage_;
  }

  /// The components of an index or extent.
  template <class T> HCAMP_CPU_AMP static auto values(const T& owner) -> decltype((owner.values_)) {
    return owner.values_;
  }

  template <class T> static auto device(const T& owner) -> decltype(owner.device_) {
    return owner.device_;
  }

  template <class T> static auto queue(const T& owner) -> decltype(owner.queue_.get()) {
    return owner.queue_.get();
  }
};

} // namespace detail
} // namespace hcamp
