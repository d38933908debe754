/// \file
/// index. Included once by each dialect, through types.h.

#include <hcamp/core/detail/coordinates.h>
#include <hcamp/core/detail/traits.h>

namespace HCAMP_DIALECT {

/// A position in N dimensions. The last component is the one that varies fastest in memory.
template <int N> class index : public hcamp::detail::coordinates<index<N>, N> {
  using base = hcamp::detail::coordinates<index, N>;

public:
  /// The origin.
  HCAMP_CPU_AMP constexpr index() : base() {}

  template <class Int, hcamp::detail::if_ints<N, Int> = 0>
  HCAMP_CPU_AMP constexpr explicit index(Int i0)
      : base(hcamp::detail::components<N>{{static_cast<int>(i0)}}) {}

  template <class Int, class... Ints, hcamp::detail::only_if<(sizeof...(Ints) > 0)> = 0,
            hcamp::detail::if_ints<N, Int, Ints...> = 0>
  HCAMP_CPU_AMP constexpr index(Int i0, Ints... rest)
      : base(hcamp::detail::components<N>{{static_cast<int>(i0), static_cast<int>(rest)...}}) {}

  /// Reads N components.
  HCAMP_CPU_AMP constexpr explicit index(const int values[]) : base(values) {}
};

} // namespace HCAMP_DIALECT
