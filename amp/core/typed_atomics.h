/// \file
/// The atomic functions as the original compilers declared them: plain overloads, whose arguments
/// convert, and hcc's twins with the type in their name. Included once by each dialect, through
/// types.h.

#include <hcamp/core/detail/restrictions.h>

#include <cstdint>

// NOLINTBEGIN(bugprone-macro-parentheses)
#define HCAMP_ATOMIC_UPDATE(type, plain, typed)                                                    \
  HCAMP_FOR_KERNELS inline type plain(type* target, type value) {                                  \
    return plain<type>(target, value);                                                             \
  }                                                                                                \
  HCAMP_FOR_KERNELS inline type typed(type* target, type value) {                                  \
    return plain<type>(target, value);                                                             \
  }

#define HCAMP_ATOMIC_STEP(type, plain, typed)                                                      \
  HCAMP_FOR_KERNELS inline type plain(type* target) { return plain<type>(target); }                \
  HCAMP_FOR_KERNELS inline type typed(type* target) { return plain<type>(target); }

#define HCAMP_ATOMIC_NUMBER(type, suffix)                                                          \
  HCAMP_ATOMIC_UPDATE(type, atomic_fetch_add, atomic_add_##suffix)                                 \
  HCAMP_ATOMIC_UPDATE(type, atomic_fetch_sub, atomic_sub_##suffix)                                 \
  HCAMP_ATOMIC_UPDATE(type, atomic_exchange, atomic_exchange_##suffix)

/// The typed compare_exchange takes the expected value itself, and gives the earlier one.
#define HCAMP_ATOMIC_INTEGER(type, suffix)                                                         \
  HCAMP_ATOMIC_NUMBER(type, suffix)                                                                \
  HCAMP_ATOMIC_UPDATE(type, atomic_fetch_min, atomic_min_##suffix)                                 \
  HCAMP_ATOMIC_UPDATE(type, atomic_fetch_max, atomic_max_##suffix)                                 \
  HCAMP_ATOMIC_UPDATE(type, atomic_fetch_and, atomic_and_##suffix)                                 \
  HCAMP_ATOMIC_UPDATE(type, atomic_fetch_or, atomic_or_##suffix)                                   \
  HCAMP_ATOMIC_UPDATE(type, atomic_fetch_xor, atomic_xor_##suffix)                                 \
  HCAMP_ATOMIC_STEP(type, atomic_fetch_inc, atomic_inc_##suffix)                                   \
  HCAMP_ATOMIC_STEP(type, atomic_fetch_dec, atomic_dec_##suffix)                                   \
  HCAMP_FOR_KERNELS inline bool atomic_compare_exchange(type* target, type* expected,              \
                                                        type value) {                              \
    return atomic_compare_exchange<type>(target, expected, value);                                 \
  }                                                                                                \
  HCAMP_FOR_KERNELS inline type atomic_compare_exchange_##suffix(type* target, type expected,      \
                                                                 type value) {                     \
    atomic_compare_exchange<type>(target, &expected, value);                                       \
    return expected;                                                                               \
  }
// NOLINTEND(bugprone-macro-parentheses)

namespace HCAMP_DIALECT {

HCAMP_ATOMIC_NUMBER(float, float)
HCAMP_ATOMIC_INTEGER(int, int)
HCAMP_ATOMIC_INTEGER(unsigned, unsigned)
#if HCAMP_IN_HC
HCAMP_ATOMIC_INTEGER(std::uint64_t, uint64)
#endif

} // namespace HCAMP_DIALECT

#undef HCAMP_ATOMIC_INTEGER
#undef HCAMP_ATOMIC_NUMBER
#undef HCAMP_ATOMIC_STEP
#undef HCAMP_ATOMIC_UPDATE
