#include "devices/milestone.h"

#include "devices/device.h"
#include "trace/purpose.h"

#include <algorithm>
#include <thread>

namespace hcamp::detail {

backend::ticket milestone::final_ticket() const {
  if (!held)
    return ticket;
  held->is_released.wait(false);
  return std::max(ticket, held->ticket);
}

void milestone::finish() const {
  if (!queue)
    return;
  queue->device().require_not_abandoned();
  const trace::timed_wait shown(queue->device().info().path, [this] { return wait_for({}); });
  queue->wait_for_ticket(final_ticket());
}

void milestone::wait() const {
  finish();
  if (held && held->failure) {
    held->is_reported = true;
    std::rethrow_exception(held->failure);
  }
}

std::exception_ptr milestone::outcome() const noexcept {
  try {
    finish();
    return held ? held->failure : nullptr;
  } catch (...) {
    return std::current_exception();
  }
}

bool milestone::has_finished() const {
  if (!queue || queue->device().is_retired())
    return true;
  if (held && !held->is_released)
    return false;
  const backend::ticket last = final_ticket();
  return last == 0 || queue->started().has_finished(last);
}

bool milestone::wait_for(std::chrono::nanoseconds limit) const noexcept {
  using std::chrono::steady_clock;
  const steady_clock::time_point start = steady_clock::now();
  try {
    while (!has_finished()) {
      const std::chrono::nanoseconds waited = steady_clock::now() - start;
      if (waited >= limit)
        return false;
      constexpr std::chrono::nanoseconds longest_nap = std::chrono::milliseconds(1);
      std::this_thread::sleep_for(std::min({waited / 8, limit - waited, longest_nap}));
    }
  } catch (const std::exception&) {
    return true; // wait() reports it.
  }
  return true;
}

bool milestone::has_succeeded() const noexcept { return wait_for({}) && !outcome(); }

void milestone::extend_to(const milestone& other) {
  if (!queue)
    queue = other.queue;
  ticket = std::max(ticket, other.ticket);
  if (other.held && (!held || held->position < other.held->position))
    held = other.held;
}

} // namespace hcamp::detail
