#include "api/status.h"
#include "checker/freed_sources.h"
#include "coherence/buffer.h"
#include "coherence/copy.h"
#include "devices/device_list.h"

using namespace hcamp::detail;

namespace {

buffer& buffer_of(const hcamp_region* elements) {
  if (elements->buffer == nullptr)
    throw error(HCAMP_INVALID_ARGUMENT, "this array holds no data, because it was moved from.");
  return buffer::of(elements->buffer);
}

memory_space space_of(hcamp_queue* queue, const buffer& data) {
  return queue != nullptr ? queue->working_queue()->device().memory() : data.home();
}

queue_ref queue_near(std::span<const hcamp_region> regions, hcamp_dialect dialect) {
  for (const hcamp_region& elements : regions)
    if (const queue_ref& home = buffer_of(&elements).home_queue();
        home && home->device().info().runs_kernels != 0)
      return home;
  for (const hcamp_region& elements : regions)
    for (hcamp_device* device : devices().all())
      if (const memory_space own = device->memory();
          own != nullptr && buffer_of(&elements).nearest(region(elements), own) == own)
        return device->default_queue(dialect);
  return devices().use_default().default_queue(dialect);
}

} // namespace

hcamp_status hcamp_buffer_create(const hcamp_buffer_info* info, hcamp_buffer** created) {
  return guarded([&] {
    *created = new buffer(*info);
    checker::watch_source(buffer::of(*created));
  });
}

void hcamp_buffer_destroy(hcamp_buffer* handle) {
  if (!may_clean_up())
    return;
  const trace::purpose cause("destruction of an array or of its data's last view");
  guarded_quietly([&] {
    checker::forget_source(buffer::of(handle));
    delete &buffer::of(handle);
  });
}

hcamp_status hcamp_buffer_source_queue(hcamp_buffer* handle, hcamp_queue** queue) {
  return guarded([&] {
    const buffer& data = buffer::of(handle);
    if (data.source() == HCAMP_SOURCE_NONE)
      throw error(HCAMP_INVALID_ARGUMENT, "this array_view was made without a data source.");
    queue_ref source =
        data.home_queue() ? data.home_queue() : devices().host().default_queue(HCAMP_DIALECT_AMP);
    *queue = source.detach();
  });
}

hcamp_status hcamp_region_acquire(const hcamp_region* elements, hcamp_access access,
                                  int whole_buffer, uint64_t* ticket) {
  const char* const why = access == HCAMP_ACCESS_READ ? "host read of a stale view"
                                                      : "host read or write of a stale view";
  return guarded(why, [&] {
    const auto part = whole_buffer != 0 ? std::nullopt : std::optional(region(*elements));
    *ticket = buffer_of(elements).acquire_on_host(part, access);
    report_failures(elements->buffer);
  });
}

hcamp_status hcamp_region_synchronize(const hcamp_region* elements, hcamp_queue* queue,
                                      hcamp_access access) {
  return guarded("synchronize", [&] {
    buffer& data = buffer_of(elements);
    data.synchronize(region(*elements), space_of(queue, data), access);
    report_failures(elements->buffer);
  });
}

hcamp_status hcamp_region_synchronize_async(const hcamp_region* elements, hcamp_queue* queue,
                                            hcamp_access access, hcamp_event** event) {
  return guarded("synchronize_async", [&] {
    buffer& data = buffer_of(elements);
    deliver(data.synchronize_async(region(*elements), space_of(queue, data), access), event,
            elements->buffer);
  });
}

hcamp_status hcamp_region_queue(const hcamp_region* regions, size_t count, hcamp_dialect dialect,
                                hcamp_queue** queue) {
  return guarded([&] { *queue = queue_near({regions, count}, dialect).detach(); });
}

hcamp_status hcamp_region_refresh(const hcamp_region* elements) {
  return guarded("refresh", [&] { buffer_of(elements).refresh(region(*elements)); });
}

hcamp_status hcamp_region_discard(const hcamp_region* elements) {
  return guarded([&] { buffer_of(elements).discard(region(*elements)); });
}

hcamp_status hcamp_region_device_address(const hcamp_region* elements, void** address) {
  return guarded("accelerator_pointer", [&] {
    buffer& data = buffer_of(elements);
    const bool stays_home = data.home_queue() || devices().use_default().is_retired();
    const memory_space space = stays_home ? data.home() : devices().use_default().memory();
    *address = data.expose(region(*elements), space) + elements->offset;
  });
}

hcamp_status hcamp_region_in_place(const hcamp_region* elements, hcamp_access access,
                                   const void* other, void** address) {
  return guarded([&] {
    *address = open_for_copy(buffer_of(elements), region(*elements), access, other);
    report_failures(elements->buffer);
  });
}

hcamp_status hcamp_region_copy(const hcamp_region* from, const hcamp_region* to,
                               hcamp_event** event) {
  return guarded(event != nullptr ? "copy_async" : "copy",
                 [&] { deliver(copy_region(*from, *to), event, from->buffer); });
}
