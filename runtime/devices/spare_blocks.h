/// \file
/// The memory of arrays that have ended while a GPU's queue was still using them.
#pragma once

#include "devices/milestone.h"
#include "support/high_water_mark.h"

#include <mutex>
#include <optional>
#include <vector>

namespace hcamp::detail {

struct device_block {
  std::byte* memory = nullptr;
  std::size_t bytes = 0;
};

/// Spares the host the wait for that work. Later work on the same queue may have a block at once;
/// the device gets it back when somebody has waited. Thread-safe.
class spare_blocks {
public:
  struct spare {
    device_block block;
    backend::ticket last_use;
  };

  explicit spare_blocks(hcamp_queue& owner) : owner_(owner) {}

  /// For work whose results the program can see without asking the runtime. It may count on an
  /// array's end to wait for that.
  void note_untracked(backend::ticket work) { untracked_.raise_to(work); }
  /// Gives false if the caller must wait for the work, and free the block itself.
  bool keep(const spare& ended);
  /// A block of about this size.
  std::optional<spare> take(std::size_t bytes);
  void release(backend::ticket finished) noexcept;
  /// Waits until all can be released. Gives whether there were any.
  bool await_all();

private:
  hcamp_queue& owner_;
  high_water_mark untracked_;
  high_water_mark awaited_;
  std::atomic<std::size_t> kept_bytes_ = 0;
  std::mutex mutex_;
  std::vector<spare> kept_;
};

} // namespace hcamp::detail
