/// \file
/// The runtime's own threads, which take neither the signals nor the pinning of their starter.
#pragma once

#include "support/cores.h"

#include <csignal>
#include <thread>
#include <utility>

namespace hcamp::detail {

/// While it lives, its thread blocks every signal but those that a faulty instruction raises. A
/// thread that starts meanwhile, a driver's too, keeps that mask for good.
class signal_shield {
public:
  signal_shield() noexcept;
  signal_shield(const signal_shield&) = delete;
  signal_shield& operator=(const signal_shield&) = delete;
  ~signal_shield();

private:
  sigset_t before_{};
};

/// Throws if no thread can be had.
template <typename Body> void start_thread(Body body) {
  const signal_shield inherited;
  std::thread([body = std::move(body)]() mutable {
    allow_all_cores();
    body();
  }).detach();
}

} // namespace hcamp::detail
