#include "buffer.h"

#include "device_list.h"
#include "error.h"
#include "extent_text.h"

#include <algorithm>

namespace hcamp::detail {
namespace {

struct buffer_set {
  std::mutex mutex;
  std::unordered_set<buffer*> members;
};

std::size_t checked_size(const hcamp_buffer_info& info) {
  const std::span extent(info.extent, info.rank);
  const std::int32_t least = info.dialect == HCAMP_DIALECT_HC ? 0 : 1;
  if (std::ranges::min(extent) < least)
    throw error(HCAMP_INVALID_ARGUMENT, "an array or array_view cannot have the extent ",
                extent_text(extent), ": every length must be at least ", least, ".");
  std::ptrdiff_t bytes = static_cast<std::ptrdiff_t>(info.element_bytes);
  for (const std::int32_t length : extent)
    if (__builtin_mul_overflow(bytes, length, &bytes))
      throw error(HCAMP_OUT_OF_MEMORY, "an array or array_view with the extent ",
                  extent_text(extent), " is larger than the address space.");
  return static_cast<std::size_t>(bytes);
}

hcamp_device& allocator_of(memory_space space) {
  return space != nullptr ? *space : devices().host();
}

void publish(std::uint64_t& ticket, std::uint64_t value) {
  std::atomic_ref(ticket).store(value, std::memory_order_release);
}

} // namespace

buffer::buffer(const hcamp_buffer_info& info)
    : hcamp_buffer{.handles = 1, .host = nullptr, .read_ticket = 1, .write_ticket = 1},
      source_(static_cast<hcamp_source>(info.source)), whole_(byte_range(0, checked_size(info))),
      home_queue_(source_ == HCAMP_SOURCE_NEW_ARRAY || source_ == HCAMP_SOURCE_DEVICE_MEMORY
                      ? info.queue
                      : nullptr),
      replicas_(1) {
  if (source_ == HCAMP_SOURCE_NEW_ARRAY) {
    replica_in(home());
  } else if (source_ != HCAMP_SOURCE_NONE) {
    if (info.memory == nullptr && !whole_.empty())
      throw error(HCAMP_INVALID_ARGUMENT, "an array or array_view cannot use a null pointer as "
                                          "its data. Pass memory, or leave the pointer out.");
    replica& given = home() == nullptr ? replicas_.front() : replicas_.emplace_back();
    given = {home(), static_cast<std::byte*>(info.memory), false, byte_set(whole_.hull())};
    host = reinterpret_cast<char*>(replicas_.front().data);
    if (source_ == HCAMP_SOURCE_DEVICE_MEMORY)
      exposed_in_ = home();
  }
  auto& live = immortal<buffer_set>();
  const std::lock_guard lock(live.mutex);
  live.members.insert(this);
}

buffer::~buffer() {
  {
    auto& live = immortal<buffer_set>();
    const std::lock_guard lock(live.mutex);
    live.members.erase(this);
  }
  deferring_errors([this] {
    wait_for_conflicts(whole_.hull(), HCAMP_ACCESS_WRITE, nullptr);
    if (source_ == HCAMP_SOURCE_HOST_MEMORY || source_ == HCAMP_SOURCE_DEVICE_MEMORY)
      update(home(), whole_);
    if (exposed_in_ && source_ != HCAMP_SOURCE_DEVICE_MEMORY)
      (*exposed_in_ != nullptr ? **exposed_in_ : devices().simd()).drain();
  });
  for (replica& copy : replicas_)
    release(copy);
}

memory_space buffer::home() const {
  return home_queue_ && !home_queue_->device().is_retired() ? home_queue_->device().memory()
                                                            : nullptr;
}

buffer::replica& buffer::replica_in(memory_space space) {
  const auto found = std::ranges::find(replicas_, space, &replica::space);
  if (found != replicas_.end() && found->data != nullptr)
    return *found;
  std::byte* const data = allocator_of(space).allocate(whole_.total_bytes());
  if (space != nullptr)
    return replicas_.emplace_back(replica{space, data, true, {}});
  host = reinterpret_cast<char*>(data);
  return replicas_.front() = {nullptr, data, true, {}};
}

void buffer::release(replica& copy) noexcept {
  if (copy.is_owned)
    allocator_of(copy.space).deallocate(copy.data);
}

memory_space buffer::holder_of(const region& part, memory_space preferred) {
  const std::lock_guard lock(mutex_);
  memory_space holder = nullptr;
  for (const replica& copy : replicas_)
    if (part.is_within(copy.valid)) {
      if (copy.space == preferred)
        return preferred;
      holder = copy.space;
    }
  return part.is_within(replicas_.front().valid) ? nullptr : holder;
}

/// Data passes from one device to another through the host.
void buffer::update(memory_space space, const region& part) {
  replica& target = replica_in(space);
  if (part.is_within(target.valid))
    return;
  const auto holds_some = [&](const replica& copy) {
    return &copy != &target && part.touches(copy.valid);
  };
  if (std::ranges::none_of(replicas_, holds_some))
    return;

  byte_set missing;
  part.add_to(missing);
  missing -= target.valid;
  wait_for_conflicts(part.hull(), HCAMP_ACCESS_READ, nullptr);
  replica& on_host = replicas_.front();
  for (const replica& copy : replicas_)
    if (const byte_set bytes = (missing - on_host.valid) & copy.valid; !bytes.empty())
      pull(replica_in(nullptr), copy, bytes);
  if (space != nullptr)
    pull(target, on_host, missing & on_host.valid);
}

void buffer::pull(replica& to, const replica& from, const byte_set& bytes) {
  transfer_list transfers;
  for (const byte_range run : bytes)
    append_run(transfers, {.from = from.data + run.lower(),
                           .to = to.data + run.lower(),
                           .row_bytes = boost::icl::length(run),
                           .from_device = from.space != nullptr,
                           .to_device = to.space != nullptr});
  (to.space != nullptr ? to.space : from.space)->copy({transfers.data(), transfers.size()});
  to.valid += bytes;
}

void buffer::wait_for_conflicts(byte_range bytes, hcamp_access access, const hcamp_queue* except) {
  for (auto* earlier = uses_.data(); earlier != uses_.data() + uses_.size();) {
    if (earlier->last_use.queue != except) {
      if (access == HCAMP_ACCESS_WRITE && boost::icl::intersects(earlier->used, bytes)) {
        earlier->last_use.wait();
        *earlier = std::move(uses_.back());
        uses_.pop_back();
        continue;
      }
      if (boost::icl::intersects(earlier->written, bytes)) {
        milestone{earlier->last_use.queue, earlier->last_write}.wait();
        earlier->written = {};
      }
    }
    ++earlier;
  }
}

void buffer::mark(const region& part, memory_space space, hcamp_access access) {
  if (access != HCAMP_ACCESS_WRITE)
    return;
  for (replica& copy : replicas_) {
    if (copy.space == space)
      part.add_to(copy.valid);
    else
      part.remove_from(copy.valid);
  }
}

void buffer::revoke_tickets(hcamp_access conflicting_access) {
  publish(write_ticket, ++epoch_);
  if (conflicting_access == HCAMP_ACCESS_WRITE)
    publish(read_ticket, epoch_);
}

std::byte* buffer::prepare(const region& part, memory_space space, const hcamp_queue* queue,
                           hcamp_access access, bool overwrites) {
  const std::lock_guard lock(mutex_);
  wait_for_conflicts(part.hull(), access, queue);
  if (!overwrites)
    update(space, part);
  revoke_tickets(access);
  return replica_in(space).data;
}

void buffer::record(const region& part, memory_space space, const milestone& done,
                    hcamp_access access) {
  const std::lock_guard lock(mutex_);
  mark(part, space, access);
  revoke_tickets(access);
  auto latest = std::ranges::find(uses_, done.queue, [](const use& u) { return u.last_use.queue; });
  if (latest == uses_.end()) {
    // Short-lived queues would otherwise pile up on data that is only ever read.
    uses_.erase(std::remove_if(uses_.begin(), uses_.end(),
                               [](const use& u) { return u.last_use.wait_for({}); }),
                uses_.end());
    latest = uses_.insert(uses_.end(), use{.last_use = done, .used = {}, .written = {}});
  }
  latest->last_use.ticket = std::max(latest->last_use.ticket, done.ticket);
  latest->used = boost::icl::hull(latest->used, part.hull());
  if (access == HCAMP_ACCESS_WRITE) {
    latest->last_write = latest->last_use.ticket;
    latest->written = boost::icl::hull(latest->written, part.hull());
  }
}

std::uint64_t buffer::acquire_on_host(const std::optional<region>& part, hcamp_access access) {
  const region& wanted = part ? *part : whole_;
  const std::lock_guard lock(mutex_);
  wait_for_conflicts(wanted.hull(), access, nullptr);
  update(nullptr, wanted);
  mark(wanted, nullptr, access);
  if (wanted.total_bytes() == whole_.total_bytes()) {
    publish(read_ticket, 0);
    if (access == HCAMP_ACCESS_WRITE)
      publish(write_ticket, 0);
  }
  return epoch_;
}

std::byte* buffer::synchronize(const region& part, memory_space space, hcamp_access access) {
  const std::lock_guard lock(mutex_);
  wait_for_conflicts(part.hull(), HCAMP_ACCESS_WRITE, nullptr);
  update(space, part);
  mark(part, space, access);
  if (space != nullptr)
    revoke_tickets(access);
  return replica_in(space).data;
}

std::byte* buffer::expose(const region& part, memory_space space) {
  const std::lock_guard lock(mutex_);
  // Work on the array's own queue is already ordered with what the caller will put there.
  wait_for_conflicts(part.hull(), HCAMP_ACCESS_WRITE, home_queue_.get());
  update(space, part);
  mark(part, space, HCAMP_ACCESS_WRITE);
  revoke_tickets(HCAMP_ACCESS_WRITE);
  exposed_in_ = space;
  return replica_in(space).data;
}

void buffer::refresh(const region& part) {
  const std::lock_guard lock(mutex_);
  wait_for_conflicts(part.hull(), HCAMP_ACCESS_WRITE, nullptr);
  // Only the user's own memory can have changed where the record says that it is stale.
  if (source_ != HCAMP_SOURCE_HOST_MEMORY && source_ != HCAMP_SOURCE_DEVICE_MEMORY)
    update(home(), part);
  mark(part, home(), HCAMP_ACCESS_WRITE);
  revoke_tickets(HCAMP_ACCESS_WRITE);
}

void buffer::discard(const region& part) {
  const std::lock_guard lock(mutex_);
  for (replica& copy : replicas_)
    part.remove_from(copy.valid);
  revoke_tickets(HCAMP_ACCESS_WRITE);
}

void buffer::evacuate(hcamp_device& device) {
  const std::lock_guard lock(mutex_);
  const auto leaving = std::ranges::find(replicas_, &device, &replica::space);
  if (leaving == replicas_.end())
    return;
  replica& on_host = replica_in(nullptr);
  pull(on_host, *leaving, leaving->valid - on_host.valid);
  release(*leaving);
  replicas_.erase(leaving);
}

void buffer::evacuate_all(hcamp_device& device) {
  auto& live = immortal<buffer_set>();
  const std::lock_guard lock(live.mutex);
  for (buffer* member : live.members)
    member->evacuate(device);
}

} // namespace hcamp::detail
