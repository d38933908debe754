#include "backends/cpu/queue.h"

#include "backends/cpu/copy_job.h"
#include "backends/cpu/kernel_job.h"
#include "backends/cpu/worker_pool.h"

#include <mutex>

namespace hcamp::detail::cpu {
namespace {

/// Reads the clock when the queue gets to it.
struct clock_job final : job {
  void run(std::size_t /*chunk*/) noexcept override { *reading = backend::now(); }

  std::shared_ptr<std::uint64_t> reading;
};

class queue final : public backend::queue {
public:
  explicit queue(bool in_parallel) : in_parallel_(in_parallel) {}

  backend::ticket launch(backend::kernel& code, std::span<std::byte> arguments,
                         std::size_t grid_offset) override {
    const std::lock_guard lock(mutex_);
    kernel_job& work = next_slot().launch;
    auto& own = static_cast<kernel&>(code);
    work.assign(own, arguments, grid_offset,
                in_parallel_ && !own.is_checked && !own.wants_one_worker);
    // In one piece and on this thread, so that a debugger shows the launch's callers.
    if (own.is_checked)
      return start(work, true);
    // `ref` never takes the short cut, so that it shows up a missing wait as a GPU would.
    return start(work, in_parallel_ && (work.is_brief() || own.wants_one_worker) &&
                           !own.may_wait_for_host);
  }

  backend::ticket copy(const backend::transfer& what) override {
    const std::lock_guard lock(mutex_);
    copy_job& work = next_slot().copy;
    work.assign(what);
    return start(work, work.chunks == 1);
  }

  std::unique_ptr<backend::stopwatch> make_stopwatch() override {
    return std::make_unique<stopwatch>(*this);
  }

  backend::ticket last_submitted() override { return stream_.last_submitted(); }
  bool has_finished(backend::ticket work) override { return stream_.last_finished() >= work; }
  void wait(backend::ticket work) override { stream_.wait(work); }

private:
  struct slot {
    kernel_job launch;
    copy_job copy;
    clock_job clock;
  };

  class stopwatch final : public backend::stopwatch {
  public:
    explicit stopwatch(queue& timed) : timed_(timed) {}

    void start() override { timed_.read_clock({times_, &times_->begin}); }
    backend::ticket stop() override { return timed_.read_clock({times_, &times_->end}); }
    backend::interval read() override { return *times_; }

  private:
    queue& timed_;
    std::shared_ptr<backend::interval> times_ = std::make_shared<backend::interval>();
  };

  backend::ticket read_clock(std::shared_ptr<std::uint64_t> reading) {
    const std::lock_guard lock(mutex_);
    clock_job& work = next_slot().clock;
    work.reading = std::move(reading);
    return start(work, true);
  }

  /// Bounds the memory that a program which never waits can take.
  static constexpr backend::ticket most_in_flight = job_stream::most_in_flight;

  slot& next_slot() {
    const backend::ticket next = stream_.last_submitted() + 1;
    if (next > most_in_flight)
      stream_.wait(next - most_in_flight);
    std::unique_ptr<slot>& reused = slots_[next % most_in_flight];
    if (!reused)
      reused = std::make_unique<slot>();
    return *reused;
  }

  backend::ticket start(job& work, bool is_brief) {
    const backend::ticket previous = stream_.last_submitted();
    if (!is_brief || !has_finished(previous))
      return stream_.submit(work);
    work.run(0);
    return previous;
  }

  const bool in_parallel_;
  std::mutex mutex_;
  std::array<std::unique_ptr<slot>, most_in_flight> slots_;
  job_stream stream_; ///< Last, so that it drains before the slots go.
};

} // namespace

std::unique_ptr<backend::queue> make_queue(bool in_parallel) {
  return std::make_unique<queue>(in_parallel);
}

} // namespace hcamp::detail::cpu
