/// \file
/// The data behind an array or a family of views, and its coherence between memories.
#pragma once

#include "coherence/replicas.h"
#include "coherence/uses.h"
#include "trace/waste.h"

#include <boost/intrusive/list_hook.hpp>

#include <optional>

namespace hcamp::detail {

/// Tracks which bytes are up to date in which memory, and what work in flight uses them.
/// Thread-safe.
class buffer : public hcamp_buffer, public boost::intrusive::list_base_hook<> {
public:
  explicit buffer(const hcamp_buffer_info& info);
  buffer(const buffer&) = delete;
  buffer& operator=(const buffer&) = delete;
  /// Writes results back to the user's memory. Waits for work in flight, unless the program could
  /// not tell: see spare_blocks.
  ~buffer();

  static buffer& of(hcamp_buffer* handle) { return *static_cast<buffer*>(handle); }

  const region& whole() const { return whole_; }
  hcamp_source source() const { return source_; }
  /// An array's queue; null for the data of views.
  const queue_ref& home_queue() const { return home_queue_; }
  /// Where the array or the user's memory is.
  memory_space home() const;
  /// Where a copy of the region to `destination` should read, so that the least data travels.
  memory_space nearest(const region& part, memory_space destination);

  /// Its source is another buffer's too, so kernels on `simd` work on a copy from now on.
  void keep_apart() { is_kept_apart_ = true; }
  bool is_kept_apart() const { return is_kept_apart_; }

  /// The buffer's address in `space`, for work on `queue`. Allocates on first use.
  std::byte* address_in(memory_space space, hcamp_queue& queue);
  /// Readies the region for work in `space` and gives the buffer's address there. Waits for
  /// conflicting work, except that on `queue`, which the new work will follow anyway. If
  /// `overwrites` is set, the old contents are not fetched.
  std::byte* prepare(const region& part, memory_space space, hcamp_queue& queue,
                     hcamp_access access, bool overwrites = false);
  /// Records the work that prepare() was called for.
  void record(const region& part, memory_space space, const milestone& done, hcamp_access access);

  /// Readies the region, or with none the whole buffer, for inline access. Gives the ticket.
  std::uint64_t acquire_on_host(const std::optional<region>& part, hcamp_access access);
  /// Brings the region up to date in `space` and waits for all work on it.
  std::byte* synchronize(const region& part, memory_space space, hcamp_access access);
  /// As synchronize, but another thread does the waiting, and the copying unless that reads
  /// ordinary memory of the program's.
  milestone synchronize_async(const region& part, memory_space space, hcamp_access access);
  /// As synchronize, for an address that goes to code whose accesses cannot be tracked.
  std::byte* expose(const region& part, memory_space space);
  bool is_exposed() const { return is_exposed_; }
  void refresh(const region& part);
  void discard(const region& part);

  /// Moves the data off the device.
  void evacuate(hcamp_device& device);

  // For the kernel checker.

  /// Where a region's bytes are up to date.
  struct census {
    byte_set on_host;
    byte_set in_space;
    byte_set anywhere;
    std::size_t bytes;
    bool is_exposed;
  };
  census take_census(const region& part, memory_space space);
  /// The data in `space` of the exposed buffer that has the address. Empty if there is none.
  static std::span<std::byte> exposed_around(const std::byte* address, memory_space space);
  /// Keeps something for as long as the buffer lives, and gives what it kept before.
  std::shared_ptr<void> exchange_checker_note(std::shared_ptr<void> note);

private:
  /// A synchronize_async under way. The records change only once it is known to have succeeded.
  struct arrival {
    milestone done;
    region part;
    memory_space space;
    hcamp_access access;
    std::vector<shipment> steps;
  };

  /// Takes the lock, and waits for the arrivals that overlap the region.
  std::unique_lock<std::mutex> enter(const region& part);
  template <typename Predicate> void settle_if(Predicate is_due);
  std::vector<shipment> plan(const region& part, memory_space space);
  bool has_own_memory() const;
  void place(memory_space space, hcamp_queue& queue);
  /// Only work that follows on `queue`, if there is one, may count on the result.
  void update(memory_space space, const region& part, hcamp_queue* queue = nullptr);
  bool download_behind_writer(const shipment& step, const region& part);
  bool upload_in_passing(const shipment& step, hcamp_queue& queue);
  void mark(const region& part, memory_space space, hcamp_access access);
  void revoke_tickets(hcamp_access conflicting_access);

  const hcamp_source source_;
  const region whole_;
  const queue_ref home_queue_;
  std::atomic<bool> is_kept_apart_ = false;
  std::atomic<bool> is_exposed_ = source_ == HCAMP_SOURCE_DEVICE_MEMORY;
  std::mutex mutex_;
  replica_set replicas_;
  use_list uses_;
  trace::travel_record travels_;
  std::list<arrival> arrivals_;
  std::uint64_t epoch_ = 1;
  std::optional<memory_space> exposed_in_;
  std::shared_ptr<void> checker_note_;
};

} // namespace hcamp::detail
