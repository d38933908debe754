/// \file
/// A std::vector in host memory that kernels on every accelerator can use.
#pragma once
#pragma hcamp_ignore_user_macros

#include "hc_am.hpp"

#include <new>
#include <vector>

namespace hc {

template <class T> struct am_allocator {
  using value_type = T;

  am_allocator() = default;
  template <class Other> am_allocator(const am_allocator<Other>&) noexcept {}

  T* allocate(std::size_t count) {
    std::size_t bytes = 0;
    if (__builtin_mul_overflow(count, sizeof(T), &bytes))
      throw std::bad_array_new_length();
    T* const memory = am_aligned_alloc(bytes, accelerator(), amHostPinned, alignof(T));
    if (memory == nullptr && count != 0)
      throw std::bad_alloc();
    return memory;
  }

  /// Waits for work that might use the memory.
  void deallocate(T* memory, std::size_t) noexcept { am_free(memory); }
};

template <class T, class U> bool operator==(const am_allocator<T>&, const am_allocator<U>&) {
  return true;
}

template <class T, class U> bool operator!=(const am_allocator<T>&, const am_allocator<U>&) {
  return false;
}

template <class T> using pinned_vector = std::vector<T, am_allocator<T>>;

} // namespace hc
