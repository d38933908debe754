#include "coherence/copy.h"

#include "devices/device_list.h"
#include "raw_memory/raw_copy.h"
#include "support/error.h"
#include "support/extent_text.h"

#include <algorithm>
#include <numeric>

namespace hcamp::detail {
namespace {

/// One side of a copy: part of a buffer, or plain host memory.
struct endpoint {
  explicit endpoint(const hcamp_region& elements)
      : data(static_cast<buffer*>(elements.buffer)), part(elements) {}

  bool is_array_in(const hcamp_device& device) const {
    return data != nullptr && data->home_queue() && &data->home_queue()->device() == &device;
  }

  bool is_programs_own() const {
    return data == nullptr || (space == nullptr && data->source() == HCAMP_SOURCE_HOST_MEMORY);
  }

  /// Plain memory is addressed from 0, since its region starts at its address.
  std::uintptr_t prepare(hcamp_queue& queue, hcamp_access access) const {
    return data == nullptr ? 0
                           : reinterpret_cast<std::uintptr_t>(data->prepare(
                                 part, space, queue, access, access == HCAMP_ACCESS_WRITE));
  }

  void record(const milestone& done, hcamp_access access) const {
    if (data != nullptr)
      data->record(part, space, done, access);
  }

  buffer* data;
  region part;
  memory_space space = nullptr;
};

/// Data is copied into its home, from as near to there as it can be found.
void choose_spaces(endpoint& from, endpoint& to) {
  if (to.data != nullptr)
    to.space = to.data->home();
  if (from.data != nullptr)
    from.space = from.data->nearest(from.part, to.space);
  if (to.data != nullptr && to.data->source() == HCAMP_SOURCE_NONE)
    to.space = from.space;
}

/// An array's own queue keeps the copy in order with kernels that use its raw address.
queue_ref choose_queue(const endpoint& from, const endpoint& to) {
  hcamp_device* device = to.space != nullptr ? to.space : from.space;
  if (device == nullptr)
    device = &devices().simd();
  for (const endpoint* side : {&from, &to})
    if (side->is_array_in(*device))
      return side->data->home_queue();
  return device->default_queue(HCAMP_DIALECT_AMP);
}

std::byte* address(std::uintptr_t base, std::size_t offset) {
  return reinterpret_cast<std::byte*>(base + offset); // NOLINT(performance-no-int-to-ptr)
}

/// Within one buffer, the temporary stays in the memory that the data is in.
milestone copy_through_temporary(const hcamp_region& from, const hcamp_region& to) {
  const bool is_one_buffer = from.buffer != nullptr && from.buffer == to.buffer;
  const queue_ref host = devices().host().default_queue(HCAMP_DIALECT_AMP);
  buffer temporary({.size = sizeof(hcamp_buffer_info),
                    .source = is_one_buffer ? HCAMP_SOURCE_NONE : HCAMP_SOURCE_NEW_ARRAY,
                    .dialect = HCAMP_DIALECT_AMP,
                    .rank = from.rank,
                    .extent = from.extent,
                    .element_bytes = from.element_bytes,
                    .memory = nullptr,
                    .queue = host.get()});
  const hcamp_region between{&temporary,  0,           from.element_bytes,
                             from.extent, from.extent, from.rank};
  copy_region(from, between).wait();
  copy_region(between, to).wait();
  return {};
}

/// Whether the two sides could be the same bytes, of one buffer or of the user's memory.
bool may_overlap(const endpoint& from, const endpoint& to) {
  if (from.data == to.data)
    return from.part.overlaps(to.part);
  const auto host_range = [](const endpoint& side) {
    if (side.data != nullptr && side.data->source() != HCAMP_SOURCE_HOST_MEMORY)
      return byte_range();
    const auto base = reinterpret_cast<std::uintptr_t>(side.data ? side.data->host : nullptr);
    return byte_range(base + side.part.hull().lower(), base + side.part.hull().upper());
  };
  return boost::icl::intersects(host_range(from), host_range(to));
}

} // namespace

milestone copy_region(const hcamp_region& from, const hcamp_region& to) {
  const std::span from_extent(from.extent, from.rank);
  const std::span to_extent(to.extent, to.rank);
  if (!std::ranges::equal(from_extent, to_extent) || from.element_bytes != to.element_bytes)
    throw error(HCAMP_INVALID_ARGUMENT, "cannot copy from the extent ", extent_text(from_extent),
                " to the extent ", extent_text(to_extent), ". Use a section of the larger side.");
  endpoint source(from);
  endpoint target(to);
  if (source.part.empty())
    return {};
  if (may_overlap(source, target))
    return copy_through_temporary(from, to);

  choose_spaces(source, target);
  const queue_ref queue = choose_queue(source, target);
  const std::uintptr_t from_base = source.prepare(*queue, HCAMP_ACCESS_READ);
  const std::uintptr_t to_base = target.prepare(*queue, HCAMP_ACCESS_WRITE);

  // The extents are equal, so the shorter run divides the longer.
  const std::size_t run_bytes = std::min(source.part.run_bytes(), target.part.run_bytes());
  const region::dimension from_rows = source.part.spacing_of(run_bytes);
  const region::dimension to_rows = target.part.spacing_of(run_bytes);
  const std::size_t rows = std::gcd(from_rows.count, to_rows.count);
  transfer_list transfers;
  for (std::size_t done = 0; done < source.part.total_bytes(); done += rows * run_bytes)
    append_rows(transfers, {.from = address(from_base, source.part.locate(done)),
                            .to = address(to_base, target.part.locate(done)),
                            .row_bytes = run_bytes,
                            .rows = rows,
                            .from_pitch = from_rows.pitch,
                            .to_pitch = to_rows.pitch,
                            .from_device = source.space != nullptr,
                            .to_device = target.space != nullptr});
  const std::span<const backend::transfer> all(transfers.data(), transfers.size());
  milestone done = source.is_programs_own() ? copy_from_program(*queue, all) : queue->copy(all);
  source.record(done, HCAMP_ACCESS_READ);
  target.record(done, HCAMP_ACCESS_WRITE);
  return done;
}

void* open_for_copy(buffer& data, const region& part, hcamp_access access, const void* other) {
  // Only a queue keeps a copy in order with the users of a raw address, and shows it in a trace.
  if (data.home() != nullptr || data.source() == HCAMP_SOURCE_NONE || data.is_exposed() ||
      trace::is_on() || part.run_count() != 1 || data.nearest(part, nullptr) != nullptr)
    return nullptr;
  data.acquire_on_host(part, access);
  const std::uintptr_t distance =
      reinterpret_cast<std::uintptr_t>(other) - reinterpret_cast<std::uintptr_t>(data.host);
  return distance < data.whole().total_bytes() ? nullptr : data.host + part.hull().lower();
}

} // namespace hcamp::detail
