#include "api/status.h"
#include "devices/callbacks.h"
#include "devices/device.h"
#include "devices/ticks.h"

#include <optional>

using namespace hcamp::detail;

hcamp_status hcamp_event_create_finished(hcamp_event** event) {
  return guarded([&] { *event = make_event({}); });
}

void hcamp_event_retain(hcamp_event* event) { event->retain(); }

void hcamp_event_release(hcamp_event* event) {
  if (may_clean_up())
    event->release();
}

size_t hcamp_event_use_count(const hcamp_event* event) {
  // Programs expect the original's count, in which the queue holds a copy until the wait.
  return event->use_count() + (event->is_awaited ? 0 : 1);
}

hcamp_status hcamp_event_wait(hcamp_event* event) {
  return guarded_wait("completion_future::wait", [&] {
    event->when.wait();
    event->is_awaited = true;
    if (event->when.judgement)
      event->when.judgement->throw_if_failed();
    report_failures(event->subject);
  });
}

int hcamp_event_wait_for(hcamp_event* event, int64_t nanoseconds) {
  bool has_finished = true;
  guarded_quietly([&] {
    const trace::purpose cause("completion_future::wait_for");
    std::optional<trace::timed_wait> shown;
    if (nanoseconds > 0 && event->when.queue)
      shown.emplace(event->when.queue->device().info().path, [] { return false; });
    has_finished = event->when.wait_for(std::chrono::nanoseconds(nanoseconds));
  });
  return has_finished ? 1 : 0;
}

hcamp_status hcamp_event_then(hcamp_event* event, void (*callback)(void*), void* context) {
  const auto call = [callback, context] { callback(context); };
  return guarded([&] { event != nullptr ? call_after(event->when, call) : start_task(call); });
}

void hcamp_callback_failed(const char* message) {
  guarded_quietly([&] {
    throw error(HCAMP_FAILED, "a callback of completion_future::then threw an exception (", message,
                "). Catch it inside the callback.");
  });
}

uint64_t hcamp_ticks_now() { return backend::now(); }

void hcamp_ticks_enable() { start_timing_work(); }

hcamp_status hcamp_event_ticks(hcamp_event* event, uint64_t* begin, uint64_t* end) {
  return guarded("completion_future's ticks", [&] {
    const backend::interval ticks = ticks_of(event->when);
    *begin = ticks.begin;
    *end = ticks.end;
  });
}
