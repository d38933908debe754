#include "backends/hsa/queue.h"

#include "backends/hsa/kernel.h"
#include "backends/hsa/stopwatch.h"
#include "backends/staging/pieces.h"

#include <cstdio>

namespace hcamp::detail::hsa {
namespace {

/// Bounds the signals and argument blocks of a program that never waits.
constexpr backend::ticket most_in_flight = 256;

/// What the copy engine asks of a copy of rows. It may still refuse one.
bool fits_rectangle(const backend::transfer& what) {
  const std::uintptr_t all_bits = reinterpret_cast<std::uintptr_t>(what.from) |
                                  reinterpret_cast<std::uintptr_t>(what.to) | what.from_pitch |
                                  what.to_pitch;
  constexpr std::size_t longest_pitch = std::size_t{1} << 28;
  return what.rows > 1 && what.rows <= UINT32_MAX && all_bits % sizeof(std::uint32_t) == 0 &&
         std::max(what.from_pitch, what.to_pitch) < longest_pitch;
}

} // namespace

backend::ticket queue::launch(backend::kernel& code, std::span<std::byte> arguments,
                              std::size_t grid_offset) {
  const auto& own = static_cast<const kernel&>(code);
  own.translate_pointers(arguments, shared_.memory);
  backend::ticket last = 0;
  own.for_each_piece(arguments, grid_offset, [&](const hsa_kernel_dispatch_packet_t& packet) {
    last = dispatch(packet, arguments, own.name());
  });
  return last;
}

backend::ticket queue::dispatch(hsa_kernel_dispatch_packet_t packet,
                                std::span<const std::byte> arguments, kernel_name name) {
  const packet_ring::turn own = take_turn();
  work_item item{.done = gpu_.take_signal(name, native()),
                 .awaited = unfinished_work(/*copies_only=*/true),
                 .arguments = shared_.arguments.write(arguments),
                 .kernel = std::move(name)};
  if (!item.awaited.empty())
    ring_->barrier(own, item.awaited, {});
  packet.kernarg_address = item.arguments.get();
  packet.completion_signal = *item.done;
  ring_->dispatch(own, packet);
  append(std::move(item));
  return submitted_;
}

signal_ref queue::mark() { return mark(take_turn()); }

signal_ref queue::mark(const packet_ring::turn& own, signal_ref also_awaited) {
  signal_ref done = gpu_.take_signal();
  work_item item{.done = done, .awaited = unfinished_work(/*copies_only=*/true)};
  if (also_awaited != nullptr)
    item.awaited.push_back(std::move(also_awaited));
  ring_->barrier(own, item.awaited, *done);
  append(std::move(item));
  return done;
}

/// Only work that is already submitted is awaited, so queues that share a ring cannot deadlock.
bool queue::follow(backend::queue& other) {
  if (signal_ref last = static_cast<queue&>(other).signal_of(other.last_submitted()))
    mark(take_turn(), std::move(last));
  return true;
}

backend::ticket queue::copy(const backend::transfer& what) {
  // ROCr would never set the signal.
  if (what.row_bytes == 0 || what.rows == 0)
    return submitted_;
  const auto is_direct = [&](const std::byte* start, std::size_t pitch) {
    const auto is_mapped = [&](const std::byte* address) {
      return shared_.memory.reaches(gpu_, address) &&
             shared_.memory.as_gpus_see(address) == address;
    };
    return is_mapped(start) && is_mapped(start + (what.rows - 1) * pitch + what.row_bytes - 1);
  };
  const auto send = [this](const backend::transfer& piece) { return copy_direct(piece); };
  if (!what.from_device && !what.to_device) {
    wait(submitted_);
    copy_on_host(what);
  } else if (!what.from_device && !is_direct(what.from, what.from_pitch)) {
    shared_.staging.upload(what, send);
  } else if (!what.to_device && !is_direct(what.to, what.to_pitch)) {
    shared_.staging.download(what, send);
  } else {
    copy_direct(what);
  }
  return submitted_;
}

/// Gives null if `start`, which gets the dependencies and the signal, gives false.
template <typename Start> signal_ref queue::try_copy(Start start) {
  const packet_ring::turn own = take_turn();
  signal_ref done = gpu_.take_signal();
  work_item item{.done = done, .awaited = unfinished_work(/*copies_only=*/false), .is_copy = true};
  // ROCr refuses an empty list unless it is null.
  if (!start(item.awaited.size(), item.awaited.empty() ? nullptr : item.awaited[0].get(), *done))
    return nullptr;
  append(std::move(item));
  return done;
}

signal_ref queue::copy_direct(const backend::transfer& what) {
  signal_ref done;
  if (fits_rectangle(what))
    done = try_copy([&](auto... signals) {
      const hsa_pitched_ptr_t to{what.to, what.to_pitch, 0};
      const hsa_pitched_ptr_t from{const_cast<std::byte*>(what.from), what.from_pitch, 0};
      const hsa_dim3_t origin{};
      const hsa_dim3_t range{static_cast<std::uint32_t>(what.row_bytes),
                             static_cast<std::uint32_t>(what.rows), 1};
      const hsa_amd_copy_direction_t direction = !what.from_device ? hsaHostToDevice
                                                 : what.to_device  ? hsaDeviceToDevice
                                                                   : hsaDeviceToHost;
      return driver().amd_memory_async_copy_rect(&to, &origin, &from, &origin, &range, gpu_.agent,
                                                 direction, signals...) == HSA_STATUS_SUCCESS;
    });
  if (done != nullptr)
    return done;
  const auto agent_of = [&](bool is_device) { return is_device ? gpu_.agent : gpu_.host; };
  for (std::size_t row = 0; row < what.rows; ++row)
    done = try_copy([&](auto... signals) {
      gpu_.check(
          driver().amd_memory_async_copy(what.to + row * what.to_pitch, agent_of(what.to_device),
                                         what.from + row * what.from_pitch,
                                         agent_of(what.from_device), what.row_bytes, signals...),
          "copy data");
      return true;
    });
  return done;
}

std::unique_ptr<backend::stopwatch> queue::make_stopwatch() {
  return std::make_unique<stopwatch>(gpu_, *this);
}

hsa_queue_t* queue::lend_ring() {
  const packet_ring::turn own = take_turn();
  if (!unfinished_work(/*copies_only=*/true).empty())
    mark(own);
  ring_->lend(own);
  return native();
}

void queue::take_ring_back() { mark(ring_->take_back()); }

bool queue::has_finished(backend::ticket work) {
  if (finished_ < work)
    retire_finished();
  return finished_ >= work;
}

void queue::wait(backend::ticket work) {
  await(work);
  const std::lock_guard lock(mutex_);
  if (!refusals_.empty() && refusals_.begin()->first <= work)
    throw error(refusals_.extract(refusals_.begin()).mapped());
}

void queue::await(backend::ticket work) {
  if (const signal_ref done = signal_of(work)) {
    gpu_.wait(*done);
    retire_finished();
  }
}

signal_ref queue::signal_of(backend::ticket work) {
  const std::lock_guard lock(mutex_);
  return work > finished_ ? in_flight_[work - finished_ - 1].done : nullptr;
}

packet_ring::turn queue::take_turn() {
  if (const backend::ticket last = submitted_; last >= finished_ + most_in_flight)
    await(last - most_in_flight / 2);
  return ring_->take_turn();
}

/// The last piece of work stands for all. The ring itself keeps packets in order.
std::vector<signal_ref> queue::unfinished_work(bool copies_only) {
  const std::lock_guard lock(mutex_);
  if (in_flight_.empty() || (copies_only && !in_flight_.back().is_copy))
    return {};
  return {in_flight_.back().done};
}

void queue::append(work_item item) {
  const std::lock_guard lock(mutex_);
  in_flight_.push_back(std::move(item));
  ++submitted_;
}

void queue::retire_finished() {
  const std::lock_guard lock(mutex_);
  while (!in_flight_.empty() && gpu_.is_done(*in_flight_.front().done)) {
    if (const work_item& item = in_flight_.front(); item.kernel != nullptr)
      if (const std::optional<std::uint32_t> thread_bytes = ring_->take_refusal(*item.done))
        note_refusal(item, *thread_bytes);
    in_flight_.pop_front();
    ++finished_;
  }
}

/// It is printed too, since the first wait may be one that cannot throw, such as that of am_free.
void queue::note_refusal(const work_item& launch, std::uint32_t thread_bytes) {
  error failure(HCAMP_OUT_OF_MEMORY, "cannot run ", *launch.kernel, " on accelerator \"", gpu_.path,
                "\": there is no room for its local variables, which take ", thread_bytes,
                " bytes for each thread. Make them smaller, or free some of the GPU's memory.");
  std::fprintf(stderr, "hcamp: %s\n", failure.what());
  failure.is_printed = true;
  refusals_.emplace(finished_ + 1, std::move(failure));
}

} // namespace hcamp::detail::hsa
