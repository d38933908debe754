/// \file
/// A CUDA stream that gathers launches while they come faster than the driver takes them.
///
/// The first launches of a burst go at once. The rest go whenever a batch is full, before anything
/// else that the stream is used for, or from a thread of the stream's own once the burst is over.
#pragma once

#include "backends/cuda/context.h"
#include "backends/cuda/launch_batch.h"

#include <chrono>
#include <thread>

namespace hcamp::detail::cuda {

/// Thread-safe. The context must be current, except for the destructor.
class stream {
public:
  explicit stream(context& gpu);
  stream(const stream&) = delete;
  stream& operator=(const stream&) = delete;
  ~stream();

  void set_gathering(bool is_allowed) { may_gather_ = is_allowed; }

  /// Gives the driver's answer, unless the launch is gathered.
  result launch(const kernel_call& call);
  /// For all other work. Once a gathered launch has failed, this throws for good.
  stream_handle flushed();

private:
  using clock = std::chrono::steady_clock;
  /// What the driver may refuse of a launch.
  using demand = std::tuple<function_handle, std::array<unsigned, 3>, unsigned>;

  bool is_proven(const demand& wanted);
  bool ensure_watcher();
  void watch(const std::stop_token& stop);
  void send();

  context& gpu_;
  stream_handle handle_ = nullptr;
  std::atomic<bool> may_gather_ = false;
  std::atomic<clock::time_point> last_gathered_;
  std::mutex mutex_;
  launch_batch batch_;
  result failure_ = success;
  clock::time_point last_launched_;
  std::uint64_t burst_length_ = 0;
  std::vector<demand> proven_;
  unsigned unloadings_ = 0;
  bool is_watched_ = false;
  std::jthread watcher_;
};

} // namespace hcamp::detail::cuda
