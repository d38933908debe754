/// \file
/// Lets the child of a fork() go on using the CPU accelerators.
///
/// A child has only the forking thread, so a lock that another thread holds would never open.
/// fork() therefore waits a moment for the runtime to fall idle. If it does not, the child is
/// stranded: each of its calls fails with a message.
#pragma once

namespace hcamp::detail {

/// Marks the calling thread as inside the runtime. Nests.
class fork_guard {
public:
  /// The runtime's own threads finish work that a fork waits for, so they must not wait for it.
  enum class entry { after_any_fork, at_once };

  explicit fork_guard(entry when = entry::after_any_fork) noexcept;
  fork_guard(const fork_guard&) = delete;
  fork_guard& operator=(const fork_guard&) = delete;
  ~fork_guard();
};

/// For a thread that runs kernels with no fork_guard, and for one that is holding up a fork.
void set_inside_runtime(bool is_inside) noexcept;
/// Whether the calling thread has a fork_guard, or has said that it is inside.
bool is_inside_runtime() noexcept;

bool is_stranded() noexcept;
/// Throws in a stranded child.
void require_not_stranded();

} // namespace hcamp::detail
