/// \file
/// Short vectors and their traits, in the namespace HCAMP_DIALECT::HCAMP_VECTORS. Included once by
/// each dialect.
///
/// Expects: HCAMP_DIALECT, HCAMP_VECTORS and HCAMP_IN_HC (0 or 1).

#include <hcamp/core/detail/swizzles.h>
#include <hcamp/core/detail/traits.h>
#include <hcamp/core/detail/vector_operators.h>
#include <hcamp/core/detail/vector_types.h>
#include <hcamp/core/norm.h>

namespace HCAMP_DIALECT {
namespace HCAMP_VECTORS {

template <class T, int N, class = hcamp::detail::dimensions_of<N>> class basic_short_vector;

/// N scalars, named x, y, z and w or r, g, b and a. Programs use the aliases, such as float_4.
template <class T, int N> using short_vector_of = basic_short_vector<T, N>;

template <class T, int N, int... D>
class
#if HCAMP_IN_HC
    alignas(hcamp::detail::padded_alignment(sizeof(T), N))
#endif
        basic_short_vector<T, N, hcamp::detail::dimensions<D...>>
    : public hcamp::detail::vector_fields<T, N>,
      public hcamp::detail::swizzles<short_vector_of, T, N>,
      public hcamp::detail::vector_operators<short_vector_of<T, N>, T, N> {
  using fields = hcamp::detail::vector_fields<T, N>;
  using number = hcamp::detail::built_in<T>;
  static constexpr bool is_normalized = hcamp::detail::is_normalized<T>::value;

public:
  using value_type = T;
  static const int size = N;

  /// All zero.
  HCAMP_CPU_AMP constexpr basic_short_vector() : fields() {}

  HCAMP_CPU_AMP constexpr basic_short_vector(hcamp::detail::repeated<number, D>... values)
      : fields{static_cast<T>(values)...} {}

  /// The value in every component.
  template <int Length = N, hcamp::detail::only_if<(Length > 1)> = 0>
  HCAMP_CPU_AMP constexpr basic_short_vector(T value)
      : fields{hcamp::detail::repeated<T, D>(value)...} {}

  template <class Number,
            hcamp::detail::only_if<is_normalized && std::is_arithmetic<Number>::value> = 0>
  HCAMP_CPU_AMP constexpr explicit basic_short_vector(Number value)
      : basic_short_vector(static_cast<hcamp::detail::repeated<number, D>>(value)...) {}

  /// Converts each component as a cast would.
  template <class U>
  HCAMP_CPU_AMP constexpr explicit basic_short_vector(const short_vector_of<U, N>& other)
      : basic_short_vector(static_cast<number>(other.at(hcamp::detail::component<D>()))...) {}

#if HCAMP_IN_HC
  using vector_value_type = hcamp::detail::native_vector<T, N>;

  // A template, because scalars also convert to Clang's vectors.
  template <class Native,
            hcamp::detail::only_if<std::is_same<Native, vector_value_type>::value> = 0>
  HCAMP_CPU_AMP basic_short_vector(const Native& values) : basic_short_vector(values[D]...) {}

  HCAMP_CPU_AMP vector_value_type get_vector() const {
    return vector_value_type{this->at(hcamp::detail::component<D>())...};
  }
  HCAMP_SETTER(set_vector, const vector_value_type& values) { *this = values; }
  __declspec(property(get = get_vector, put = set_vector)) vector_value_type data;

  HCAMP_CPU_AMP T* get_components() & { return &this->x; }
  HCAMP_CPU_AMP const T* get_components() const& { return &this->x; }
  __declspec(property(get = get_components)) T* ar;
#endif
};

template <class T, int N, int... D>
const int basic_short_vector<T, N, hcamp::detail::dimensions<D...>>::size;

/// The scalar type and the length of a short vector. A scalar has the length 1.
template <class T> struct short_vector_traits {
#if HCAMP_IN_HC
  static_assert(std::is_arithmetic<hcamp::detail::built_in<T>>::value ||
                    std::is_same<const T, const half>::value,
                "short_vector_traits needs a short vector or a number");
#else
  static_assert(hcamp::detail::is_amp_scalar<T>(),
                "short_vector_traits needs a short vector, or int, uint, float, double, norm or "
                "unorm");
#endif
  using value_type = T;
  static const int size = 1;
};

template <class T> const int short_vector_traits<T>::size;

template <class T, int N> struct short_vector_traits<short_vector_of<T, N>> {
  using value_type = T;
  static const int size = N;
};

template <class T, int N> const int short_vector_traits<short_vector_of<T, N>>::size;

template <class T> struct short_vector_traits<const T> : short_vector_traits<T> {};

/// The vector of N scalars of type T. In C++ AMP, that of length 1 is the scalar itself.
template <class T, int N> struct short_vector {
  static_assert(std::is_same<typename short_vector_traits<T>::value_type, T>::value,
                "the components of a short vector must be scalars");
#if HCAMP_IN_HC
  static_assert((N >= 1 && N <= 4) || N == 8 || N == 16,
                "a short vector has 1, 2, 3, 4, 8 or 16 components");
  using type = short_vector_of<T, N>;
#else
  static_assert(N >= 1 && N <= 4, "a short vector has 1 to 4 components");
  using type = typename std::conditional<N == 1, T, short_vector_of<T, N>>::type;
#endif
};

} // namespace HCAMP_VECTORS
} // namespace HCAMP_DIALECT
