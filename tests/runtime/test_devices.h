/// \file
/// Accelerators that take the place of GPUs in the runtime's tests, and the controls for them.
///
/// They run `ref`'s code in memories of their own, and as late as they may: work runs only when
/// somebody waits for it, so a missing wait gives a wrong result every time.
///
///   test:a, test:b  work, and can map each other's memory
///   test:doomed     works until lose_doomed_device()
///   test:broken     is listed, but fails when it is first used
///   test:codeless   runs no code that a program holds
///   test:absent     fails while devices are counted
#pragma once

#include <cstddef>

namespace test_devices {

/// Between the host and a device, in either direction.
std::size_t bytes_moved();
long live_allocations();
/// Without pinned host memory, some of which the runtime keeps for good.
long live_device_allocations();

/// Makes the nth call from now fail, counting allocations, copies, launches and new queues from 1.
/// 0 makes none fail.
void fail_call(int nth);
bool has_failed_a_call();

void lose_doomed_device();

/// No device finishes any work while one of these exists.
struct pause {
  pause();
  pause(const pause&) = delete;
  pause& operator=(const pause&) = delete;
  ~pause();
};

/// While one of these exists, the devices take the short cuts for small copies.
struct short_cuts {
  short_cuts();
  short_cuts(const short_cuts&) = delete;
  short_cuts& operator=(const short_cuts&) = delete;
  ~short_cuts();
};

/// Faults that the coherence test must notice. Each strikes every seventh upload or download.
enum class defect { none, loses_copies, repeats_copies };
void plant(defect kind);

} // namespace test_devices
