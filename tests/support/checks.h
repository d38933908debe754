/// \file
/// Test data, and the checks that many tests make.
#pragma once

#include "support/boost_test.h"

#include <cstddef>
#include <exception>
#include <numeric>
#include <string>
#include <vector>

namespace support {

using ints = std::vector<int>;

/// first, first + 1, ...
inline ints counting(std::size_t size, int first = 0) {
  ints values(size);
  std::iota(values.begin(), values.end(), first);
  return values;
}

/// The elements of an array or view of either dialect, in row-major order.
template <class Data> ints elements_of(const Data& data) {
  ints values(data.get_extent().size());
  copy(data, values.begin());
  return values;
}

/// The components of an index or extent.
template <class Coordinates> ints components_of(const Coordinates& coordinates) {
  ints values;
  for (int d = 0; d < Coordinates::rank; ++d)
    values.push_back(coordinates[d]);
  return values;
}

/// A predicate for BOOST_CHECK_EXCEPTION.
struct mentions {
  std::string text;

  bool operator()(const std::exception& failure) const {
    BOOST_TEST_INFO("message: " << failure.what());
    return std::string(failure.what()).find(text) != std::string::npos;
  }
};

} // namespace support

/// The second argument is variadic so that it may be a braced list.
#define CHECK_ELEMENTS(actual, ...)                                                                \
  do {                                                                                             \
    const support::ints& actual_elements = actual;                                                 \
    const support::ints& expected_elements = __VA_ARGS__;                                          \
    BOOST_TEST(actual_elements == expected_elements, boost::test_tools::per_element());            \
  } while (false)
