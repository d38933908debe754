/// \file
/// The names that programs take from Kalmar, the original compiler's inner namespace. Expects the
/// rest of hc.hpp.
#pragma once

#include <cstddef>
#include <cstdlib>

namespace Kalmar {

namespace fast_math = hc::fast_math;
namespace precise_math = hc::precise_math;
namespace enums = hc;

using hc::accelerator_view_removed;
using hc::index;
using hc::invalid_compute_domain;
using hc::runtime_exception;
using HRESULT = int;

/// Classes with array members wrote themselves to a kernel's arguments, in a function
/// `__cxxamp_serialize`. Here a kernel object is copied whole, so such a function needs to compile
/// but is never called.
class Serialize {
public:
  Serialize() = delete;

  void Append(std::size_t, const void*) {}
  void AppendPtr(std::size_t, const void*) {}
};

constexpr bool kalmar_is_alignment(std::size_t value) noexcept {
  return __builtin_popcountl(value) == 1;
}

/// Gives null if there is no such memory.
inline void* kalmar_aligned_alloc(std::size_t alignment, std::size_t bytes) noexcept {
  void* memory = nullptr;
  return posix_memalign(&memory, alignment < sizeof memory ? sizeof memory : alignment, bytes) == 0
             ? memory
             : nullptr;
}

inline void kalmar_aligned_free(void* memory) noexcept { std::free(memory); }

} // namespace Kalmar
