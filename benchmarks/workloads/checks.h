/// \file
/// The `expect_` functions throw std::runtime_error, naming the element and both values.
/// A NaN fails all of them.

#pragma once

#include <limits>
#include <span>
#include <vector>

namespace benchmark {

inline constexpr float float_poison = std::numeric_limits<float>::quiet_NaN();
inline constexpr double float_epsilon = std::numeric_limits<float>::epsilon();

void expect_between(const char* name, int element, double actual, double low, double high);

inline void expect_near(const char* name, int element, double actual, double expected,
                        double tolerance) {
  expect_between(name, element, actual, expected - tolerance, expected + tolerance);
}

inline void expect_equal(const char* name, int element, double actual, double expected) {
  expect_between(name, element, actual, expected, expected);
}

/// Finds poison that is left among the elements that a sample passes over.
void expect_all_finite(const char* name, std::span<const float> values);

/// Every index below `count` if there are at most `limit`; else both ends and random ones.
std::vector<int> sample_indices(int count, int limit);

} // namespace benchmark
