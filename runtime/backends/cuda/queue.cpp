#include "backends/cuda/queue.h"

#include "backends/cuda/address.h"
#include "backends/cuda/clock.h"
#include "backends/cuda/kernel.h"
#include "process/deferred_errors.h"
#include "support/error.h"
#include "support/high_water_mark.h"

#include <utility>

namespace hcamp::detail::cuda {
namespace {

/// An event after every launch would slow launches down, so one is recorded only when asked for.
class queue final : public backend::queue {
public:
  queue(context& gpu, staging_ring& staging, small_staging& small)
      : gpu_(gpu), staging_(staging), small_staging_(small), stream_(gpu) {}
  queue(const queue&) = delete;
  queue& operator=(const queue&) = delete;

  ~queue() override {
    deferring_errors([this] {
      const context::scope current(gpu_);
      if (spill_ != nullptr)
        driver().deallocate(spill_);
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
    const backend::ticket earlier = submitted_;
    stream_handle target = stream_.flushed();
    if (what.from_device && is_pageable(what.to, what.to_device)) {
      if (!small_staging_.download(what, target))
        staging_.download(what, target);
      finished_.raise_to(earlier);
      return earlier;
    }
    if (!what.to_device || !is_pageable(what.from, what.from_device))
      copy_direct(gpu_, what, target);
    else if (!small_staging_.upload(what, target))
      staging_.upload(what, target);
    return ++submitted_;
  }

  backend::ticket upload_in_passing(const backend::transfer& what) override {
    const context::scope current(gpu_);
    return small_staging_.upload(what, stream_.flushed()) ? ++submitted_ : 0;
  }

  bool download_behind(backend::ticket work, const backend::transfer& what) override {
    // The copy would wait for later work too, as only a wait that is needed may.
    if (finished_ >= work)
      return false;
    const context::scope current(gpu_);
    const backend::ticket earlier = submitted_;
    if (!small_staging_.download(what, stream_.flushed()))
      return false;
    finished_.raise_to(earlier);
    return true;
  }

  void allow_gathering() override { stream_.set_gathering(true); }

  void flush() override {
    const context::scope current(gpu_);
    stream_.flushed();
  }

  bool follow(backend::queue& other) override {
    auto& leader = static_cast<queue&>(other);
    if (leader.finished_ >= leader.submitted_)
      return true;
    const context::scope current(gpu_);
    const std::lock_guard lock(submit_mutex_);
    // A wait keeps what the event stood for, so one serves them all.
    if (!followed_)
      followed_.emplace(gpu_, event_without_timing);
    followed_->record(leader.stream_.flushed());
    gpu_.check(driver().stream_wait_for_event(stream_.flushed(), followed_->handle(), 0),
               "order two streams");
    ++submitted_;
    return true;
  }

  backend::ticket lend(const std::function<void(stream_handle)>& use) {
    const context::scope current(gpu_);
    // A library keeps the stream that it is given.
    stream_.set_gathering(false);
    use(stream_.flushed());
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
    if (!probe_)
      probe_.emplace(gpu_, event_without_timing);
    while (finished_ < work) {
      if (probed_ <= finished_) {
        const backend::ticket covered = submitted_;
        probe_->record(stream_.flushed());
        probed_ = covered;
      }
      const result state = driver().query_event(probe_->handle());
      if (state == not_ready)
        return false;
      gpu_.check(state, "finish queued work");
      finished_.raise_to(probed_);
    }
    return true;
  }

  void wait(backend::ticket work) override {
    if (finished_ >= work)
      return;
    const context::scope current(gpu_);
    const backend::ticket covered = submitted_;
    gpu_.check(driver().wait_for_stream(stream_.flushed()), "finish queued work");
    finished_.raise_to(covered);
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
      edge.record(timed_.stream_.flushed());
      return ++timed_.submitted_;
    }

    queue& timed_;
    context& gpu_;
    std::shared_ptr<const clock_origin> clock_;
    event begin_;
    event end_;
  };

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
  small_staging& small_staging_;
  stream stream_;
  std::atomic<backend::ticket> submitted_ = 0;
  high_water_mark finished_;
  std::mutex submit_mutex_;
  std::byte* spill_ = nullptr;
  std::size_t spill_bytes_ = 0;
  std::optional<event> followed_;
  std::mutex probe_mutex_;
  std::optional<event> probe_;
  backend::ticket probed_ = 0; ///< The work that precedes probe_.
  std::mutex clock_mutex_;
  std::shared_ptr<const clock_origin> clock_;
};

} // namespace

std::unique_ptr<backend::queue> make_queue(context& gpu, staging_ring& staging,
                                           small_staging& small) {
  return std::make_unique<queue>(gpu, staging, small);
}

backend::ticket lend_stream(backend::queue& lender, const std::function<void(stream_handle)>& use) {
  auto* const own = dynamic_cast<queue*>(&lender);
  if (own == nullptr)
    throw error(HCAMP_UNSUPPORTED, "only a view of an NVIDIA GPU has a CUDA stream. Choose an "
                                   "accelerator whose path starts with \"cuda:\".");
  return own->lend(use);
}

} // namespace hcamp::detail::cuda
