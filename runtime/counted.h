/// \file
/// Reference counting for the objects that cross the C interface.
#pragma once

#include <boost/intrusive_ptr.hpp>

#include <atomic>

namespace hcamp::detail {

template <typename Derived> class counted {
public:
  void retain() noexcept { references_.fetch_add(1, std::memory_order_relaxed); }
  void release() noexcept {
    if (references_.fetch_sub(1, std::memory_order_acq_rel) == 1)
      delete static_cast<Derived*>(this);
  }

  friend void intrusive_ptr_add_ref(Derived* object) noexcept { object->retain(); }
  friend void intrusive_ptr_release(Derived* object) noexcept { object->release(); }

private:
  friend Derived;
  counted() = default;

  std::atomic<std::size_t> references_ = 0;
};

} // namespace hcamp::detail
