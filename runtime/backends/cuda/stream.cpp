#include "backends/cuda/stream.h"

#include "process/deferred_errors.h"
#include "support/error.h"
#include "support/threads.h"

#include <algorithm>
#include <utility>

namespace hcamp::detail::cuda {
namespace {

using namespace std::chrono_literals;

/// A host that takes longer between two launches gains little, and would keep the GPU waiting.
constexpr auto longest_gap_in_burst = 5us;
/// These give the GPU something to do while the first batch fills.
constexpr std::uint64_t direct_launches_in_burst = 8;
constexpr auto watchers_nap = 25us;
constexpr auto watchers_patience = 10ms;
constexpr std::size_t most_proven_demands = 64;

} // namespace

stream::stream(context& gpu) : gpu_(gpu) {
  const context::scope current(gpu);
  gpu.check(driver().create_stream(&handle_, stream_non_blocking), "create a stream");
}

stream::~stream() {
  watcher_ = {};
  deferring_errors([this] {
    const context::scope current(gpu_);
    batch_.drop_graphs();
    driver().destroy_stream(handle_);
  });
}

result stream::launch(const kernel_call& call) {
  const std::lock_guard lock(mutex_);
  burst_length_ = clock::now() - last_launched_ < longest_gap_in_burst ? burst_length_ + 1 : 1;
  const bool is_in_burst = may_gather_ && burst_length_ > direct_launches_in_burst;
  // A launch that the driver might refuse must fail in its own call.
  const demand wanted{call.entry, call.threads, call.shared_bytes};
  const bool gathers = is_in_burst && is_proven(wanted) && ensure_watcher();
  if (gathers)
    batch_.add(call);
  if (!gathers || batch_.is_full())
    send();
  const result outcome = gathers ? success : call.launch(handle_);
  if (is_in_burst && !gathers && outcome == success)
    proven_.push_back(wanted);
  last_launched_ = clock::now();
  if (gathers)
    last_gathered_.store(last_launched_, std::memory_order_relaxed);
  return outcome;
}

stream_handle stream::flushed() {
  const std::lock_guard lock(mutex_);
  burst_length_ = 0;
  send();
  return handle_;
}

bool stream::is_proven(const demand& wanted) {
  if (const unsigned latest = gpu_.unloadings(); std::exchange(unloadings_, latest) != latest) {
    proven_.clear();
    batch_.drop_graphs();
  }
  if (proven_.size() > most_proven_demands)
    proven_.clear();
  return std::ranges::find(proven_, wanted) != proven_.end();
}

/// Gives false if no thread can be had.
bool stream::ensure_watcher() {
  if (!is_watched_)
    ignoring_errors([this] {
      const signal_shield inherited;
      watcher_ = std::jthread([this](const std::stop_token& stop) { watch(stop); });
      is_watched_ = true;
    });
  return is_watched_;
}

void stream::watch(const std::stop_token& stop) {
  allow_all_cores();
  const auto silence = [this] { return clock::now() - last_gathered_.load(); };
  while (!stop.stop_requested()) {
    std::this_thread::sleep_for(watchers_nap);
    if (silence() < longest_gap_in_burst)
      continue;
    const std::lock_guard lock(mutex_);
    // The driver may have shut down, but only after a wait has emptied the batch.
    if (!batch_.empty())
      ignoring_errors([this] {
        const context::scope current(gpu_);
        send();
      });
    if (batch_.empty() && silence() > watchers_patience) {
      is_watched_ = false;
      return;
    }
  }
}

void stream::send() {
  if (!batch_.empty())
    failure_ = batch_.send(handle_);
  if (failure_ != success) {
    may_gather_ = false;
    gpu_.lose_queue(failure_);
  }
}

} // namespace hcamp::detail::cuda
