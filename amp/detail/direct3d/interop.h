/// \file
/// The names of Direct3D interop, declared only so that using one explains why it cannot work.
#pragma once

struct IUnknown;

namespace hcamp {
namespace detail {

/// Converts to anything, so that a call gives one error and not two.
struct no_result {
  template <class T> operator T() const;
};

} // namespace detail
} // namespace hcamp

#define HCAMP_NO_INTEROP(remedy)                                                                   \
  __attribute__((unavailable("Direct3D interop cannot exist on Linux; " remedy)))

// NOLINTBEGIN(bugprone-macro-parentheses)
#define HCAMP_INTEROP_FUNCTION(name, remedy)                                                       \
  template <class = void, int = 0, class... Arguments>                                             \
  HCAMP_NO_INTEROP(remedy)                                                                         \
  hcamp::detail::no_result name(const Arguments&...);
// NOLINTEND(bugprone-macro-parentheses)

#define HCAMP_USE_COPY "move the data through host memory with copy()"
#define HCAMP_USE_NO_LOCK "remove the lock, since an accelerator_view is thread-safe"

namespace Concurrency {
namespace direct3d {

HCAMP_INTEROP_FUNCTION(create_accelerator_view, "use accelerator::create_view()")
HCAMP_INTEROP_FUNCTION(is_timeout_disabled, "hcamp sets no time limit on kernels")
HCAMP_INTEROP_FUNCTION(get_device, "use accelerator_view::get_accelerator()")
HCAMP_INTEROP_FUNCTION(get_buffer, HCAMP_USE_COPY)
HCAMP_INTEROP_FUNCTION(make_array, HCAMP_USE_COPY)
HCAMP_INTEROP_FUNCTION(d3d_access_lock, HCAMP_USE_NO_LOCK)
HCAMP_INTEROP_FUNCTION(d3d_access_try_lock, HCAMP_USE_NO_LOCK)
HCAMP_INTEROP_FUNCTION(d3d_access_unlock, HCAMP_USE_NO_LOCK)

struct HCAMP_NO_INTEROP(HCAMP_USE_NO_LOCK) adopt_d3d_access_lock_t {};

struct HCAMP_NO_INTEROP(HCAMP_USE_NO_LOCK) scoped_d3d_access_lock {
  template <class... Arguments> explicit scoped_d3d_access_lock(const Arguments&...);
};

} // namespace direct3d

namespace graphics {
namespace direct3d {

HCAMP_INTEROP_FUNCTION(get_texture, HCAMP_USE_COPY)
HCAMP_INTEROP_FUNCTION(make_texture, HCAMP_USE_COPY)
HCAMP_INTEROP_FUNCTION(get_sampler, "read the sampler's properties")
HCAMP_INTEROP_FUNCTION(make_sampler, "construct a sampler from its modes")

} // namespace direct3d
} // namespace graphics
} // namespace Concurrency

#undef HCAMP_NO_INTEROP
#undef HCAMP_INTEROP_FUNCTION
#undef HCAMP_USE_COPY
#undef HCAMP_USE_NO_LOCK
