#include "coherence/buffer.h"

#include "devices/device_list.h"
#include "devices/verdict.h"
#include "process/deferred_errors.h"
#include "process/shared_state.h"
#include "raw_memory/raw_copy.h"
#include "support/error.h"
#include "support/extent_text.h"
#include "trace/purpose.h"

#include <boost/intrusive/list.hpp>

#include <algorithm>

namespace hcamp::detail {
namespace {

struct buffer_set final : life_cycle {
  void leave_gpus() noexcept override {
    const device_list* const list = shared_if_started<device_list>();
    if (list == nullptr)
      return;
    const trace::purpose cause("the program's exit");
    const std::lock_guard lock(mutex);
    for (hcamp_device* gpu : list->gpus())
      for (buffer& member : members)
        // Data that cannot be saved stays recorded on the device, so a later use of it fails.
        if (!gpu->is_retired())
          ignoring_errors([&] { member.evacuate(*gpu); });
  }

  std::mutex mutex;
  boost::intrusive::list<buffer> members;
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

queue_ref home_queue_of(const hcamp_buffer_info& info) {
  const bool is_array =
      info.source == HCAMP_SOURCE_NEW_ARRAY || info.source == HCAMP_SOURCE_DEVICE_MEMORY;
  if (!is_array)
    return nullptr;
  info.queue->device().require_not_abandoned();
  return info.queue->resolved();
}

void publish(std::uint64_t& ticket, std::uint64_t value) {
  std::atomic_ref(ticket).store(value, std::memory_order_release);
}

} // namespace

buffer::buffer(const hcamp_buffer_info& info)
    : hcamp_buffer{.handles = 1, .host = nullptr, .read_ticket = 1, .write_ticket = 1},
      source_(static_cast<hcamp_source>(info.source)), whole_(byte_range(0, checked_size(info))),
      home_queue_(home_queue_of(info)), replicas_(whole_.total_bytes(), info.element_bytes, host),
      travels_(source_ == HCAMP_SOURCE_HOST_MEMORY ? info.memory : nullptr) {
  if (source_ == HCAMP_SOURCE_NEW_ARRAY) {
    place(home(), *home_queue_);
  } else if (source_ != HCAMP_SOURCE_NONE) {
    if (info.memory == nullptr && !whole_.empty())
      throw error(HCAMP_INVALID_ARGUMENT, "an array or array_view cannot use a null pointer as "
                                          "its data. Pass memory, or leave the pointer out.");
    replicas_.adopt(home(), static_cast<std::byte*>(info.memory));
    if (source_ == HCAMP_SOURCE_DEVICE_MEMORY)
      exposed_in_ = home();
  }
  auto& live = shared<buffer_set>();
  const std::lock_guard lock(live.mutex);
  live.members.push_back(*this);
}

buffer::~buffer() {
  {
    auto& live = shared<buffer_set>();
    const std::lock_guard lock(live.mutex);
    live.members.erase(live.members.iterator_to(*this));
  }
  if (trace::is_on())
    travels_.introduce();
  settle_if([](const arrival&) { return true; });
  deferring_errors([this] {
    if (!has_own_memory())
      update(home(), whole_);
    else if (const milestone* last = uses_.sole_user();
             last && !exposed_in_ && replicas_.leave_to(*last))
      uses_.clear();
    uses_.wait_for_conflicts(whole_.hull(), HCAMP_ACCESS_WRITE, nullptr);
  });
  uses_.quiesce();
  if (exposed_in_ && source_ != HCAMP_SOURCE_DEVICE_MEMORY)
    (*exposed_in_ != nullptr ? **exposed_in_ : devices().simd()).drain();
  verdict::forget(static_cast<hcamp_buffer*>(this));
}

bool buffer::has_own_memory() const {
  return source_ == HCAMP_SOURCE_NEW_ARRAY || source_ == HCAMP_SOURCE_NONE;
}

memory_space buffer::home() const {
  return home_queue_ && !home_queue_->device().is_retired() ? home_queue_->device().memory()
                                                            : nullptr;
}

template <typename Predicate> void buffer::settle_if(Predicate is_due) {
  arrivals_.remove_if([&](const arrival& next) {
    if (!is_due(next))
      return false;
    // A failure is the future's to report. The data is still where it was.
    if (!next.done.outcome()) {
      std::ranges::for_each(next.steps, &shipment::note_arrival);
      mark(next.part, next.space, next.access);
    }
    return true;
  });
}

std::unique_lock<std::mutex> buffer::enter(const region& part) {
  std::unique_lock lock(mutex_);
  if (trace::is_on())
    travels_.introduce();
  if (!arrivals_.empty())
    settle_if([&](const arrival& next) {
      return boost::icl::intersects(next.part.hull(), part.hull()) || next.done.wait_for({});
    });
  return lock;
}

memory_space buffer::nearest(const region& part, memory_space destination) {
  const auto lock = enter(part);
  return replicas_.nearest(part, destination);
}

std::vector<shipment> buffer::plan(const region& part, memory_space space) {
  std::vector<shipment> steps = replicas_.plan(part, space);
  if (trace::is_on())
    for (const shipment& step : steps)
      step.to->space != nullptr ? travels_.note_upload(step.bytes)
                                : travels_.note_download(step.bytes);
  return steps;
}

void buffer::place(memory_space space, hcamp_queue& queue) {
  // A spare block's last use counts as a write, which the program's own data must not wait for.
  if (!has_own_memory())
    replicas_.in(space);
  else if (const milestone earlier = replicas_.place_for(space, queue); earlier.queue)
    uses_.record(whole_.hull(), earlier, HCAMP_ACCESS_WRITE);
}

std::byte* buffer::address_in(memory_space space, hcamp_queue& queue) {
  const std::lock_guard lock(mutex_);
  place(space, queue);
  return replicas_.in(space).data;
}

void buffer::update(memory_space space, const region& part, hcamp_queue* queue) {
  for (const shipment& step : plan(part, space)) {
    const bool is_downloaded = download_behind_writer(step, part);
    uses_.wait_for_conflicts(part.hull(), HCAMP_ACCESS_READ, nullptr);
    if (!is_downloaded && (queue == nullptr || !upload_in_passing(step, *queue)))
      step.move();
    step.note_arrival();
  }
}

bool buffer::download_behind_writer(const shipment& step, const region& part) {
  const milestone* const writer = uses_.sole_writer(part.hull());
  if (writer == nullptr || writer->held || &writer->queue->device() != step.from->space)
    return false;
  const transfer_list transfers = step.transfers();
  return transfers.size() == 1 && writer->queue->download_behind(writer->ticket, transfers.front());
}

bool buffer::upload_in_passing(const shipment& step, hcamp_queue& queue) {
  if (&queue.device() != step.to->space)
    return false;
  const transfer_list transfers = step.transfers();
  const std::optional<milestone> done =
      transfers.size() == 1 ? queue.upload_in_passing(transfers.front()) : std::nullopt;
  if (done)
    uses_.record_upload(step.bytes, *done);
  return done.has_value();
}

void buffer::mark(const region& part, memory_space space, hcamp_access access) {
  if (access == HCAMP_ACCESS_WRITE)
    replicas_.note_write(part, space);
}

void buffer::revoke_tickets(hcamp_access conflicting_access) {
  publish(write_ticket, ++epoch_);
  if (conflicting_access == HCAMP_ACCESS_WRITE)
    publish(read_ticket, epoch_);
}

std::byte* buffer::prepare(const region& part, memory_space space, hcamp_queue& queue,
                           hcamp_access access, bool overwrites) {
  const auto lock = enter(part);
  place(space, queue);
  uses_.wait_for_conflicts(part.hull(), access, &queue);
  // Sending them again is quicker than waiting for another queue, whose work may be long.
  if (space == &queue.device())
    if (const byte_set under_way = uses_.take_foreign_uploads(queue); !under_way.empty())
      replicas_.distrust(under_way, space);
  if (!overwrites)
    update(space, part, &queue);
  revoke_tickets(access);
  return replicas_.in(space).data;
}

void buffer::record(const region& part, memory_space space, const milestone& done,
                    hcamp_access access) {
  const std::lock_guard lock(mutex_);
  mark(part, space, access);
  revoke_tickets(access);
  uses_.record(part.hull(), done, access);
}

std::uint64_t buffer::acquire_on_host(const std::optional<region>& part, hcamp_access access) {
  const region& wanted = part ? *part : whole_;
  const auto lock = enter(wanted);
  update(nullptr, wanted);
  uses_.wait_for_conflicts(wanted.hull(), access, nullptr);
  mark(wanted, nullptr, access);
  if (wanted.total_bytes() == whole_.total_bytes()) {
    publish(read_ticket, 0);
    if (access == HCAMP_ACCESS_WRITE)
      publish(write_ticket, 0);
  }
  return epoch_;
}

std::byte* buffer::synchronize(const region& part, memory_space space, hcamp_access access) {
  const auto lock = enter(part);
  update(space, part);
  uses_.wait_for_conflicts(part.hull(), HCAMP_ACCESS_WRITE, nullptr);
  mark(part, space, access);
  if (space != nullptr)
    revoke_tickets(access);
  return replicas_.in(space).data;
}

milestone buffer::synchronize_async(const region& part, memory_space space, hcamp_access access) {
  const auto lock = enter(part);
  // The program may refill the source as soon as this returns.
  if (space != nullptr && source_ == HCAMP_SOURCE_HOST_MEMORY &&
      replicas_.all().front().valid.touches(part) && !uses_.is_being_written(part.hull()) &&
      is_ordinary_memory(host))
    update(space, part);
  std::vector<milestone> users = uses_.users_of(part.hull());
  std::vector<shipment> steps = plan(part, space);
  revoke_tickets(HCAMP_ACCESS_WRITE);
  if (steps.empty() && users.size() <= 1) {
    mark(part, space, access);
    return users.empty() ? milestone() : users.front();
  }
  // The entry comes first, so that no copy is ever under way without one.
  arrival& next = arrivals_.emplace_back(arrival{{}, part, space, HCAMP_ACCESS_READ, {}});
  next.done = devices()
                  .host()
                  .make_queue(hcamp_queue::role::for_runtime)
                  ->run_on_host([users = std::move(users), steps] {
                    trace::purpose cause("synchronize_async");
                    cause.shows_waits = false;
                    std::ranges::for_each(users, &milestone::wait);
                    std::ranges::for_each(steps, &shipment::move);
                  });
  next.access = access;
  next.steps = std::move(steps);
  return next.done;
}

std::byte* buffer::expose(const region& part, memory_space space) {
  const auto lock = enter(part);
  // Work on the array's own queue is already ordered with what the caller will put there.
  uses_.wait_for_conflicts(part.hull(), HCAMP_ACCESS_WRITE, home_queue_.get());
  update(space, part);
  mark(part, space, HCAMP_ACCESS_WRITE);
  revoke_tickets(HCAMP_ACCESS_WRITE);
  exposed_in_ = space;
  is_exposed_ = true;
  return replicas_.in(space).data;
}

void buffer::refresh(const region& part) {
  const auto lock = enter(part);
  uses_.wait_for_conflicts(part.hull(), HCAMP_ACCESS_WRITE, nullptr);
  // Only the user's own memory can have changed where the record says that it is stale.
  if (has_own_memory())
    update(home(), part);
  mark(part, home(), HCAMP_ACCESS_WRITE);
  revoke_tickets(HCAMP_ACCESS_WRITE);
}

void buffer::discard(const region& part) {
  const auto lock = enter(part);
  replicas_.discard(part);
  revoke_tickets(HCAMP_ACCESS_WRITE);
}

buffer::census buffer::take_census(const region& part, memory_space space) {
  const auto lock = enter(part);
  byte_set wanted;
  part.add_to(wanted);
  census found{{}, {}, {}, whole_.total_bytes(), exposed_in_.has_value()};
  for (const replica& copy : replicas_.all()) {
    const byte_set valid = copy.valid.inside(wanted);
    found.anywhere += valid;
    if (copy.space == nullptr)
      found.on_host = valid;
    if (copy.space == space)
      found.in_space = valid;
  }
  return found;
}

std::span<std::byte> buffer::exposed_around(const std::byte* address, memory_space space) {
  auto& live = shared<buffer_set>();
  const std::lock_guard lock(live.mutex);
  for (buffer& member : live.members) {
    // The caller is a running kernel, and whoever holds the lock may be waiting for that.
    const std::unique_lock entered(member.mutex_, std::try_to_lock);
    if (!entered || member.exposed_in_ != std::optional(space))
      continue;
    const std::span data(member.replicas_.in(space).data, member.whole_.total_bytes());
    if (address >= data.data() && address < data.data() + data.size())
      return data;
  }
  return {};
}

std::shared_ptr<void> buffer::exchange_checker_note(std::shared_ptr<void> note) {
  const std::lock_guard lock(mutex_);
  return std::exchange(checker_note_, std::move(note));
}

void buffer::evacuate(hcamp_device& device) {
  const auto entered = enter(whole_);
  replicas_.evacuate(device);
}

} // namespace hcamp::detail
