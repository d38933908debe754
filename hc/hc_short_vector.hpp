/// \file
/// hc::short_vector: norm, unorm and the vectors of 1, 2, 3, 4, 8 and 16 scalars.
#pragma once
#pragma hcamp_ignore_user_macros

#include "hc.hpp"

#define HCAMP_DIALECT hc
#define HCAMP_VECTORS short_vector
#define HCAMP_IN_HC 1
#include <hcamp/core/short_vector.h>
#undef HCAMP_DIALECT
#undef HCAMP_VECTORS
#undef HCAMP_IN_HC

// NOLINTBEGIN(bugprone-macro-parentheses)
#define HCAMP_VECTOR_NAME(name, scalar, length)                                                    \
  using name##length = short_vector_of<scalar, length>;                                            \
  using name##_##length = name##length;
// NOLINTEND(bugprone-macro-parentheses)

#define HCAMP_VECTOR_NAMES(name, scalar)                                                           \
  HCAMP_VECTOR_NAME(name, scalar, 1)                                                               \
  HCAMP_VECTOR_NAME(name, scalar, 2)                                                               \
  HCAMP_VECTOR_NAME(name, scalar, 3)                                                               \
  HCAMP_VECTOR_NAME(name, scalar, 4)                                                               \
  HCAMP_VECTOR_NAME(name, scalar, 8)                                                               \
  HCAMP_VECTOR_NAME(name, scalar, 16)

namespace hc {
namespace short_vector {

HCAMP_VECTOR_NAMES(char, char)
HCAMP_VECTOR_NAMES(uchar, unsigned char)
HCAMP_VECTOR_NAMES(short, short)
HCAMP_VECTOR_NAMES(ushort, unsigned short)
HCAMP_VECTOR_NAMES(int, int)
HCAMP_VECTOR_NAMES(uint, unsigned int)
HCAMP_VECTOR_NAMES(long, long)
HCAMP_VECTOR_NAMES(ulong, unsigned long)
HCAMP_VECTOR_NAMES(longlong, long long)
HCAMP_VECTOR_NAMES(ulonglong, unsigned long long)
HCAMP_VECTOR_NAMES(half, half)
HCAMP_VECTOR_NAMES(float, float)
HCAMP_VECTOR_NAMES(double, double)
HCAMP_VECTOR_NAMES(norm, norm)
HCAMP_VECTOR_NAMES(unorm, unorm)

/// What the plugin puts for a bare `short_vector<`, which the namespace's name makes ambiguous.
template <class Scalar, int Length> using __hcamp_short_vector = short_vector<Scalar, Length>;

} // namespace short_vector
} // namespace hc

#undef HCAMP_VECTOR_NAME
#undef HCAMP_VECTOR_NAMES
