/// \file
/// norm and unorm. Included once by each dialect, through short_vector.h.

#include <hcamp/core/detail/normalized.h>

#if HCAMP_IN_HC
#define HCAMP_FLOAT_ACCESS(type)                                                                   \
  HCAMP_CPU_AMP type& operator=(float value) { return *this = type(value); }                       \
  HCAMP_CPU_AMP float get() const { return *this; }                                                \
  HCAMP_CPU_AMP void set(float value) { *this = value; }
#else
#define HCAMP_FLOAT_ACCESS(type)
#endif

#define HCAMP_NORMALIZED_MEMBERS(type)                                                             \
  HCAMP_CPU_AMP constexpr type() : normalized(0) {}                                                \
  HCAMP_CPU_AMP constexpr explicit type(float value) : normalized(value) {}                        \
  HCAMP_CPU_AMP constexpr explicit type(double value) : normalized(static_cast<float>(value)) {}   \
  HCAMP_CPU_AMP constexpr explicit type(int value) : normalized(static_cast<float>(value)) {}      \
  HCAMP_CPU_AMP constexpr explicit type(unsigned value) : normalized(static_cast<float>(value)) {} \
  HCAMP_FLOAT_ACCESS(type)

namespace HCAMP_DIALECT {
namespace HCAMP_VECTORS {

/// A float that every operation clamps to [0, 1].
class unorm : public hcamp::detail::normalized<unorm, 0> {
public:
  HCAMP_NORMALIZED_MEMBERS(unorm)
};

/// A float that every operation clamps to [-1, 1].
class norm : public hcamp::detail::normalized<norm, -1> {
public:
  HCAMP_NORMALIZED_MEMBERS(norm)
  HCAMP_CPU_AMP constexpr norm(unorm value) : normalized(value) {}
  HCAMP_CPU_AMP norm& operator=(unorm value) { return *this = norm(value); }

  HCAMP_CPU_AMP constexpr norm operator-() const { return norm(-static_cast<float>(*this)); }
};

} // namespace HCAMP_VECTORS
} // namespace HCAMP_DIALECT

#undef HCAMP_FLOAT_ACCESS
#undef HCAMP_NORMALIZED_MEMBERS
