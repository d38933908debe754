/// \file
/// How far a launch must order its atomic operations, and how PTX says so.
///
/// A program's PTX is right for any launch. The runtime weakens it for one that is less exposed.
#pragma once

/// Each includes those before it.
enum hcamp_exposure {
  /// No view overlaps one that is written, and all memory is the accelerator's alone.
  HCAMP_EXPOSED_TO_QUEUES = 0,
  HCAMP_EXPOSED_TO_OVERLAPS = 1,
  /// Some of the memory is the host's, or shared with another GPU.
  HCAMP_EXPOSED_TO_HOST = 2,
  HCAMP_EXPOSURES = 3
};

/// A line of the PTX that may be weakened: its atomics touch only what the kernel captures.
#define HCAMP_PTX_ADJUSTABLE "// hcamp: scopes follow the launch"
/// Follows a memory barrier on its line. Then comes the least exposure that needs the barrier.
#define HCAMP_PTX_NEEDED_FROM " // hcamp: needed from "
