/// \file
/// The work in flight that uses one buffer.
#pragma once

#include "devices/queue.h"
#include "regions/region.h"

namespace hcamp::detail {

/// Keeps the latest work of each queue, so its size does not grow with the number of launches.
class use_list {
public:
  void record(byte_range bytes, const milestone& done, hcamp_access access);
  /// Work that follows on the same queue finds the bytes on its device.
  void record_upload(const byte_set& bytes, const milestone& done);
  /// Forgets the uploads that other queues of this one's device make, and gives those that may not
  /// have arrived.
  byte_set take_foreign_uploads(const hcamp_queue& queue);
  void clear() { uses_.clear(); }

  /// Waits for the work that `access` conflicts with, unless it is on `except`. Throws if work
  /// that was to write any of the bytes has failed.
  void wait_for_conflicts(byte_range bytes, hcamp_access access, const hcamp_queue* except);
  /// The work that touches the bytes in any way.
  std::vector<milestone> users_of(byte_range bytes) const;
  /// The last of all work, or of that which writes the bytes. Null unless one queue has it all.
  const milestone* sole_user() const;
  const milestone* sole_writer(byte_range bytes) const;
  /// Whether work that writes any of the bytes is under way, or has failed.
  bool is_being_written(byte_range bytes) const;
  /// Waits for all work, whether or not it succeeds.
  void quiesce() const noexcept;

private:
  /// The ranges are hulls, so they may claim too much.
  struct use {
    milestone last_use{};
    byte_range used{};
    milestone last_write{};
    byte_range written{};
    byte_set uploaded{};
  };

  use& latest_on(const queue_ref& queue);

  boost::container::small_vector<use, 2> uses_;
};

} // namespace hcamp::detail
