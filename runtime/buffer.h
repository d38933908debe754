/// \file
/// The data behind an array or a family of views, and its coherence between memories.
#pragma once

#include "device.h"
#include "region.h"

#include <list>
#include <optional>

namespace hcamp::detail {

/// Names a memory by the device that has it. Null is the host's.
using memory_space = hcamp_device*;

/// Tracks which bytes are up to date in which memory, and what work in flight uses them.
/// Bytes that are up to date nowhere were discarded or never written. Thread-safe.
class buffer : public hcamp_buffer {
public:
  explicit buffer(const hcamp_buffer_info& info);
  buffer(const buffer&) = delete;
  buffer& operator=(const buffer&) = delete;
  /// Waits for work in flight, and writes results back to the user's memory.
  ~buffer();

  static buffer& of(hcamp_buffer* handle) { return *static_cast<buffer*>(handle); }
  /// Moves every buffer's data off the device.
  static void evacuate_all(hcamp_device& device);

  hcamp_source source() const { return source_; }
  /// An array's queue; null for the data of views.
  const queue_ref& home_queue() const { return home_queue_; }
  /// Where the array or the user's memory is.
  memory_space home() const;
  /// A memory that holds all of the region, `preferred` if it does; otherwise the host's.
  memory_space holder_of(const region& part, memory_space preferred);

  /// Readies the region for work in `space` and gives the buffer's address there. Waits for
  /// conflicting work, except that on `queue`, which the new work will follow anyway. If
  /// `overwrites` is set, the old contents are not fetched.
  std::byte* prepare(const region& part, memory_space space, const hcamp_queue* queue,
                     hcamp_access access, bool overwrites = false);
  /// Records the work that prepare() was called for.
  void record(const region& part, memory_space space, const milestone& done, hcamp_access access);

  /// Readies the region, or with none the whole buffer, for inline access. Gives the ticket.
  std::uint64_t acquire_on_host(const std::optional<region>& part, hcamp_access access);
  /// Brings the region up to date in `space` and waits for all work on it.
  std::byte* synchronize(const region& part, memory_space space, hcamp_access access);
  /// As synchronize, for an address that goes to code whose accesses cannot be tracked.
  std::byte* expose(const region& part, memory_space space);
  void refresh(const region& part);
  void discard(const region& part);

private:
  struct replica {
    memory_space space = nullptr;
    std::byte* data = nullptr;
    bool is_owned = false;
    byte_set valid;
  };

  /// The latest work of one queue. The ranges are hulls, so they may claim too much.
  struct use {
    milestone last_use;
    byte_range used;
    backend::ticket last_write = 0;
    byte_range written;
  };

  replica& replica_in(memory_space space);
  void release(replica& copy) noexcept;
  void update(memory_space space, const region& part);
  void pull(replica& to, const replica& from, const byte_set& bytes);
  void wait_for_conflicts(byte_range bytes, hcamp_access access, const hcamp_queue* except);
  void mark(const region& part, memory_space space, hcamp_access access);
  void revoke_tickets(hcamp_access conflicting_access);
  void evacuate(hcamp_device& device);

  const hcamp_source source_;
  const region whole_;
  const queue_ref home_queue_;
  std::mutex mutex_;
  std::list<replica> replicas_; ///< The host's is first, and gets its memory on first use.
  boost::container::small_vector<use, 2> uses_;
  std::uint64_t epoch_ = 1;
  std::optional<memory_space> exposed_in_;
};

} // namespace hcamp::detail
