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

  /// Null if the last reference has gone, or the first has not been taken yet.
  boost::intrusive_ptr<Derived> retain_if_alive() noexcept {
    for (std::size_t count = references_.load(); count != 0;)
      if (references_.compare_exchange_weak(count, count + 1))
        return {static_cast<Derived*>(this), false};
    return nullptr;
  }
  std::size_t use_count() const noexcept { return references_.load(std::memory_order_relaxed); }

  friend void intrusive_ptr_add_ref(Derived* object) noexcept { object->retain(); }
  friend void intrusive_ptr_release(Derived* object) noexcept { object->release(); }

private:
  friend Derived;
  counted() = default;

  std::atomic<std::size_t> references_ = 0;
};

} // namespace hcamp::detail
