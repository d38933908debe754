/// \file
/// The atomic functions that hc has beyond atomic_fetch_add and its kin. Each gives the earlier
/// value, and works on the host too.
#pragma once

#include <hcamp/core/detail/restrictions.h>

#include <cstdint>

// NOLINTBEGIN(bugprone-macro-parentheses)

#define HCAMP_HSAIL_UPDATE(type, name, builtin)                                                    \
  HCAMP_CPU_AMP inline type __hsail_atomic_##name(type* target, type value) {                      \
    return builtin(target, value, __ATOMIC_SEQ_CST);                                               \
  }

#define HCAMP_HSAIL_ATOMICS(type, suffix)                                                          \
  HCAMP_HSAIL_UPDATE(type, fetch_add_##suffix, __atomic_fetch_add)                                 \
  HCAMP_HSAIL_UPDATE(type, fetch_sub_##suffix, __atomic_fetch_sub)                                 \
  HCAMP_HSAIL_UPDATE(type, fetch_and_##suffix, __atomic_fetch_and)                                 \
  HCAMP_HSAIL_UPDATE(type, fetch_or_##suffix, __atomic_fetch_or)                                   \
  HCAMP_HSAIL_UPDATE(type, fetch_xor_##suffix, __atomic_fetch_xor)                                 \
  HCAMP_HSAIL_UPDATE(type, exchange_##suffix, __atomic_exchange_n)                                 \
  HCAMP_CPU_AMP inline type __hsail_atomic_compare_exchange_##suffix(type* target, type expected,  \
                                                                     type value) {                 \
    return __sync_val_compare_and_swap(target, expected, value);                                   \
  }

HCAMP_HSAIL_ATOMICS(int, int)
HCAMP_HSAIL_ATOMICS(unsigned, unsigned)
HCAMP_HSAIL_ATOMICS(std::int64_t, int64)
HCAMP_HSAIL_ATOMICS(std::uint64_t, uint64)
// NOLINTEND(bugprone-macro-parentheses)

#undef HCAMP_HSAIL_ATOMICS
#undef HCAMP_HSAIL_UPDATE

namespace hcamp {
namespace detail {

template <class Update> HCAMP_CPU_AMP unsigned update_atomically(unsigned* target, Update update) {
  unsigned earlier = __atomic_load_n(target, __ATOMIC_RELAXED);
  while (!__atomic_compare_exchange_n(target, &earlier, update(earlier), false, __ATOMIC_SEQ_CST,
                                      __ATOMIC_RELAXED)) {
  }
  return earlier;
}

} // namespace detail
} // namespace hcamp

namespace hc {

/// Counts up to `last`, and then starts again at 0.
HCAMP_CPU_AMP inline unsigned __atomic_wrapinc(unsigned* target, unsigned last) {
  return hcamp::detail::update_atomically(
      target, [last](unsigned value) HCAMP_CPU_AMP { return value >= last ? 0 : value + 1; });
}

/// Counts down to 0, and then starts again at `last`.
HCAMP_CPU_AMP inline unsigned __atomic_wrapdec(unsigned* target, unsigned last) {
  return hcamp::detail::update_atomically(target, [last](unsigned value) HCAMP_CPU_AMP {
    return value == 0 || value > last ? last : value - 1;
  });
}

} // namespace hc
