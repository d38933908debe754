/// \file
/// What each folder of backends/ provides. Coherence and ordering between queues sit above it.
#pragma once

#include <hcamp/kernel_abi.h>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace hcamp::detail::backend {

/// Counts the work given to one queue, from 1. Ticket 0 has always finished.
using ticket = std::uint64_t;

/// How good a default a GPU makes, best first. A minor one comes after `simd`.
enum class standing { discrete, integrated, minor };

struct properties {
  std::string path;
  std::string description;
  std::uint32_t version = 0;
  std::uint64_t memory_bytes = 0;
  std::uint32_t compute_units = 1;
  std::uint32_t max_tile_bytes = HCAMP_MAX_TILE_BYTES;
  bool is_emulated = false;
  bool runs_kernels = true;
  bool shares_host_memory = false;
  standing rank = standing::discrete;
};

/// A copy of `rows` equally spaced runs of bytes. Either side is host memory or the device's.
struct transfer {
  const std::byte* from = nullptr;
  std::byte* to = nullptr;
  std::size_t row_bytes = 0;
  std::size_t rows = 1;
  std::size_t from_pitch = 0;
  std::size_t to_pitch = 0;
  bool from_device = false;
  bool to_device = false;
};

/// A kernel made ready for one device.
class kernel {
public:
  virtual ~kernel() = default;

  /// Gets the memory that a launch needs beside its data. Throws if there is not enough.
  virtual void reserve(const hcamp_grid& /*grid*/) {}
  /// Loads now what a launch would load on demand.
  virtual void load_all_versions() {}
};

/// Whether the kernel may run until the host, after the launch, has stored something.
inline bool may_wait_for_host(const hcamp_kernel& descriptor) {
  if (descriptor.format > 1)
    return (descriptor.flags & HCAMP_KERNEL_POLLS) != 0;
  return descriptor.variable_count != 0 ||
         std::ranges::count(std::span(descriptor.captures, descriptor.capture_count),
                            std::uint32_t{HCAMP_CAPTURE_POINTER}, &hcamp_capture::kind) != 0;
}

/// Nanoseconds on the one clock that all devices' times are given in.
inline std::uint64_t now() noexcept {
  return static_cast<std::uint64_t>(
      std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count());
}

struct interval {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
};

/// Times the work that its queue gets between start() and stop(). May be destroyed at any time.
class stopwatch {
public:
  virtual ~stopwatch() = default;

  virtual void start() = 0;
  virtual ticket stop() = 0;
  /// The ticket of stop() has finished.
  virtual interval read() = 0;
};

/// Runs work in submission order. Thread-safe. Its owner waits for it before destroying it.
class queue {
public:
  virtual ~queue() = default;

  /// Copies the argument block, whose hcamp_grid starts at `grid_offset`.
  virtual ticket launch(kernel& code, std::span<std::byte> arguments, std::size_t grid_offset) = 0;
  /// May block while it reads or writes host memory that the device cannot reach.
  virtual ticket copy(const transfer& what) = 0;
  /// Two short cuts for small copies, which spare the host a wait. A back end may decline either.
  /// This one has read the host's memory when it returns, and never blocks. It declines with 0.
  virtual ticket upload_in_passing(const transfer& /*what*/) { return 0; }
  /// This one does as a wait for `work` and then a copy that is waited for.
  virtual bool download_behind(ticket /*work*/, const transfer& /*what*/) { return false; }
  /// From now on launches may reach the device a moment late, so that several go together.
  virtual void allow_gathering() {}
  /// Hands the device what has been gathered.
  virtual void flush() {}
  /// Puts later work behind all that another queue of this device has been given, if it can.
  virtual bool follow(queue& /*other*/) { return false; }
  virtual std::unique_ptr<stopwatch> make_stopwatch() = 0;
  virtual ticket last_submitted() = 0;
  /// These two throw if the device has failed; they never wait for work that cannot finish.
  virtual bool has_finished(ticket work) = 0;
  virtual void wait(ticket work) = 0;
};

class hsa_access;

/// One accelerator. Thread-safe.
class device {
public:
  virtual ~device() = default;

  virtual const properties& describe() const noexcept = 0;
  /// Gives null if there is not enough memory.
  virtual std::byte* allocate(std::size_t bytes) = 0;
  virtual void deallocate(std::byte* memory) noexcept = 0;
  /// Host memory that the device's kernels can use. Gives null if there is not enough.
  virtual std::byte* allocate_pinned(std::size_t bytes) = 0;
  virtual void deallocate_pinned(std::byte* memory) noexcept = 0;
  /// Lets the device's kernels use host memory that it did not allocate, until unpin().
  virtual void pin(std::byte* memory, std::size_t bytes) = 0;
  virtual void unpin(std::byte* memory) noexcept = 0;
  /// Where kernels find a pinned address. A launch translates the pointers that it captures.
  virtual std::byte* alias_of(std::byte* pinned) { return pinned; }
  /// For a device that has two kinds of memory. Others see fine-grained memory change during a
  /// launch; coarse-grained memory is cached. Each of these gives the kind that its namesake does
  /// not.
  virtual std::byte* allocate_fine_grained(std::size_t bytes) { return allocate(bytes); }
  virtual std::byte* allocate_pinned_coarse_grained(std::size_t bytes) {
    return allocate_pinned(bytes);
  }
  virtual void pin_fine_grained(std::byte* memory, std::size_t bytes) { pin(memory, bytes); }
  /// Whether this device's kernels could use the other's own memory.
  virtual bool can_map(const device& /*owner*/) { return false; }
  /// Lets them, for good. Only if can_map().
  virtual void map(device& /*owner*/) {}
  /// Whether the address lies in memory that this device has and the host lacks.
  virtual bool owns(const void* address) = 0;
  /// Whether a kernel may use the address.
  virtual bool reaches(const void* address) = 0;

  /// The image that this device would run; it may lack code. Null if there is none.
  virtual const hcamp_image* select_image(const hcamp_kernel& descriptor) const = 0;
  virtual std::unique_ptr<kernel> load(const hcamp_kernel& descriptor,
                                       const hcamp_image& image) = 0;
  virtual std::unique_ptr<queue> make_queue() = 0;

  /// Null unless AMD's HSA runtime drives the device.
  virtual hsa_access* hsa() { return nullptr; }
};

inline const hcamp_image* find_image(const hcamp_kernel& descriptor, hcamp_target target) {
  for (const hcamp_image& image : std::span(descriptor.images, descriptor.image_count))
    if (image.target == target)
      return &image;
  return nullptr;
}

/// The devices of one kind that started, and why any others did not.
struct discovery {
  std::vector<std::unique_ptr<device>> devices;
  std::vector<std::string> failures;
};

} // namespace hcamp::detail::backend
