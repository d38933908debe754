/// \file
/// Facts about the scalar types and lengths of short vectors.
#pragma once

#include <hcamp/core/detail/normalized.h>

#include <cstddef>

namespace hcamp {
namespace detail {

/// T once for each member of a pack.
template <class T, int> using repeated = T;

/// Clang's own vector type.
template <class T, int N> using native_vector = built_in<T> __attribute__((ext_vector_type(N)));

template <class T> constexpr bool is_amp_scalar() {
  return std::is_same<T, int>::value || std::is_same<T, unsigned>::value ||
         std::is_same<T, float>::value || std::is_same<T, double>::value || is_normalized<T>::value;
}

/// hc pads three components to four and aligns a vector to its size. Beyond 16 bytes, malloc and
/// older standards' containers would not keep that promise.
constexpr std::size_t padded_alignment(std::size_t scalar_bytes, std::size_t length) {
  return length == 3 ? padded_alignment(scalar_bytes, 4)
                     : (scalar_bytes * length < 16 ? scalar_bytes * length : 16);
}

} // namespace detail
} // namespace hcamp
