#include "api/status.h"
#include "devices/device_list.h"
#include "process/deferred_errors.h"

using namespace hcamp::detail;

hcamp_status hcamp_queue_create(const hcamp_queue_info* info, hcamp_queue** queue) {
  return guarded([&] { *queue = hcamp_queue::create(*info).detach(); });
}

hcamp_status hcamp_queue_default(hcamp_device* device, hcamp_dialect dialect, hcamp_queue** queue) {
  return guarded([&] { *queue = device->default_queue(dialect).detach(); });
}

hcamp_status hcamp_queue_auto_selection(hcamp_dialect dialect, hcamp_queue** queue) {
  return guarded([&] {
    hcamp_queue_info info = devices().peek_default().default_queue_info();
    info.is_auto_selection = 1;
    *queue = hcamp_queue::create(info, hcamp_queue::role::for_program, dialect).detach();
  });
}

hcamp_status hcamp_queue_list(hcamp_device* device, hcamp_queue** queues, size_t room,
                              size_t* count) {
  return guarded([&] {
    *count = 0;
    for (queue_ref& queue : device->queues())
      if (queue->is_listed() && ++*count <= room)
        queues[*count - 1] = queue.detach();
  });
}

int hcamp_queue_equal(hcamp_queue* a, hcamp_queue* b) {
  bool is_equal = a == b;
  if (!is_equal)
    guarded_quietly([&] { is_equal = a->resolved() == b->resolved(); });
  return is_equal ? 1 : 0;
}

void hcamp_queue_retain(hcamp_queue* queue) { queue->retain(); }

void hcamp_queue_release(hcamp_queue* queue) {
  if (queue->use_count() > 1 || may_clean_up())
    queue->release();
}

const hcamp_queue_info* hcamp_queue_get_info(const hcamp_queue* queue) { return &queue->info(); }

hcamp_status hcamp_queue_flush(hcamp_queue* queue) {
  return guarded_wait("accelerator_view::flush", [&] { queue->resolved()->flush(); });
}

hcamp_status hcamp_queue_wait(hcamp_queue* queue) {
  return guarded_wait("accelerator_view::wait", [&] {
    const queue_ref awaited = queue->resolved();
    awaited->wait();
    report_failures(awaited.get());
  });
}

hcamp_status hcamp_queue_mark(hcamp_queue* queue, hcamp_event** event) {
  return hcamp_queue_follow(queue, nullptr, 0, event);
}

hcamp_status hcamp_queue_follow(hcamp_queue* queue, hcamp_event* const* events, size_t count,
                                hcamp_event** event) {
  return guarded([&] {
    boost::container::small_vector<milestone, 4> others;
    for (const hcamp_event* other : std::span(events, count))
      others.push_back(other->when);
    const queue_ref marked = queue->working_queue();
    *event = make_event(marked->follow({others.data(), others.size()}), marked.get());
  });
}

hcamp_status hcamp_queue_unfinished(hcamp_queue* queue, size_t* count) {
  return guarded([&] { *count = queue->resolved()->unfinished_count(); });
}

hcamp_status hcamp_finish_all() {
  if (!may_clean_up())
    return HCAMP_OK;
  finish_callbacks();
  return guarded("amp_uninitialize", [] {
    if (const device_list* const list = shared_if_started<device_list>())
      list->drain();
    verdict::throw_any();
    throw_deferred_error();
  });
}
