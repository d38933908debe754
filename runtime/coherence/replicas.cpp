#include "coherence/replicas.h"

#include "devices/device_list.h"

#include <boost/align/align_up.hpp>

#include <algorithm>

namespace hcamp::detail {
namespace {

hcamp_device& allocator_of(memory_space space) {
  return space != nullptr ? *space : devices().host();
}

void release(const replica& copy) noexcept {
  if (copy.allocation.memory != nullptr)
    allocator_of(copy.space).deallocate(copy.allocation.memory);
}

/// A type's alignment divides its size. Gives 1 if any allocation has as much.
std::size_t alignment_to_arrange(std::size_t element_bytes) {
  const std::size_t strictest = element_bytes & -element_bytes;
  return strictest > HCAMP_BLOCK_ALIGNMENT ? strictest : 1;
}

} // namespace

transfer_list shipment::transfers() const {
  transfer_list all;
  for (const byte_range run : bytes)
    append_rows(all, {.from = from->data + run.lower(),
                      .to = to->data + run.lower(),
                      .row_bytes = boost::icl::length(run),
                      .from_device = from->space != nullptr,
                      .to_device = to->space != nullptr});
  return all;
}

void shipment::move() const {
  const transfer_list all = transfers();
  (to->space != nullptr ? to->space : from->space)->copy({all.data(), all.size()});
}

replica_set::replica_set(std::size_t bytes, std::size_t element_bytes, char*& host_address)
    : bytes_(bytes), alignment_(alignment_to_arrange(element_bytes)), host_address_(host_address) {
  record_of(nullptr);
}

replica_set::~replica_set() { std::ranges::for_each(all_, release); }

void replica_set::adopt(memory_space space, std::byte* memory) {
  replica& given = space == nullptr ? all_.front() : all_.emplace_back(all_.front());
  given.space = space;
  given.data = memory;
  given.valid.add(region(byte_range(0, bytes_)));
  host_address_ = reinterpret_cast<char*>(all_.front().data);
}

replica& replica_set::record_of(memory_space space) {
  const auto found = std::ranges::find(all_, space, &replica::space);
  return found != all_.end()
             ? *found
             : all_.emplace_back(replica{.space = space, .valid = byte_map(bytes_)});
}

void replica_set::assign(replica& copy, device_block allocation) {
  copy.allocation = allocation;
  copy.data = static_cast<std::byte*>(
      boost::alignment::align_up(static_cast<void*>(allocation.memory), alignment_));
  if (copy.space == nullptr)
    host_address_ = reinterpret_cast<char*>(copy.data);
}

replica& replica_set::in(memory_space space) {
  replica& copy = record_of(space);
  if (copy.data == nullptr)
    assign(copy, {allocator_of(space).allocate(allocation_bytes()), allocation_bytes()});
  return copy;
}

milestone replica_set::place_for(memory_space space, hcamp_queue& queue) {
  if (replica& copy = record_of(space); copy.data == nullptr && space == &queue.device())
    if (const auto spare = queue.spares().take(allocation_bytes())) {
      assign(copy, spare->block);
      return {&queue, spare->last_use};
    }
  in(space);
  return {};
}

bool replica_set::leave_to(const milestone& last_use) {
  const auto copy = std::ranges::find(all_, &last_use.queue->device(), &replica::space);
  if (copy == all_.end() || copy->data == nullptr || last_use.held ||
      !last_use.queue->spares().keep({copy->allocation, last_use.ticket}))
    return false;
  copy->allocation = {};
  return true;
}

memory_space replica_set::nearest(const region& part, memory_space destination) const {
  memory_space holder = nullptr;
  for (const replica& copy : all_) {
    if (copy.space == destination && copy.valid.touches(part))
      return destination;
    if (destination == nullptr && copy.valid.contains(part))
      holder = copy.space;
  }
  return holder;
}

std::vector<shipment> replica_set::plan(const region& part, memory_space space) {
  replica& target = in(space);
  const auto holds_some = [&](const replica& copy) {
    return &copy != &target && copy.valid.touches(part);
  };
  if (target.valid.contains(part) || std::ranges::none_of(all_, holds_some))
    return {};

  std::vector<shipment> steps;
  byte_set wanted;
  part.add_to(wanted);
  byte_set missing = target.valid.outside(wanted);
  byte_set beyond_host = all_.front().valid.outside(missing);
  for (const replica& copy : all_)
    if (byte_set bytes = copy.valid.inside(beyond_host); !bytes.empty()) {
      beyond_host -= bytes;
      steps.push_back({&copy, &in(nullptr), std::move(bytes)});
    }
  // What is still beyond the host's reach is up to date nowhere.
  if (missing -= beyond_host; space != nullptr && !missing.empty())
    steps.push_back({&all_.front(), &target, std::move(missing)});
  return steps;
}

void replica_set::note_write(const region& part, memory_space space) {
  for (replica& copy : all_) {
    if (copy.space == space)
      copy.valid.add(part);
    else
      copy.valid.remove(part);
  }
}

void replica_set::discard(const region& part) {
  for (replica& copy : all_)
    copy.valid.remove(part);
}

void replica_set::distrust(const byte_set& bytes, memory_space space) {
  for (const byte_range run : all_.front().valid.inside(bytes))
    record_of(space).valid.remove(region(run));
}

void replica_set::evacuate(hcamp_device& device) {
  const auto leaving = std::ranges::find(all_, &device, &replica::space);
  if (leaving == all_.end())
    return;
  const shipment rest{&*leaving, &in(nullptr), all_.front().valid.outside(leaving->valid.runs())};
  if (!rest.bytes.empty())
    rest.move();
  rest.note_arrival();
  release(*leaving);
  all_.erase(leaving);
}

} // namespace hcamp::detail
