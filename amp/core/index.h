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

  /// In hc, one integer stands for itself in each dimension.
  template <class Int, hcamp::detail::if_ints<1, Int> = 0>
  HCAMP_CPU_AMP constexpr explicit index(Int i0) HCAMP_TAKES_LENGTHS(HCAMP_IN_HC ? N : 1)
      : base(hcamp::detail::internal(), static_cast<int>(i0)) {}

  template <class Int, class... Ints,
            hcamp::detail::only_if<(sizeof...(Ints) > 0) &&
                                   hcamp::detail::are_ints<Int, Ints...>::value> = 0>
  HCAMP_CPU_AMP constexpr index(Int i0, Ints... rest) HCAMP_TAKES_LENGTHS(1 + sizeof...(Ints))
      : base(hcamp::detail::components<N>{{static_cast<int>(i0), static_cast<int>(rest)...}}) {
    static_assert(!HCAMP_IS_STRICT || sizeof...(Ints) < 3,
                  "above rank 3, an index is built from an array of int");
  }

  /// Reads N components. A template, so that a literal 0 is not taken for a null pointer.
  template <class Int, hcamp::detail::if_same_element<Int, int> = 0>
  HCAMP_CPU_AMP constexpr explicit index(const Int values[]) : base(values) {}
};

} // namespace HCAMP_DIALECT
