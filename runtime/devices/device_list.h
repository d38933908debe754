/// \file
/// Finds the machine's accelerators and chooses the default.
#pragma once

#include "devices/device.h"
#include "process/shared_state.h"
#include "support/settings.h"

#include <deque>
#include <string_view>

namespace hcamp::detail {

/// `cpu` is first, the best accelerator second and `ref` last.
class device_list final : public life_cycle {
public:
  device_list();

  std::span<hcamp_device* const> all() const { return ordered_; }
  std::span<hcamp_device* const> gpus() const { return gpus_; }
  std::span<const std::string> failures() const { return failures_; }
  hcamp_device& host() { return devices_[0]; }
  hcamp_device& simd() { return devices_[1]; }
  /// Throws, listing the known paths, if there is no such device.
  hcamp_device& find(std::string_view path);

  const settings& environment() const { return environment_; }

  /// What the default would be if it were used now.
  hcamp_device& peek_default();
  /// Once this has been called, the default stays as it is.
  hcamp_device& use_default();
  bool set_default(std::string_view path);

  /// Waits for all work, whether or not it succeeds.
  void drain() const noexcept;

private:
  bool can_fork() override;
  in_child enter_child() noexcept override;
  bool finishes_by(deadline limit) override;
  void finish_work() noexcept override;
  void retire_gpus() noexcept override;
  void finish_unawaited_work() noexcept override;

  hcamp_device& add(std::unique_ptr<backend::device> implementation);
  hcamp_device& find_named(std::string_view path, std::string_view origin);
  hcamp_device& numbered(std::size_t number);

  const settings environment_;
  std::deque<hcamp_device> devices_;
  std::vector<hcamp_device*> gpus_;
  std::vector<hcamp_device*> ordered_;
  std::vector<std::string> failures_;
  std::atomic<hcamp_device*> default_ = nullptr;
};

/// Starts the runtime on first use.
inline device_list& devices() { return shared<device_list>(); }

} // namespace hcamp::detail
