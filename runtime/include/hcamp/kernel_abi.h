/// \file
/// What the compiler plugin writes into a program and the runtime reads back.
///
/// Users' binaries hold these structures. A change to any of them needs a new
/// HCAMP_IMAGE_FORMAT, and the runtime must go on reading the earlier ones.
#pragma once

#include <stdint.h>

extern "C" {

enum { HCAMP_IMAGE_FORMAT = 2 };

/// Axes are x, y and z, where x is the last and fastest index.
enum { HCAMP_AXES = 3, HCAMP_MAX_TILE_THREADS = 1024, HCAMP_MAX_TILE_BYTES = 64 * 1024 };

/// The alignment of every argument block and of a CPU kernel's scratch memory.
enum { HCAMP_BLOCK_ALIGNMENT = 64 };

struct hcamp_accumulator;
struct hcamp_buffer;
struct hcamp_range_proof;

/// The start of every array and array_view. Two arrays of `rank` int32_t follow: the view's own
/// extent, then the extent of the data that it was cut from.
struct hcamp_view {
  void* data; ///< The first element. Set only in a kernel.
  hcamp_buffer* buffer;
  uint64_t offset; ///< Bytes from the start of the buffer to the first element.
  uint64_t ticket; ///< Compared with the buffer's tickets on host access.
};

/// Whether a view shares bytes with another of its launch, one of the two being written.
enum hcamp_overlap {
  HCAMP_OVERLAP_NONE = 0,
  HCAMP_OVERLAP_BEYOND_SECTIONS = 1, ///< Only if an index leaves its section.
  HCAMP_OVERLAP_OF_SECTIONS = 2
};

/// What stands in place of a hcamp_view in an argument block.
struct hcamp_bound_view {
  void* data;       ///< The first element.
  uint64_t overlap; ///< A hcamp_overlap, for back ends.
  /// How much of the buffer the kernel may use, on each side of `data`.
  uint64_t bytes_before;
  uint64_t bytes_after;
};

/// If that leaves no room for an element of up to this size, a kernel with range tests gets
/// zeros of this size at `data`, and no bytes before or after.
enum { HCAMP_STAND_IN_BYTES = 256 };

/// The shape of one launch. The domain's `rank` lengths follow as int32_t, slowest first.
struct hcamp_grid {
  int32_t extent[HCAMP_AXES];      ///< Dimensions beyond the third are folded into z.
  int32_t tile[HCAMP_AXES];        ///< 1 on every axis of an untiled launch.
  int32_t first_block[HCAMP_AXES]; ///< For a GPU launch too large to be made in one piece.
  uint32_t dynamic_tile_bytes;
};

enum hcamp_capture_kind {
  HCAMP_CAPTURE_VIEW = 1,
  HCAMP_CAPTURE_VIEW_REFERENCE = 2, ///< The address of an array or view.
  HCAMP_CAPTURE_POINTER = 3
};

enum hcamp_capture_flags {
  HCAMP_CAPTURE_WRITTEN = 1, ///< The kernel may store to the view's elements.
  HCAMP_CAPTURE_ARRAY = 2,
  HCAMP_CAPTURE_NEVER_READ = 4, ///< The kernel loads none of the view's elements.
  HCAMP_CAPTURE_TEXTURE = 8,
  /// Where another captured view shares elements with this one, the fallback must run.
  HCAMP_CAPTURE_APART = 16
};

/// A part of the kernel object that the runtime must patch or check before a launch.
struct hcamp_capture {
  uint32_t kind;
  uint32_t flags;
  uint32_t offset;      ///< In the kernel object.
  uint32_t view_offset; ///< Where in the argument block the kernel reads the hcamp_view.
  uint32_t rank;
  uint32_t element_bytes;
  const char* name;
};

enum hcamp_target {
  HCAMP_TARGET_SCALAR = 1,
  HCAMP_TARGET_X86_64_V1 = 2,
  HCAMP_TARGET_X86_64_V3 = 3,
  HCAMP_TARGET_X86_64_V4 = 4,
  HCAMP_TARGET_PTX = 5,
  HCAMP_TARGET_AMDGPU = 6,
  HCAMP_TARGET_CHECKED = 7, ///< A hcamp_cpu_entry that runs a whole launch. See checked_kernel.h.
  /// Beside plain PTX: each hardware thread runs `lanes` threads of the named axis. If the launch
  /// is tiled, they must divide the tile, and the tile the extent. If it is not, a block of the
  /// first kind is one row of HCAMP_UNTILED_BLOCK_THREADS.
  HCAMP_TARGET_PTX_COARSE_X = 8,
  HCAMP_TARGET_PTX_COARSE_Y = 9,
  HCAMP_TARGET_PTX_VERSION = 10 ///< Beside plain PTX, any number of times. See ptx_mapping.h.
};

/// A block of a launch, counted in tiles if it is tiled and in threads if not.
struct hcamp_box {
  int32_t begin[HCAMP_AXES];
  int32_t end[HCAMP_AXES];
};

/// `scratch` holds the image's scratch_bytes and then the launch's dynamic_tile_bytes.
typedef void (*hcamp_cpu_entry)(const void* arguments, const hcamp_box* box, void* scratch);

/// One kernel, compiled for one target.
///
/// CPU code that runs several tiles at once counts HCAMP_MAX_TILE_THREADS in `lanes` for each.
struct hcamp_image {
  uint32_t target;
  union {
    uint32_t lanes;         ///< The threads that one pass through the code runs.
    uint32_t amd_processor; ///< AMD: 0x90a for gfx90a.
  };
  union {
    uint64_t scratch_bytes;     ///< CPU: tile memory and the state of a tile's threads.
    uint64_t code_object_bytes; ///< AMD.
  };
  /// A hcamp_cpu_entry, PTX text, or for AMD a code object that a file's kernels share. Null if the
  /// target has no code.
  const void* code;
  union {
    const char* symbol;  ///< GPUs: of the kernel within the code.
    const char* absence; ///< Without code: the reason and the remedy.
  };
};

enum hcamp_kernel_flags {
  HCAMP_KERNEL_TILED = 1,
  /// The kernel object points to memory that may die with the launching statement.
  HCAMP_KERNEL_BORROWS = 2,
  /// The launch is untiled, but the code expects a grid of rank 1 that is tiled by wavefronts.
  HCAMP_KERNEL_IN_WAVEFRONTS = 4,
  /// The tile_static variables start the dynamic tile memory, so a GPU's launch must add them.
  HCAMP_KERNEL_ONE_TILE_SEGMENT = 8,
  /// Threads spend different times in a loop, so a GPU's warps should be patches and not rows.
  HCAMP_KERNEL_UNEVEN = 16,
  /// A loop may wait for what the host stores through a pointer. Format 1 does not say.
  HCAMP_KERNEL_POLLS = 32,
  /// On a CPU, a box's columns share data, so a launch should be cut along x first.
  HCAMP_KERNEL_IN_STRIPS = 64,
  /// A `for_cpu` has one of these: it is for a debugger, or for sanitizers and coverage.
  HCAMP_KERNEL_DEBUGGED = 1 << 16,
  HCAMP_KERNEL_INSTRUMENTED = 1 << 17
};

enum { HCAMP_WAVEFRONT_THREADS = 64 };

enum hcamp_variable_flags {
  HCAMP_VARIABLE_WRITTEN = 1,
  HCAMP_VARIABLE_FOLLOWED = 2 ///< It is a pointer, and the kernel may use what it points to.
};

/// A variable of the host program that has static storage.
struct hcamp_variable {
  void* const* address; ///< Holds its address.
  uint64_t bytes;
  const char* name;
  uint32_t flags;
  uint32_t offset; ///< Where in the argument block the kernel reads its address on the device.
};

/// The argument block holds the kernel object, copies of the views that it references, the
/// hcamp_grid, and the addresses of the log, of the variables and of the range flag, in that order.
struct hcamp_kernel {
  uint32_t format; ///< First in every format, so that a newer one is recognised.
  uint32_t flags;
  uint32_t object_bytes;
  uint32_t grid_offset;
  uint32_t argument_bytes;
  uint32_t capture_count;
  uint32_t image_count;
  uint32_t tile_bytes; ///< The total size of the tile_static variables.
  const hcamp_capture* captures;
  const hcamp_image* images;
  const char* location; ///< "file:line"
  void** runtime_state; ///< A null pointer in writable memory, for the runtime's use.
  uint32_t log_offset;  ///< Where the kernel reads the address of its hcamp_log. 0 if it has none.
  uint32_t variable_count;
  const hcamp_variable* variables;
  const char* stop_reasons; ///< One null-terminated text after another.

  // Format 1 ends here.

  /// If set, the images leave out some range tests. They may run only where this holds.
  const hcamp_range_proof* proof;
  /// Runs where the proof fails. It has all the tests, and the same captures and variables.
  const hcamp_kernel* fallback;
  /// Where the kernel reads the address of a byte that it sets to 1 if a range test fails, unless
  /// that address is null. 0 if it has no tests.
  uint32_t range_flag_offset;
  /// CPU: what each thread of a tile needs beyond an image's scratch_bytes and
  /// HCAMP_MAX_TILE_BYTES of room for dynamic tile memory.
  uint64_t thread_scratch_bytes;
  /// CPU: see accumulators.h.
  const hcamp_accumulator* accumulators;
  uint32_t accumulator_count;
  /// If set, CPUs run this one, which has the same captures. See debug_kernel.h.
  const hcamp_kernel* for_cpu;
};

/// A larger argument block reaches a PTX entry as a pointer to device memory.
enum { HCAMP_MAX_PTX_PARAMETER_BYTES = 4096 };

/// The most threads in a GPU block of an untiled launch.
enum { HCAMP_UNTILED_BLOCK_THREADS = 256 };

/// Each object file calls these when it is loaded and unloaded.
void hcamp_register_kernels(const hcamp_kernel* const* kernels, uint32_t count);
void hcamp_unregister_kernels(const hcamp_kernel* const* kernels, uint32_t count);
}
