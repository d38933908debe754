/// \file
/// What a kernel that is built with --check-kernels and the runtime agree on. Part of the
/// image format.
#pragma once

#include <hcamp/kernel_abi.h>

extern "C" {

enum hcamp_check_kind {
  HCAMP_CHECK_MEMORY = 1,
  HCAMP_CHECK_BARRIER = 2,
  HCAMP_CHECK_EXCHANGE = 3, ///< A wait for the other lanes of a wavefront.

  // The kernel finds the others itself, and passes `rank` values for each word in brackets.
  HCAMP_CHECK_INDEX = 4,      ///< [index, extent]
  HCAMP_CHECK_TEXEL = 5,      ///< [index, extent]
  HCAMP_CHECK_PROJECTION = 6, ///< [index, extent]
  HCAMP_CHECK_SECTION = 7,    ///< [origin, extent, parent's extent]
  HCAMP_CHECK_OFFSET = 8,     ///< In bytes: [offset, access, variable]
  HCAMP_CHECK_DIVISION_BY_ZERO = 9,
  HCAMP_CHECK_DIVISION_OVERFLOW = 10,

  HCAMP_CHECK_WAIT = 11 ///< A pause in a loop that may wait for any other thread of the tile.
};

enum hcamp_check_access_kind {
  HCAMP_CHECK_READ = 0,
  HCAMP_CHECK_WRITE = 1,
  HCAMP_CHECK_ATOMIC_READ = 2,
  HCAMP_CHECK_ATOMIC_WRITE = 3
};

enum hcamp_check_flags {
  HCAMP_CHECK_USES_CONTENT = 1, ///< What the memory held before matters.
  /// The base is a pointer as the launch got it, so the access must stay in the same block.
  HCAMP_CHECK_EXACT_BASE = 2,
  HCAMP_CHECK_ACQUIRES = 4, ///< An atomic operation whose result is used.
  HCAMP_CHECK_RELEASES = 8, ///< An atomic write that needs no fence before it.

  // What a write passes as its value, if anything.
  HCAMP_CHECK_GIVES_BYTES = 16,
  HCAMP_CHECK_GIVES_SOURCE = 32,
  HCAMP_CHECK_GIVES_FILL = 64,

  HCAMP_CHECK_HAS_SHORTCUT = 128, ///< The code tries the site's hcamp_check_shortcut first.
  HCAMP_CHECK_KEEPS_RECORDS = 256 ///< It can do so where there may be races.
};

/// The bits of the runtime's answer to a check.
enum hcamp_check_verdict {
  HCAMP_CHECK_REPORTED = 1, ///< The thread must call hcamp_kernel_fault, for debuggers.
  HCAMP_CHECK_ENDS_THREAD = 2
};

/// A record is 64 bits on one access to a cell of memory. The lowest two are its kind, the next
/// two are these flags, its site follows, and the rest is the stamp of the thread that made it.
enum {
  HCAMP_RECORD_HAS_OTHERS = 4,
  HCAMP_RECORD_IS_MIXED = 8,
  HCAMP_RECORD_SITE_SHIFT = 4,
  HCAMP_CHECK_SITE_BITS = 18,
  HCAMP_RECORD_STAMP_SHIFT = HCAMP_RECORD_SITE_SHIFT + HCAMP_CHECK_SITE_BITS
};

/// A range of global memory in which a site settles the usual cases without a call.
struct hcamp_check_shortcut {
  uintptr_t base;
  uintptr_t begin;
  /// The accesses that fit side by side or, without HCAMP_CHECK_KEEPS_RECORDS, their first bytes.
  uint64_t count;
  uint64_t* records; ///< One for each. Null if nothing writes the memory.
  /// The data is in order if the bytes at these two distances from the access are equal.
  int64_t actual;
  int64_t expected;
  uint64_t is_undefined; ///< Until the thread has written it.
};

/// A place in the kernel at which something is checked. Pauses come in the order of the code.
struct hcamp_check_site {
  uint32_t kind;
  uint32_t access;
  uint32_t flags;
  uint32_t rank;
  const char* name;  ///< What the source calls the data there. May be empty.
  const char* place; ///< "file:line"
  const char* calls; ///< A line for each function from there out to the kernel.
};

struct hcamp_check_tile_variable {
  const char* name;
  const int32_t* extent;
  uint32_t rank;
  uint32_t element_bytes;
  uint64_t offset;
};

/// The running thread.
struct hcamp_check_thread {
  int32_t thread[HCAMP_AXES];
  int32_t tile[HCAMP_AXES];
  uint32_t pause;   ///< 0 to start; otherwise 1 more than the site at which it goes on.
  uint32_t verdict; ///< On the barrier at which it goes on.
  void* frame;      ///< Its local variables.
  void* tile_memory;
  hcamp_check_shortcut* shortcuts; ///< One for each site.

  // Stamps, shifted as in a record: its own, and the first of the launch, the tile and the round.
  uint64_t now;
  uint64_t launch_start;
  uint64_t tile_start;
  uint64_t round_start;

  /// Each byte of the variables and the dynamic memory has a mark `mark_distance` bytes further
  /// on. A read needs no check if its marks equal the bytes of `quiet_marks`.
  uint64_t mark_distance;
  uint64_t quiet_marks;
};

struct hcamp_checked_code {
  /// Runs a thread to its next pause and gives that, or 0 at its end.
  uint32_t (*run)(const void* arguments, hcamp_check_thread* thread);
  const hcamp_check_site* sites;
  const hcamp_check_tile_variable* tile_variables;
  uint64_t frame_bytes; ///< A multiple of the alignment.
  uint32_t alignment;   ///< Of frames and of tile memory.
  uint32_t site_count;
  uint32_t tile_variable_count;
  uint32_t exchange_bytes; ///< They start the tile memory. Variables and dynamic memory follow.
  uint32_t launch_offset;  ///< Of a pointer for the runtime's use, which ends the argument block.
};

#pragma GCC visibility push(default)

/// What the entry of a HCAMP_TARGET_CHECKED image calls. Runs the whole launch.
void hcamp_check_run(const hcamp_checked_code* code, const void* arguments);

/// Comes before an access through a pointer that is derived from `base`. Gives a verdict.
uint32_t hcamp_check_access(hcamp_check_thread* thread, uint32_t site, uintptr_t base,
                            uintptr_t address, uint64_t bytes, uint64_t value);

/// Reports what the kernel has found. The site's values follow as int64_t. Gives a verdict.
uint32_t hcamp_check_fault(hcamp_check_thread* thread, uint32_t site, uintptr_t base, ...);

void hcamp_check_fence(hcamp_check_thread* thread);

/// The host code of a checked file calls this before it frees memory. `bytes` is 1 if unknown.
void hcamp_check_free(const char* memory, uint64_t bytes);

#pragma GCC visibility pop
}
