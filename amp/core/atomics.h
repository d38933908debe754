/// \file
/// Atomic operations. Included once by each dialect, through types.h.
///
/// They take int and unsigned; hc adds the 64-bit integers. Each gives the earlier value. In C++
/// AMP none orders other memory accesses: use a fence or a barrier for that. In hc they are
/// sequentially consistent, for the host too, and the compiler weakens those that need not be.

#include <hcamp/core/detail/atomic_types.h>
#include <hcamp/core/detail/restrictions.h>

#define HCAMP_ATOMIC_ORDER                                                                         \
  (HCAMP_DIALECT_ID == HCAMP_DIALECT_HC ? __ATOMIC_SEQ_CST : __ATOMIC_RELAXED)

namespace HCAMP_DIALECT {

/// Also for float.
template <class T, hcamp::detail::if_atomic_number<HCAMP_DIALECT_ID, T> = 0>
HCAMP_FOR_KERNELS T atomic_fetch_add(T* target, hcamp::detail::undeduced<T> value) {
  return __atomic_fetch_add(target, value, HCAMP_ATOMIC_ORDER);
}

/// Also for float.
template <class T, hcamp::detail::if_atomic_number<HCAMP_DIALECT_ID, T> = 0>
HCAMP_FOR_KERNELS T atomic_fetch_sub(T* target, hcamp::detail::undeduced<T> value) {
  return __atomic_fetch_sub(target, value, HCAMP_ATOMIC_ORDER);
}

template <class T, hcamp::detail::if_atomic_integer<HCAMP_DIALECT_ID, T> = 0>
HCAMP_FOR_KERNELS T atomic_fetch_min(T* target, hcamp::detail::undeduced<T> value) {
  return __atomic_fetch_min(target, value, HCAMP_ATOMIC_ORDER);
}

template <class T, hcamp::detail::if_atomic_integer<HCAMP_DIALECT_ID, T> = 0>
HCAMP_FOR_KERNELS T atomic_fetch_max(T* target, hcamp::detail::undeduced<T> value) {
  return __atomic_fetch_max(target, value, HCAMP_ATOMIC_ORDER);
}

template <class T, hcamp::detail::if_atomic_integer<HCAMP_DIALECT_ID, T> = 0>
HCAMP_FOR_KERNELS T atomic_fetch_and(T* target, hcamp::detail::undeduced<T> value) {
  return __atomic_fetch_and(target, value, HCAMP_ATOMIC_ORDER);
}

template <class T, hcamp::detail::if_atomic_integer<HCAMP_DIALECT_ID, T> = 0>
HCAMP_FOR_KERNELS T atomic_fetch_or(T* target, hcamp::detail::undeduced<T> value) {
  return __atomic_fetch_or(target, value, HCAMP_ATOMIC_ORDER);
}

template <class T, hcamp::detail::if_atomic_integer<HCAMP_DIALECT_ID, T> = 0>
HCAMP_FOR_KERNELS T atomic_fetch_xor(T* target, hcamp::detail::undeduced<T> value) {
  return __atomic_fetch_xor(target, value, HCAMP_ATOMIC_ORDER);
}

template <class T, hcamp::detail::if_atomic_integer<HCAMP_DIALECT_ID, T> = 0>
HCAMP_FOR_KERNELS T atomic_fetch_inc(T* target) {
  return __atomic_fetch_add(target, 1, HCAMP_ATOMIC_ORDER);
}

template <class T, hcamp::detail::if_atomic_integer<HCAMP_DIALECT_ID, T> = 0>
HCAMP_FOR_KERNELS T atomic_fetch_dec(T* target) {
  return __atomic_fetch_sub(target, 1, HCAMP_ATOMIC_ORDER);
}

/// Also for float.
template <class T, hcamp::detail::if_atomic_number<HCAMP_DIALECT_ID, T> = 0>
HCAMP_FOR_KERNELS T atomic_exchange(T* target, hcamp::detail::undeduced<T> value) {
  T earlier = 0;
  __atomic_exchange(target, &value, &earlier, HCAMP_ATOMIC_ORDER);
  return earlier;
}

/// Stores `value` and gives true if `*target` equals `*expected`. If not, puts the value that it
/// found in `*expected`. It never fails spuriously.
template <class T, hcamp::detail::if_atomic_integer<HCAMP_DIALECT_ID, T> = 0>
HCAMP_FOR_KERNELS bool atomic_compare_exchange(T* target, T* expected,
                                               hcamp::detail::undeduced<T> value) {
  return __atomic_compare_exchange_n(target, expected, value, false, HCAMP_ATOMIC_ORDER,
                                     HCAMP_ATOMIC_ORDER);
}

} // namespace HCAMP_DIALECT

#undef HCAMP_ATOMIC_ORDER
