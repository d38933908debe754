/// \file
/// The memory in which a thread keeps a tile's variables and its threads' local arrays.
///
/// Each thread has its own. One more block, which is made at the launch, serves in turn those that
/// cannot get any, so a launch that has been accepted cannot run out of memory.
#pragma once

#include <cstddef>
#include <mutex>

namespace hcamp::detail::cpu {

/// Gives false if there is not enough memory.
bool reserve_scratch(std::size_t bytes);

/// The calling thread's scratch memory, which starts on a page.
class scratch_lease {
public:
  /// At least as much has been reserved.
  explicit scratch_lease(std::size_t bytes) noexcept;

  std::byte* data() const { return data_; }

private:
  std::unique_lock<std::mutex> turn_;
  std::byte* data_ = nullptr;
};

} // namespace hcamp::detail::cpu
