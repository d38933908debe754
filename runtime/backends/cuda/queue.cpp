#include "backends/cuda/queue.h"

#include "backends/cuda/address.h"
#include "backends/cuda/clock.h"
#include "backends/cuda/kernel.h"
#include "process/deferred_errors.h"
#include "support/error.h"

#include <utility>

namespace hcamp::detail::cuda {
namespace {

/// An event after every launch would slow launches down, so one is recorded only when asked for.
class queue final : public backend::queue {
public:
  queue(context& gpu, staging_ring& staging) : gpu_(gpu), staging_(staging) {
    const context::scope current(gpu);
    gpu.check(driver().create_stream(&stream_, stream_non_blocking), "create a stream");
  }
  queue(const queue&) = delete;
  queue& operator=(const queue&) = delete;

  ~queue() override {
    deferring_errors([this] {
      const context::scope current(gpu_);
      if (probe_ != nullptr)
        driver().destroy_event(probe_);
      if (spill_ != nullptr)
        driver().deallocate(spill_);
      driver().destroy_stream(stream_);
    });
  }

  backend::ticket launch(backend::kernel& code, std::span<std::byte> arguments,
                         std::size_t grid_offset) override {
    const context::scope current(gpu_);
    const std::lock_guard lock(submit_mutex_);
    static_cast<kernel&>(code).launch(stream_, arguments, grid_offset, spill_for(arguments.size()));
    return ++submitted_;
  }

  backend::ticket copy(const backend::transfer& what) override {
    const context::scope current(gpu_);
    const auto is_pageable = [](const void* address, bool on_device) {
      return !on_device && inspect(address).type == memory_type::unknown;
    };
    if (what.to_device && is_pageable(what.from, what.from_device))
      staging_.upload(what, stream_);
    else if (what.from_device && is_pageable(what.to, what.to_device))
      staging_.download(what, stream_);
    else
      copy_direct(gpu_, what, stream_);
    return ++submitted_;
  }

  bool follow(backend::queue& other) override {
    const context::scope current(gpu_);
    const event reached(gpu_, event_without_timing);
    reached.record(static_cast<queue&>(other).stream_);
    gpu_.check(driver().stream_wait_for_event(stream_, reached.handle(), 0), "order two streams");
    ++submitted_;
    return true;
  }

  backend::ticket lend(const std::function<void(stream_handle)>& use) {
    const context::scope current(gpu_);
    use(stream_);
    return ++submitted_;
  }

  std::unique_ptr<backend::stopwatch> make_stopwatch() override {
    const context::scope current(gpu_);
    const std::lock_guard lock(clock_mutex_);
    if (!clock_ || clock_->is_old())
      clock_ = std::make_shared<clock_origin>(gpu_);
    return std::make_unique<stopwatch>(*this);
  }

  backend::ticket last_submitted() override { return submitted_; }

  bool has_finished(backend::ticket work) override {
    if (finished_ >= work)
      return true;
    const context::scope current(gpu_);
    const std::lock_guard lock(probe_mutex_);
    if (probe_ == nullptr)
      gpu_.check(driver().create_event(&probe_, event_without_timing), "create an event");
    while (finished_ < work) {
      if (probed_ <= finished_) {
        probed_ = submitted_;
        gpu_.check(driver().record_event(probe_, stream_), "record an event");
      }
      const result state = driver().query_event(probe_);
      if (state == not_ready)
        return false;
      gpu_.check(state, "finish queued work");
      note_finished(probed_);
    }
    return true;
  }

  void wait(backend::ticket work) override {
    if (finished_ >= work)
      return;
    const context::scope current(gpu_);
    const backend::ticket covered = submitted_;
    gpu_.check(driver().wait_for_stream(stream_), "finish queued work");
    note_finished(covered);
  }

private:
  class stopwatch final : public backend::stopwatch {
  public:
    explicit stopwatch(queue& timed)
        : timed_(timed), gpu_(timed.gpu_), clock_(timed.clock_), begin_(gpu_, event_with_timing),
          end_(gpu_, event_with_timing) {}

    void start() override { press(begin_); }
    backend::ticket stop() override { return press(end_); }

    backend::interval read() override {
      const context::scope current(gpu_);
      const std::uint64_t begin = clock_->time_of(begin_);
      return {begin, begin + end_.nanoseconds_since(begin_)};
    }

  private:
    backend::ticket press(const event& edge) {
      const context::scope current(gpu_);
      edge.record(timed_.stream_);
      return ++timed_.submitted_;
    }

    queue& timed_;
    context& gpu_;
    std::shared_ptr<const clock_origin> clock_;
    event begin_;
    event end_;
  };

  void note_finished(backend::ticket work) {
    for (backend::ticket known = finished_;
         known < work && !finished_.compare_exchange_weak(known, work);) {
    }
  }

  /// One block serves every launch, since the stream orders each refill after the last kernel.
  std::byte* spill_for(std::size_t bytes) {
    if (bytes <= HCAMP_MAX_PTX_PARAMETER_BYTES)
      return nullptr;
    if (bytes > spill_bytes_) {
      wait(submitted_);
      if (spill_ != nullptr)
        driver().deallocate(std::exchange(spill_, nullptr));
      spill_bytes_ = 0;
      gpu_.check(driver().allocate(&spill_, bytes), "allocate a kernel's arguments");
      spill_bytes_ = bytes;
    }
    return spill_;
  }

  context& gpu_;
  staging_ring& staging_;
  stream_handle stream_ = nullptr;
  std::atomic<backend::ticket> submitted_ = 0;
  std::atomic<backend::ticket> finished_ = 0;
  std::mutex submit_mutex_;
  std::byte* spill_ = nullptr;
  std::size_t spill_bytes_ = 0;
  std::mutex probe_mutex_;
  event_handle probe_ = nullptr;
  backend::ticket probed_ = 0; ///< The work that precedes probe_.
  std::mutex clock_mutex_;
  std::shared_ptr<const clock_origin> clock_;
};

} // namespace

std::unique_ptr<backend::queue> make_queue(context& gpu, staging_ring& staging) {
  return std::make_unique<queue>(gpu, staging);
}

backend::ticket lend_stream(backend::queue& lender, const std::function<void(stream_handle)>& use) {
  auto* const own = dynamic_cast<queue*>(&lender);
  if (own == nullptr)
    throw error(HCAMP_UNSUPPORTED, "only a view of an NVIDIA GPU has a CUDA stream. Choose an "
                                   "accelerator whose path starts with \"cuda:\".");
  return own->lend(use);
}

} // namespace hcamp::detail::cuda
