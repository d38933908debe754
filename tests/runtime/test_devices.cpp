#include "runtime/test_devices.h"

#include "backends/cpu/devices.h"
#include "devices/gpu_discovery.h"
#include "support/error.h"

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <functional>
#include <mutex>

using namespace hcamp::detail;

namespace test_devices {
namespace {

std::atomic<std::size_t> moved_bytes = 0;
std::atomic<long> device_allocations = 0;
std::atomic<long> pinned_allocations = 0;
std::atomic<int> calls_until_failure = 0;
std::atomic<bool> has_failed = false;
std::atomic<bool> is_doomed_device_lost = false;
std::atomic<bool> is_paused = false;
std::atomic<bool> takes_short_cuts = false;
std::atomic<defect> planted = defect::none;
std::atomic<unsigned> crossings = 0;
std::atomic<bool> has_shut_down = false;

/// What a real driver answers with a crash.
void require_driver() {
  if (!has_shut_down)
    return;
  std::fputs("a test device was used after its driver had shut down\n", stderr);
  std::abort();
}

bool fails_now() {
  require_driver();
  if (calls_until_failure <= 0 || calls_until_failure.fetch_sub(1) != 1)
    return false;
  has_failed = true;
  return true;
}

void check_health(const std::string& path) {
  require_driver();
  if (path == "test:broken")
    throw error(HCAMP_FAILED, "test:broken did not start.");
  if (path == "test:doomed" && is_doomed_device_lost)
    throw error(HCAMP_DEVICE_LOST, "test:doomed is lost.");
}

void check_call(const std::string& path) {
  check_health(path);
  if (fails_now())
    throw error(HCAMP_FAILED, "this call was made to fail.");
}

class lazy_queue final : public backend::queue {
public:
  lazy_queue(std::string path, std::unique_ptr<backend::queue> runner)
      : path_(std::move(path)), runner_(std::move(runner)) {}

  backend::ticket launch(backend::kernel& code, std::span<std::byte> arguments,
                         std::size_t grid_offset) override {
    check_call(path_);
    return add([=, this, &code, kept = std::vector(arguments.begin(), arguments.end())]() mutable {
      runner_->wait(runner_->launch(code, kept, grid_offset));
    });
  }

  backend::ticket copy(const backend::transfer& what) override {
    check_call(path_);
    int times = 1;
    if (what.from_device != what.to_device) {
      if (planted != defect::none && ++crossings % 7 == 0)
        times = planted == defect::loses_copies ? 0 : 2;
      moved_bytes += std::max(times, 1) * what.rows * what.row_bytes;
    }
    return add([=, this] {
      for (int done = 0; done < times; ++done)
        runner_->wait(runner_->copy(what));
    });
  }

  backend::ticket upload_in_passing(const backend::transfer& what) override {
    if (!takes_short_cuts || what.rows != 1)
      return 0;
    const auto staged =
        std::make_shared<std::vector<std::byte>>(what.from, what.from + what.row_bytes);
    backend::transfer rest = what;
    rest.from = staged->data();
    copy(rest);
    return add([staged] {});
  }

  bool download_behind(backend::ticket work, const backend::transfer& what) override {
    if (!takes_short_cuts || finished_ >= work)
      return false;
    wait(copy(what));
    return true;
  }

  std::unique_ptr<backend::stopwatch> make_stopwatch() override {
    throw error(HCAMP_UNSUPPORTED, "test devices have no clock.");
  }

  backend::ticket last_submitted() override { return submitted_; }

  /// Polling must end some time, but one look is not yet a wait.
  bool has_finished(backend::ticket work) override {
    check_health(path_);
    if (finished_ < work && !is_paused && ++polls_ % 4 == 0)
      wait(work);
    return finished_ >= work;
  }

  void wait(backend::ticket work) override {
    check_health(path_);
    if (finished_ >= work)
      return;
    is_paused.wait(true);
    check_health(path_);
    const std::lock_guard lock(mutex_);
    for (; finished_ < work; ++finished_) {
      waiting_.front()();
      waiting_.pop_front();
    }
  }

private:
  backend::ticket add(std::function<void()> work) {
    const std::lock_guard lock(mutex_);
    waiting_.push_back(std::move(work));
    return ++submitted_;
  }

