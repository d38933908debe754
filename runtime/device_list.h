/// \file
/// Finds the machine's accelerators and chooses the default.
#pragma once

#include "device.h"

#include <deque>
#include <string_view>

namespace hcamp::detail {

/// `cpu` is first, the best accelerator second and `ref` last.
class device_list {
public:
  device_list();

  std::span<hcamp_device* const> all() const { return ordered_; }
  hcamp_device& host() { return devices_[0]; }
  hcamp_device& simd() { return devices_[1]; }
  /// Throws, listing the known paths, if there is no such device.
  hcamp_device& find(std::string_view path);

  /// Once this has been called, the default stays as it is.
  hcamp_device& use_default();
  bool set_default(std::string_view path);

private:
  hcamp_device& add(std::unique_ptr<backend::device> implementation);
  hcamp_device& find_named(std::string_view path, std::string_view origin);
  void retire_gpus() noexcept;

  std::deque<hcamp_device> devices_;
  std::vector<hcamp_device*> gpus_;
  std::vector<hcamp_device*> ordered_;
  std::vector<std::string> failures_;
  std::atomic<hcamp_device*> default_ = nullptr;
};

/// Starts the runtime on first use.
device_list& devices();

} // namespace hcamp::detail
