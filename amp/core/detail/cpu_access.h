/// \file
/// What access_type_auto stands for on each device.
#pragma once

#include <hcamp/core/detail/enums.h>
#include <hcamp/runtime.h>

#include <mutex>

namespace hcamp {
namespace detail {

/// A device's default can be chosen once, and only before an array has relied on it.
class __attribute__((visibility("default"))) cpu_access_defaults {
public:
  /// Never destroyed, since static objects may make arrays in their destructors.
  static cpu_access_defaults& instance() {
    static cpu_access_defaults* const defaults = new cpu_access_defaults;
    return *defaults;
  }

  access_type get(const hcamp_device* device) {
    const std::lock_guard<std::mutex> lock(mutex_);
    return entry_of(device).type;
  }

  bool set(const hcamp_device* device, access_type type) {
    const std::lock_guard<std::mutex> lock(mutex_);
    entry& chosen = entry_of(device);
    if (chosen.is_fixed)
      return false;
    if (type != access_type_auto)
      chosen.type = type;
    chosen.is_fixed = true;
    return true;
  }

  /// The access type of a new array.
  access_type resolve(const hcamp_device* device, access_type requested) {
    if (requested != access_type_auto)
      return requested;
    const std::lock_guard<std::mutex> lock(mutex_);
    entry& used = entry_of(device);
    used.is_fixed = true;
    return used.type;
  }

private:
  struct entry {
    const hcamp_device* device;
    access_type type;
    bool is_fixed;
    entry* next; ///< A container would cost every program its compile time.
  };

  entry& entry_of(const hcamp_device* device) {
    for (entry* known = first_; known != nullptr; known = known->next)
      if (known->device == device)
        return *known;
    const bool is_shared = hcamp_device_get_info(device)->shares_host_memory != 0;
    first_ =
        new entry{device, is_shared ? access_type_read_write : access_type_none, false, first_};
    return *first_;
  }

  std::mutex mutex_;
  entry* first_ = nullptr;
};

} // namespace detail
} // namespace hcamp