  const std::string path_;
  const std::unique_ptr<backend::queue> runner_;
  std::mutex mutex_;
  std::deque<std::function<void()>> waiting_;
  std::atomic<backend::ticket> submitted_ = 0;
  std::atomic<backend::ticket> finished_ = 0;
  std::atomic<unsigned> polls_ = 0;
};

class device final : public backend::device {
public:
  explicit device(const char* path) : properties_(reference_->describe()) {
    properties_.path = path;
    properties_.is_emulated = false;
  }

  const backend::properties& describe() const noexcept override { return properties_; }

  std::byte* allocate(std::size_t bytes) override {
    return counted(device_allocations, [&] { return reference_->allocate(bytes); });
  }
  std::byte* allocate_pinned(std::size_t bytes) override {
    return counted(pinned_allocations, [&] { return reference_->allocate_pinned(bytes); });
  }
  void deallocate(std::byte* memory) noexcept override {
    require_driver();
    --device_allocations;
    reference_->deallocate(memory);
  }
  void deallocate_pinned(std::byte* memory) noexcept override {
    require_driver();
    --pinned_allocations;
    reference_->deallocate_pinned(memory);
  }
  void pin(std::byte* memory, std::size_t bytes) override {
    check_call(properties_.path);
    reference_->pin(memory, bytes);
  }
  void unpin(std::byte* memory) noexcept override { reference_->unpin(memory); }

  bool can_map(const backend::device& owner) override {
    const std::string pair = properties_.path + owner.describe().path;
    return pair == "test:atest:b" || pair == "test:btest:a";
  }
  void map(backend::device& owner) override { mapped_ = &owner; }
  bool owns(const void* address) override { return reference_->owns(address); }
  bool reaches(const void* address) override {
    return reference_->reaches(address) || (mapped_ != nullptr && mapped_.load()->owns(address));
  }

  const hcamp_image* select_image(const hcamp_kernel& descriptor) const override {
    return properties_.path == "test:codeless" ? nullptr : reference_->select_image(descriptor);
  }
  std::unique_ptr<backend::kernel> load(const hcamp_kernel& descriptor,
                                        const hcamp_image& image) override {
    check_call(properties_.path);
    return reference_->load(descriptor, image);
  }
  std::unique_ptr<backend::queue> make_queue() override {
    check_call(properties_.path);
    return std::make_unique<lazy_queue>(properties_.path, reference_->make_queue());
  }

private:
  template <typename Allocate>
  std::byte* counted(std::atomic<long>& allocations, Allocate allocate) {
    check_health(properties_.path);
    std::byte* const memory = fails_now() ? nullptr : allocate();
    allocations += memory != nullptr ? 1 : 0;
    return memory;
  }

  const std::unique_ptr<backend::device> reference_ = cpu::make_reference_device();
  backend::properties properties_;
  std::atomic<backend::device*> mapped_ = nullptr;
};

} // namespace

std::size_t bytes_moved() { return moved_bytes; }

long live_allocations() { return device_allocations + pinned_allocations; }

long live_device_allocations() { return device_allocations; }

void fail_call(int nth) {
  has_failed = false;
  calls_until_failure = nth;
}

bool has_failed_a_call() { return has_failed; }

void lose_doomed_device() { is_doomed_device_lost = true; }

pause::pause() { is_paused = true; }

pause::~pause() {
  is_paused = false;
  is_paused.notify_all();
}

short_cuts::short_cuts() { takes_short_cuts = true; }

short_cuts::~short_cuts() { takes_short_cuts = false; }

void plant(defect kind) { planted = kind; }

} // namespace test_devices

backend::discovery backend::discover_gpus(void (*on_start)()) {
  std::atexit([] { test_devices::has_shut_down = true; });
  on_start();
  discovery found;
  for (const char* path : {"test:codeless", "test:a", "test:broken", "test:b", "test:doomed"})
    found.devices.push_back(std::make_unique<test_devices::device>(path));
  found.failures.emplace_back("test:absent did not start: it is unplugged.");
  return found;
}
