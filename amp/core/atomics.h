/// \file
/// Atomic operations. Included once by each dialect, through types.h.
///
/// They take int and unsigned; hc adds the 64-bit integers. Each gives the earlier value, and none
/// orders other memory accesses: use a fence or a barrier for that.

#include <hcamp/core/detail/atomic_types.h>
#include <hcamp/core/detail/restrictions.h>

namespace HCAMP_DIALECT {

/// Also for float.
template <class T, hcamp::detail::if_atomic_number<HCAMP_DIALECT_ID, T> = 0>
HCAMP_FOR_KERNELS T atomic_fetch_add(T* target, hcamp::detail::undeduced<T> value) {
  return __atomic_fetch_add(target, value, __ATOMIC_RELAXED);
}

/// Also for float.
template <class T, hcamp::detail::if_atomic_number<HCAMP_DIALECT_ID, T> = 0>
HCAMP_FOR_KERNELS T atomic_fetch_sub(T* target, hcamp::detail::undeduced<T> value) {
  return __atomic_fetch_sub(target, value, __ATOMIC_RELAXED);
}

template <class T, hcamp::detail::if_atomic_integer<HCAMP_DIALECT_ID, T> = 0>
HCAMP_FOR_KERNELS T atomic_fetch_min(T* target, hcamp::detail::undeduced<T> value) {
  return __atomic_fetch_min(target, value, __ATOMIC_RELAXED);
}

template <class T, hcamp::detail::if_atomic_integer<HCAMP_DIALECT_ID, T> = 0>
HCAMP_FOR_KERNELS T atomic_fetch_max(T* target, hcamp::detail::undeduced<T> value) {
  return __atomic_fetch_max(target, value, __ATOMIC_RELAXED);
}

template <class T, hcamp::detail::if_atomic_integer<HCAMP_DIALECT_ID, T> = 0>
HCAMP_FOR_KERNELS T atomic_fetch_and(T* target, hcamp::detail::undeduced<T> value) {
  return __atomic_fetch_and(target, value, __ATOMIC_RELAXED);
}

template <class T, hcamp::detail::if_atomic_integer<HCAMP_DIALECT_ID, T> = 0>
HCAMP_FOR_KERNELS T atomic_fetch_or(T* target, hcamp::detail::undeduced<T> value) {
  return __atomic_fetch_or(target, value, __ATOMIC_RELAXED);
}

template <class T, hcamp::detail::if_atomic_integer<HCAMP_DIALECT_ID, T> = 0>
HCAMP_FOR_KERNELS T atomic_fetch_xor(T* target, hcamp::detail::undeduced<T> value) {
  return __atomic_fetch_xor(target, value, __ATOMIC_RELAXED);
}

template <class T, hcamp::detail::if_atomic_integer<HCAMP_DIALECT_ID, T> = 0>
HCAMP_FOR_KERNELS T atomic_fetch_inc(T* target) {
  return __atomic_fetch_add(target, 1, __ATOMIC_RELAXED);
}

template <class T, hcamp::detail::if_atomic_integer<HCAMP_DIALECT_ID, T> = 0>
HCAMP_FOR_KERNELS T atomic_fetch_dec(T* target) {
  return __atomic_fetch_sub(target, 1, __ATOMIC_RELAXED);
}

/// Also for float.
template <class T, hcamp::detail::if_atomic_number<HCAMP_DIALECT_ID, T> = 0>
HCAMP_FOR_KERNELS T atomic_exchange(T* target, hcamp::detail::undeduced<T> value) {
  T earlier = 0;
  __atomic_exchange(target, &value, &earlier, __ATOMIC_RELAXED);
  return earlier;
}

/// Stores `value` and gives true if `*target` equals `*expected`. If not, puts the value that it
/// found in `*expected`. It never fails spuriously.
template <class T, hcamp::detail::if_atomic_integer<HCAMP_DIALECT_ID, T> = 0>
HCAMP_FOR_KERNELS bool atomic_compare_exchange(T* target, T* expected,
                                               hcamp::detail::undeduced<T> value) {
  return __atomic_compare_exchange_n(target, expected, value, false, __ATOMIC_RELAXED,
                                     __ATOMIC_RELAXED);
}

} // namespace HCAMP_DIALECT
