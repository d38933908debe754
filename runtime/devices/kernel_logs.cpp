#include "devices/kernel_logs.h"

#include "devices/device.h"
#include "devices/log_text.h"
#include "devices/verdict.h"
#include "process/fork.h"
#include "support/error.h"

#include <cstdio>
#include <utility>

namespace hcamp::detail {
namespace {

constexpr std::size_t log_capacity = std::size_t{4} << 20;
constexpr std::size_t most_logs_in_flight = 8;

hcamp_log* allocate_log(hcamp_device& device) {
  std::byte* const memory = device.backend().allocate_pinned(sizeof(hcamp_log) + log_capacity);
  if (memory == nullptr)
    throw error(HCAMP_OUT_OF_MEMORY, "cannot allocate ", log_capacity,
                " bytes of pinned host memory for a kernel's output.");
  auto* const log = new (memory) hcamp_log{};
  log->capacity = log_capacity;
  return log;
}

} // namespace

kernel_logs::~kernel_logs() {
  for (const pending_log& pending : pending_)
    spare_.push_back(pending.log);
  for (hcamp_log* log : spare_)
    if (!owner_.device().is_retired() && !is_stranded())
      owner_.device().backend().deallocate_pinned(reinterpret_cast<std::byte*>(log));
}

kernel_logs::lease kernel_logs::open() {
  std::unique_lock lock(mutex_);
  // The oldest may be waiting for this thread. Only on a GPU does an unused log take memory.
  if (pending_.size() >= most_logs_in_flight &&
      (owner_.device().is_gpu() || !owner_.may_wait_for_host())) {
    const milestone oldest{&owner_, pending_.front().launch, pending_.front().held};
    lock.unlock();
    oldest.wait();
    lock.lock();
  }
  if (spare_.empty())
    spare_.push_back(allocate_log(owner_.device()));
  hcamp_log* const log = spare_.back();
  spare_.pop_back();
  return {log, [this](hcamp_log* unused) {
            const std::lock_guard returning(mutex_);
            spare_.push_back(unused);
          }};
}

void kernel_logs::track(lease log, const milestone& launch, const hcamp_kernel& kernel) {
  const std::lock_guard lock(mutex_);
  pending_.push_back({log.release(), launch.ticket, launch.held, &kernel, launch.judgement});
  has_pending_ = true;
}

void kernel_logs::collect(backend::ticket finished) noexcept {
  if (!has_pending_.load(std::memory_order_acquire) || owner_.device().is_retired())
    return;
  const std::lock_guard lock(mutex_);
  std::erase_if(pending_, [&](const pending_log& pending) {
    if (pending.held ? !pending.held->is_released || pending.held->ticket > finished
                     : pending.launch > finished)
      return false;
    try {
      spare_.push_back(pending.log);
      report(pending);
    } catch (...) {
      pending.judgement->fail(std::current_exception());
    }
    return true;
  });
  has_pending_ = !pending_.empty();
}

void kernel_logs::report(const pending_log& pending) const {
  const std::uint32_t stop = std::exchange(pending.log->stop_reason, 0);
  const std::optional<std::string> message = print_log(*pending.log);
  if (stop == 0 && !message)
    return;
  const std::string subject =
      concat("the kernel at ", pending.kernel->location, " failed on accelerator \"",
             owner_.device().info().path, "\": ");
  const char* const reason = stop != 0 ? pending.kernel->stop_reasons + stop - 1 : nullptr;
  // The exception may never be seen: a view's destructor waits too, and cannot throw.
  if (reason != nullptr)
    std::fprintf(stderr, "hcamp: %s%s\n", subject.c_str(), reason);
  error failure(HCAMP_FAILED, subject, message ? message->c_str() : reason);
  failure.is_printed = reason != nullptr;
  throw failure;
}

} // namespace hcamp::detail
