#include "devices/timeline.h"

#include "devices/ticks.h"
#include "support/error.h"
#include "trace/purpose.h"

namespace hcamp::detail::trace {
namespace {

/// Bounds the memory that a program which never waits can take.
constexpr std::size_t most_pending_events = 1024;

const char* direction_of(const backend::transfer& what) {
  if (what.from_device)
    return what.to_device ? "device to device" : "device to host";
  return what.to_device ? "host to device" : "host to host";
}

} // namespace

std::shared_ptr<event> describe_kernel(const char* location, const char* accelerator) {
  if (!is_on())
    return nullptr;
  return std::make_shared<event>(
      event{.what = event::kind::kernel, .name = location, .accelerator = accelerator});
}

std::shared_ptr<event> describe_copy(std::span<const backend::transfer> transfers,
                                     const char* accelerator) {
  if (!is_on() || transfers.empty())
    return nullptr;
  const purpose* const cause = purpose::current();
  auto copy = std::make_shared<event>(event{.what = event::kind::copy,
                                            .name = direction_of(transfers.front()),
                                            .accelerator = accelerator,
                                            .reason = cause ? cause->reason : "the runtime's own",
                                            .subject = cause ? cause->subject() : ""});
  for (const backend::transfer& part : transfers)
    copy->bytes += part.rows * part.row_bytes;
  return copy;
}

void timeline::add(backend::queue& queue, backend::ticket work, std::shared_ptr<work_timing> timing,
                   event described) {
  std::unique_lock lock(mutex_);
  pending_.push_back({work, std::move(timing), std::move(described)});
  if (pending_.size() < most_pending_events)
    return;
  const backend::ticket older_half = pending_[pending_.size() / 2].work;
  lock.unlock();
  queue.wait(older_half);
  collect(older_half);
}

void timeline::collect(backend::ticket finished) noexcept {
  const std::lock_guard lock(mutex_);
  for (; !pending_.empty() && pending_.front().work <= finished; pending_.pop_front())
    ignoring_errors([this] {
      pending_event& next = pending_.front();
      next.described.time = next.timing->read();
      record_on_queue(track_, kind_, std::move(next.described));
    });
}

} // namespace hcamp::detail::trace
