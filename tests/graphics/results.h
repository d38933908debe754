/// \file
/// Collects scalars and short vectors, in a kernel or on the host, as one list of numbers.
#pragma once

#include "support/amp_test.h"

#include <amp_short_vectors.h>

#include <vector>

namespace graphics_test {

using numbers = std::vector<double>;

class results {
public:
  explicit results(const concurrency::array_view<double>& list, int first = 0) restrict(cpu, amp)
      : list_(list), next_(first) {}

  results& operator<<(double value) restrict(cpu, amp) {
    list_[next_++] = value;
    return *this;
  }

  template <class Vector, int Size = Vector::size>
  results& operator<<(const Vector& vector) restrict(cpu, amp) {
    *this << vector.x << vector.y;
    if constexpr (Size > 2)
      *this << vector.z;
    if constexpr (Size > 3)
      *this << vector.w;
    return *this;
  }

private:
  concurrency::array_view<double> list_;
  int next_;
};

/// `fill` gets a view with room to spare, of which it must write just the expected numbers.
template <class Fill> void check_results(Fill fill, numbers expected, double tolerance = 0) {
  constexpr double unwritten = -12345;
  expected.resize(expected.size() + 8, unwritten);
  numbers actual(expected.size(), unwritten);
  fill(concurrency::array_view<double>(actual));
  for (std::size_t i = 0; i < actual.size(); ++i)
    if (std::abs(actual[i] - expected[i]) <= tolerance)
      actual[i] = expected[i];
  BOOST_TEST(actual == expected, boost::test_tools::per_element());
}

} // namespace graphics_test
