/// \file
/// Times work by the GPU's own clock, between two marks on its queue.
#pragma once

#include "backends/hsa/queue.h"

#include <algorithm>

namespace hcamp::detail::hsa {

class stopwatch final : public backend::stopwatch {
public:
  stopwatch(context& gpu, queue& timed) : gpu_(gpu), timed_(timed) {}

  void start() override { begin_ = timed_.mark(); }
  backend::ticket stop() override {
    end_ = timed_.mark();
    return timed_.last_submitted();
  }

  backend::interval read() override {
    const std::uint64_t begin = end_of(*begin_);
    const std::uint64_t end = std::max(begin, end_of(*end_));
    std::uint64_t present = 0;
    gpu_.check(driver().system_get_info(HSA_SYSTEM_INFO_TIMESTAMP, &present), action);
    const std::uint64_t host_end = backend::now() - nanoseconds(present - std::min(end, present));
    return {host_end - nanoseconds(end - begin), host_end};
  }

private:
  static constexpr std::string_view action = "read the GPU's clock";

  std::uint64_t end_of(hsa_signal_t mark) const {
    hsa_amd_profiling_dispatch_time_t time{};
    gpu_.check(driver().amd_profiling_get_dispatch_time(gpu_.agent, mark, &time), action);
    return time.end;
  }

  std::uint64_t nanoseconds(std::uint64_t ticks) const {
    return static_cast<std::uint64_t>(1e9 * static_cast<double>(ticks) /
                                      static_cast<double>(gpu_.ticks_per_second));
  }

  context& gpu_;
  queue& timed_;
  signal_ref begin_;
  signal_ref end_;
};

} // namespace hcamp::detail::hsa
