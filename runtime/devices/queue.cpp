#include "devices/queue.h"

#include "devices/device_list.h"
#include "devices/range_flags.h"
#include "devices/ticks.h"
#include "process/deferred_errors.h"
#include "process/fork.h"
#include "support/error.h"
#include "support/threads.h"
#include "trace/purpose.h"

#include <boost/range/irange.hpp>

#include <algorithm>
#include <cstring>
#include <limits>
#include <optional>

using namespace hcamp::detail;

queue_ref hcamp_queue::create(const hcamp_queue_info& info, role use, hcamp_dialect dialect) {
  return new hcamp_queue(info, use, dialect);
}

hcamp_queue::hcamp_queue(const hcamp_queue_info& info, role use, hcamp_dialect dialect)
    : info_(info.device->default_queue_info()), role_(use), dialect_(dialect) {
  // Programs from earlier releases pass fewer fields.
  std::memcpy(&info_, &info, std::min<std::size_t>(info.size, sizeof info_));
  info_.size = sizeof info_;
  const std::lock_guard lock(device().queues_mutex_);
  place_in_device_ = device().queues_.insert(device().queues_.end(), this);
}

hcamp_queue::~hcamp_queue() {
  const fork_guard inside;
  if (is_stranded())
    return;
  trace::purpose cause("destruction of an accelerator_view");
  cause.shows_waits = role_ == role::for_program;
  // The backlog is empty, since its thread keeps the queue alive.
  if (backend::queue* const existing = backend_.load(); existing && !device().is_retired())
    deferring_errors([&] {
      const backend::ticket last = existing->last_submitted();
      const trace::timed_wait shown(device().info().path,
                                    [&] { return existing->has_finished(last); });
      wait_for_ticket(last);
    });
  // Those of a lost device are still here.
  spares_.release(std::numeric_limits<backend::ticket>::max());
  if (role_ == role::for_program)
    deferring_errors([this] { backlog_.report_failure(); });
  {
    const std::lock_guard lock(device().queues_mutex_);
    device().queues_.erase(place_in_device_);
  }
  if (!device().is_retired())
    delete backend_.load();
  verdict::forget(this);
}

backend::queue& hcamp_queue::started() {
  device().require_working();
  if (backend::queue* const existing = backend_.load(std::memory_order_acquire))
    return *existing;
  const std::lock_guard lock(start_mutex_);
  if (backend_.load(std::memory_order_relaxed) == nullptr) {
    std::optional<signal_shield> for_drivers_threads;
    if (device().is_gpu())
      for_drivers_threads.emplace();
    std::unique_ptr<backend::queue> made = device().backend().make_queue();
    if (info_.queuing_mode == hcamp_device::queuing_mode_automatic)
      made->allow_gathering();
    backend_.store(made.release(), std::memory_order_release);
  }
  return *backend_.load(std::memory_order_relaxed);
}

queue_ref hcamp_queue::resolved() {
  return info_.is_auto_selection != 0 ? device().default_queue(dialect_) : this;
}

queue_ref hcamp_queue::working_queue() {
  if (!device().is_retired())
    return resolved();
  device().require_not_abandoned();
  return devices().simd().default_queue(HCAMP_DIALECT_AMP);
}

std::shared_ptr<work_timing> hcamp_queue::make_timing(const traced& label) const {
  const bool is_wanted = label || (role_ == role::for_program && is_timing_work());
  return is_wanted ? std::make_shared<work_timing>() : nullptr;
}

template <typename Submit>
backend::ticket hcamp_queue::submit_timed(Submit& submit,
                                          const std::shared_ptr<work_timing>& timing,
                                          const traced& label) {
  try {
    backend::queue& target = started();
    if (!timing)
      return submit(target);
    const std::lock_guard lock(timing_mutex_);
    const backend::ticket work = timing->measure(target, submit);
    if (label)
      timeline_.add(target, work, timing, std::move(*label));
    return work;
  } catch (...) {
    // Part of the work may be under way, and the caller is about to let go of its memory.
    quiesce();
    throw;
  }
}

template <typename Submit> milestone hcamp_queue::submit_now(const traced& label, Submit submit) {
  milestone done{.queue = this, .timing = make_timing(label)};
  const trace::timed_wait shown(device().info().path);
  done.ticket = submit_timed(submit, done.timing, label);
  return done;
}

template <typename Submit>
milestone hcamp_queue::hold(held_work::kind what, const traced& label, Submit submit) {
  milestone done{.queue = this, .timing = make_timing(label)};
  started(); // If this failed later, nothing would hold up the work that follows.
  done.held =
      backlog_.add(what, [this, timing = done.timing, label, submit = std::move(submit)]() mutable {
        return submit_timed(submit, timing, label);
      });
  return done;
}

template <typename Submit> milestone hcamp_queue::serialized(unsigned waits, Submit submit) {
  if ((waits & settings::wait_before) != 0)
    mark().outcome();
  milestone done = submit();
  if ((waits & settings::wait_after) != 0)
    done.outcome();
  return done;
}

milestone hcamp_queue::launch(backend::kernel& code, std::span<std::byte> arguments,
                              std::size_t grid_offset, const char* location,
                              launch_effects effects) {
  const auto start = [=, this, &code](backend::queue& target, std::span<std::byte> block) {
    const backend::ticket work = target.launch(code, block, grid_offset);
    if (effects >= launch_effects::untracked)
      spares_.note_untracked(work);
    if (effects == launch_effects::open_ended)
      open_ended_launch_.store(work, std::memory_order_release);
    return work;
  };
  return serialized(devices().environment().waits_around_kernels, [&] {
    const traced label = trace::describe_kernel(location, device().info().path);
    if (backlog_.is_open())
      return submit_now(label, [&](backend::queue& target) { return start(target, arguments); });
    return hold(held_work::kind::submission, label,
                [start, kept = std::vector(arguments.begin(), arguments.end())](
                    backend::queue& target) mutable { return start(target, kept); });
  });
}

