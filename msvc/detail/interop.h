/// \file
/// C++ AMP's Direct3D interop, in place of the compile errors of <hcamp/amp/direct3d/interop.h>.
/// Whatever would take or give an object of Direct3D's throws.
#pragma once

#include <string>

struct IUnknown;

namespace hcamp {
namespace msvc {

[[noreturn]] inline void lack_interop(const std::string& function) {
  throw Concurrency::unsupported_feature(
      ("hcamp: " + function + " needs Direct3D, which Linux does not have.").c_str());
}

} // namespace msvc
} // namespace hcamp

// NOLINTBEGIN(bugprone-macro-parentheses)
#define HCAMP_INTEROP_FUNCTION(name, ...)                                                          \
  template <class T = void, int N = 1, class... Arguments> __VA_ARGS__ name(const Arguments&...) { \
    hcamp::msvc::lack_interop(#name);                                                              \
  }
// NOLINTEND(bugprone-macro-parentheses)

namespace Concurrency {
namespace direct3d {

HCAMP_INTEROP_FUNCTION(create_accelerator_view, accelerator_view)
HCAMP_INTEROP_FUNCTION(get_device, IUnknown*)
HCAMP_INTEROP_FUNCTION(get_buffer, IUnknown*)
HCAMP_INTEROP_FUNCTION(make_array, array<T, N>)

/// hcamp sets no time limit on kernels.
inline bool is_timeout_disabled(const accelerator_view& /*view*/) { return true; }

// The lock guarded Direct3D's context, which no program can get here.
inline void d3d_access_lock(accelerator_view& /*view*/) {}
inline bool d3d_access_try_lock(accelerator_view& /*view*/) { return true; }
inline void d3d_access_unlock(accelerator_view& /*view*/) {}

struct adopt_d3d_access_lock_t {};

struct scoped_d3d_access_lock {
  explicit scoped_d3d_access_lock(accelerator_view& /*view*/, adopt_d3d_access_lock_t = {}) {}
};

} // namespace direct3d

namespace graphics {

template <class T, int N> class texture;
class sampler;

namespace direct3d {

HCAMP_INTEROP_FUNCTION(get_texture, IUnknown*)
HCAMP_INTEROP_FUNCTION(make_texture, texture<T, N>)
HCAMP_INTEROP_FUNCTION(get_sampler, IUnknown*)
HCAMP_INTEROP_FUNCTION(make_sampler, typename std::enable_if<N != 0, sampler>::type)

} // namespace direct3d
} // namespace graphics
} // namespace Concurrency

#undef HCAMP_INTEROP_FUNCTION
