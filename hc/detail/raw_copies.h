/// \file
/// The copies of hc::accelerator_view, between addresses in any two memories.
#pragma once

#include <hcamp/hc/completion_future.h>
#include <hcamp/raw_memory.h>

#include <cstddef>

namespace hc {
class accelerator;
class AmPointerInfo;
} // namespace hc

namespace hcamp {
namespace detail {

/// Each copy runs behind the work already on the view, and takes its source first. The two sides
/// must not overlap. For the forms that give a future, both must stay valid, and untouched by the
/// host, until it is ready.
template <class View> class raw_copies {
  using hint = const hc::AmPointerInfo&;
  using size_t = std::size_t;

public:
  void copy(const void* from, void* to, size_t bytes) const {
    copy_rows(from, to, bytes, 1, 0, 0, nullptr);
  }

  hc::completion_future copy_async(const void* from, void* to, size_t bytes) const {
    return copy_rows_async(from, to, bytes, 1, 0, 0);
  }

  // The extended forms say what the runtime finds out anyway: the direction, where each side lies
  // and who should copy. A wrong hint therefore does no harm.

  void copy_ext(const void* from, void* to, size_t bytes, hc::hcCommandKind, hint, hint,
                const hc::accelerator*, bool) const {
    copy(from, to, bytes);
  }

  void copy_ext(const void* from, void* to, size_t bytes, hc::hcCommandKind, hint, hint,
                bool) const {
    copy(from, to, bytes);
  }

  hc::completion_future copy_async_ext(const void* from, void* to, size_t bytes, hc::hcCommandKind,
                                       hint, hint, const hc::accelerator*) const {
    return copy_async(from, to, bytes);
  }

  /// Copies `height` rows of `width` bytes. A pitch is the distance between the starts of rows.
  void copy2d_ext(const void* from, void* to, size_t width, size_t height, size_t from_pitch,
                  size_t to_pitch, hc::hcCommandKind, hint, hint, const hc::accelerator*,
                  bool) const {
    copy_rows(from, to, width, height, from_pitch, to_pitch, nullptr);
  }

  hc::completion_future copy2d_async_ext(const void* from, void* to, size_t width, size_t height,
                                         size_t from_pitch, size_t to_pitch, hc::hcCommandKind,
                                         hint, hint, const hc::accelerator*) const {
    return copy_rows_async(from, to, width, height, from_pitch, to_pitch);
  }

private:
  void copy_rows(const void* from, void* to, size_t width, size_t height, size_t from_pitch,
                 size_t to_pitch, hcamp_event** event) const {
    throw_if_failed(hcamp_memory_copy_rows(internals::queue(static_cast<const View&>(*this)), from,
                                           to, width, height, from_pitch, to_pitch, event));
  }

  hc::completion_future copy_rows_async(const void* from, void* to, size_t width, size_t height,
                                        size_t from_pitch, size_t to_pitch) const {
    event_handle event;
    copy_rows(from, to, width, height, from_pitch, to_pitch, event.receiver());
    return internals::make<hc::completion_future>(event);
  }
};

} // namespace detail
} // namespace hcamp
