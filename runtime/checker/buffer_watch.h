/// \file
/// What a checked launch must know of a buffer: which bytes hold nothing, and which would be stale
/// if the host memory behind them had changed.
#pragma once

#include "checker/memory_map.h"
#include "coherence/buffer.h"

namespace hcamp::detail::checker {

/// The host memory behind a buffer, as it was when kernels took over from it.
struct host_snapshot {
  std::unique_ptr<std::byte[], freer> bytes;
  byte_set covered;
  std::uint64_t ticket = 0; ///< The buffer's. Any work that is not checked raises that.
};

class buffer_watch {
public:
  /// Must come before the launch prepares the buffer.
  buffer_watch(buffer& data, const region& part, memory_space space);

  bool watches(const buffer& data) const { return &data == data_; }
  void add_view(const region& part, hcamp_access access);
  /// `start` is the buffer's address for the kernel.
  void add_to(memory_map& memory, std::byte* start);
  /// After the launch has been recorded. What it left unwritten still holds nothing.
  void finish(bool has_failed);

private:
  void add_doubts(const byte_set& bytes, doubt::reason why, std::byte* start);
  void take_snapshot(const byte_set& bytes);
  std::optional<byte_set> still_undefined() const;

  buffer* data_;
  memory_space space_;
  buffer::census before_;
  std::shared_ptr<host_snapshot> snapshot_;
  byte_set used_;
  byte_set written_;
  block* block_ = nullptr;
  std::size_t block_offset_ = 0;
};

} // namespace hcamp::detail::checker