backend::ticket hcamp_queue::copy_each(backend::queue& target,
                                       std::span<const backend::transfer> transfers) {
  backend::ticket last = 0;
  for (const backend::transfer& part : transfers)
    last = target.copy(part);
  spares_.note_untracked(last);
  return last;
}

milestone hcamp_queue::copy(std::span<const backend::transfer> transfers) {
  return serialized(devices().environment().waits_around_copies, [&] {
    const traced label = trace::describe_copy(transfers, device().info().path);
    if (backlog_.is_open())
      return submit_now(label,
                        [&](backend::queue& target) { return copy_each(target, transfers); });
    return hold(held_work::kind::submission, label,
                [this, kept = std::vector(transfers.begin(), transfers.end())](
                    backend::queue& target) { return copy_each(target, kept); });
  });
}

std::optional<milestone> hcamp_queue::upload_in_passing(const backend::transfer& what) {
  const backend::ticket work =
      backlog_.is_open() && !trace::is_on() ? started().upload_in_passing(what) : 0;
  return work != 0 ? std::optional(milestone{this, work}) : std::nullopt;
}

bool hcamp_queue::download_behind(backend::ticket work, const backend::transfer& what) {
  return !trace::is_on() && started().download_behind(work, what);
}

void hcamp_queue::flush() {
  if (backend::queue* const existing = backend_.load(); existing && !device().is_retired())
    existing->flush();
}

milestone hcamp_queue::run_on_host(std::function<void()> task) {
  return hold(held_work::kind::host_task, nullptr,
              [task = std::move(task)](backend::queue& target) {
                const backend::ticket earlier = target.last_submitted();
                target.wait(earlier);
                task();
                return earlier;
              });
}

milestone hcamp_queue::follow(std::span<const milestone> others) {
  std::vector<milestone> awaited;
  for (const milestone& other : others) {
    if (!other.queue || other.queue == this)
      continue;
    // A back end that orders its own queues spares the host a thread. It follows all of the other
    // queue's work, so asking whether the awaited part has finished pays only if there is more.
    const bool may_be_native = backlog_.is_open() && !other.held && other.ticket != 0 &&
                               &other.queue->device() == &device();
    const auto follows_natively = [&] {
      return may_be_native && started().follow(other.queue->started());
    };
    const bool is_all = may_be_native && other.ticket == other.queue->mark().ticket;
    if (is_all ? follows_natively() || other.has_succeeded()
               : other.has_succeeded() || follows_natively())
      spares_.note_untracked(mark().ticket);
    else
      awaited.push_back(other);
  }
  if (!awaited.empty())
    return run_on_host([awaited = std::move(awaited)] {
      for (const milestone& other : awaited)
        other.outcome();
      for (const milestone& other : awaited)
        other.wait();
    });
  if (!is_timing_work())
    return mark();
  const auto nothing = [](backend::queue& target) { return target.last_submitted(); };
  return backlog_.is_open() ? submit_now(nullptr, nothing)
                            : hold(held_work::kind::submission, nullptr, nothing);
}

backend::queue& hcamp_queue::flushed() {
  if (const milestone end = mark(); end.held)
    end.wait();
  return started();
}

milestone
hcamp_queue::submit_directly(const std::function<backend::ticket(backend::queue&)>& submit,
                             const char* kernel_name) {
  flushed();
  milestone done = submit_now(trace::describe_kernel(kernel_name, device().info().path), submit);
  spares_.note_untracked(done.ticket);
  return done;
}

milestone hcamp_queue::mark() {
  // In this order, work that leaves the backlog meanwhile is not missed.
  std::shared_ptr<held_work> held = backlog_.last();
  backend::queue* const existing = backend_.load(std::memory_order_acquire);
  return {this, existing != nullptr ? existing->last_submitted() : 0, std::move(held)};
}

void hcamp_queue::wait() {
  mark().wait();
  backlog_.report_failure();
}

bool hcamp_queue::may_wait_for_host() {
  // In this order, a launch that leaves the backlog meanwhile is not missed.
  if (!backlog_.is_open())
    return true;
  const backend::ticket launch = open_ended_launch_.load(std::memory_order_acquire);
  return launch != 0 && !milestone{this, launch}.wait_for({});
}

void hcamp_queue::wait_for_ticket(backend::ticket work) {
  if (work != 0 && !device().is_retired())
    started().wait(work);
  spares_.release(work);
  logs_.collect(work);
  report_range_flags(device());
  if (trace::is_on() && !device().is_retired())
    timeline_.collect(work);
}

void hcamp_queue::quiesce() noexcept {
  backend::queue* const existing = backend_.load(std::memory_order_acquire);
  if (existing != nullptr && !device().is_retired())
    ignoring_errors([existing] { existing->wait(existing->last_submitted()); });
}

std::size_t hcamp_queue::unfinished_count() {
  const std::size_t held = backlog_.size();
  const backend::ticket last = mark().ticket;
  const auto tickets = boost::irange(backend::ticket{1}, last + 1);
  const auto first_unfinished =
      std::partition_point(tickets.begin(), tickets.end(), [this](backend::ticket work) {
        return milestone{this, work}.wait_for({});
      });
  return held + static_cast<std::size_t>(tickets.end() - first_unfinished);
}
