/// \file
/// The logs of one queue's launches, from submission until the host has waited for them.
#pragma once

#include "devices/milestone.h"

#include <hcamp/kernel_log.h>

#include <atomic>
#include <functional>
#include <mutex>

namespace hcamp::detail {

/// Thread-safe.
class kernel_logs {
public:
  /// Returns to the queue's spare ones unless it is handed to track().
  using lease = std::unique_ptr<hcamp_log, std::function<void(hcamp_log*)>>;

  explicit kernel_logs(hcamp_queue& owner) : owner_(owner) {}
  kernel_logs(const kernel_logs&) = delete;
  kernel_logs& operator=(const kernel_logs&) = delete;
  ~kernel_logs();

  /// An empty log. If many are in flight, this waits for the oldest.
  lease open();
  void track(lease log, const milestone& launch, const hcamp_kernel& kernel);
  /// Prints what the launches up to `finished` wrote, and gives each failure to its verdict.
  void collect(backend::ticket finished) noexcept;

private:
  struct pending_log {
    hcamp_log* log;
    backend::ticket launch;
    std::shared_ptr<held_work> held; ///< As in a milestone, which would keep the queue alive.
    const hcamp_kernel* kernel;      ///< A library's launches are collected before it is unloaded.
    std::shared_ptr<verdict> judgement;
  };

  void report(const pending_log& pending) const;

  hcamp_queue& owner_;
  std::mutex mutex_;
  std::vector<pending_log> pending_;
  std::atomic<bool> has_pending_ = false;
  std::vector<hcamp_log*> spare_;
};

} // namespace hcamp::detail
