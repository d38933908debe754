#include "api/status.h"
#include "device.h"

using namespace hcamp::detail;

hcamp_status hcamp_queue_create(const hcamp_queue_info* info, hcamp_queue** queue) {
  return guarded([&] { *queue = hcamp_queue::create(*info).detach(); });
}

hcamp_status hcamp_queue_default(hcamp_device* device, hcamp_dialect dialect, hcamp_queue** queue) {
  return guarded([&] { *queue = device->default_queue(dialect).detach(); });
}

void hcamp_queue_retain(hcamp_queue* queue) { queue->retain(); }

void hcamp_queue_release(hcamp_queue* queue) { queue->release(); }

const hcamp_queue_info* hcamp_queue_get_info(const hcamp_queue* queue) { return &queue->info(); }

hcamp_status hcamp_queue_wait(hcamp_queue* queue) {
  return guarded([&] {
    queue->wait();
    throw_deferred_error();
  });
}

hcamp_status hcamp_queue_mark(hcamp_queue* queue, hcamp_event** event) {
  return guarded([&] { *event = make_event(queue->mark()); });
}

hcamp_status hcamp_event_create_finished(hcamp_event** event) {
  return guarded([&] { *event = make_event({}); });
}

void hcamp_event_retain(hcamp_event* event) { event->retain(); }

void hcamp_event_release(hcamp_event* event) { event->release(); }

hcamp_status hcamp_event_wait(hcamp_event* event) {
  return guarded([&] { deliver(event->when, nullptr); });
}

int hcamp_event_wait_for(hcamp_event* event, int64_t nanoseconds) {
  return event->when.wait_for(std::chrono::nanoseconds(nanoseconds)) ? 1 : 0;
}

hcamp_status hcamp_event_then(hcamp_event* event, void (*callback)(void*), void* context) {
  return guarded([&] { event->when.then([callback, context] { callback(context); }); });
}
