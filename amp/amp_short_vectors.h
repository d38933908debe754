/// \file
/// Concurrency::graphics: norm, unorm and the vectors of two to four scalars.
#pragma once
#pragma hcamp_ignore_user_macros

#include "amp.h"

#define HCAMP_DIALECT Concurrency
#define HCAMP_VECTORS graphics
#define HCAMP_IN_HC 0
#include <hcamp/core/short_vector.h>
#undef HCAMP_DIALECT
#undef HCAMP_VECTORS
#undef HCAMP_IN_HC

#define HCAMP_VECTOR_NAME(scalar, length)                                                          \
  using scalar##_##length = short_vector_of<scalar, length>;                                       \
  namespace direct3d {                                                                             \
  using scalar##length = scalar##_##length;                                                        \
  }

#define HCAMP_VECTOR_NAMES(scalar)                                                                 \
  HCAMP_VECTOR_NAME(scalar, 2) HCAMP_VECTOR_NAME(scalar, 3) HCAMP_VECTOR_NAME(scalar, 4)

namespace Concurrency {
namespace graphics {

using uint = unsigned int;

HCAMP_VECTOR_NAMES(int)
HCAMP_VECTOR_NAMES(uint)
HCAMP_VECTOR_NAMES(float)
HCAMP_VECTOR_NAMES(double)
HCAMP_VECTOR_NAMES(norm)
HCAMP_VECTOR_NAMES(unorm)

} // namespace graphics
} // namespace Concurrency

#undef HCAMP_VECTOR_NAME
#undef HCAMP_VECTOR_NAMES

#include <hcamp/amp/direct3d/msad4.h>
