/// \file
/// Inputs for the tests of the algorithms. Each new type or function costs kernels, so they share.
#pragma once

#include "support/checks.h"

#include <hcamp_algorithms.h>

#include <algorithm>
#include <cstring>
#include <random>

namespace algorithm_test {

/// Around the sizes of a thread's row, of a GPU's tile and of a CPU's.
constexpr int sizes[] = {1, 2, 5, 31, 64, 65, 1025, 5888, 7936, 7937, 16385, 40003};

/// From `low` to `high`, inclusive.
template <class T = int> std::vector<T> random_values(int count, long long low, long long high) {
  std::mt19937_64 bits(count);
  std::uniform_int_distribution<long long> choose(low, high);
  std::vector<T> values(count);
  std::generate(values.begin(), values.end(), [&] { return static_cast<T>(choose(bits)); });
  return values;
}

/// Tells apart what `==` does not, such as the two zeros.
template <class T> bool same_bytes(const std::vector<T>& a, const std::vector<T>& b) {
  return a.size() == b.size() && std::memcmp(a.data(), b.data(), a.size() * sizeof(T)) == 0;
}

/// Where each element of the stably sorted keys comes from.
template <class T, class Compare>
support::ints stable_order(const std::vector<T>& keys, Compare precedes) {
  support::ints origins = support::counting(keys.size());
  std::sort(origins.begin(), origins.end(), [&](int a, int b) {
    return a < b ? !precedes(keys[b], keys[a]) : precedes(keys[a], keys[b]);
  });
  return origins;
}

template <class T>
std::vector<T> in_order(const std::vector<T>& values, const support::ints& origins) {
  std::vector<T> chosen = values;
  std::transform(origins.begin(), origins.end(), chosen.begin(), [&](int i) { return values[i]; });
  return chosen;
}

/// The map x -> scale * x + shift. It has no default constructor, and its size is no power of two.
struct affine {
  affine(unsigned scale, unsigned shift, int terms) restrict(cpu, amp)
      : scale(scale), shift(shift), terms(terms) {}

  unsigned scale;
  unsigned shift;
  int terms;
};

/// It is not commutative.
struct compose {
  affine operator()(const affine& first, const affine& second) const restrict(cpu, amp) {
    return {first.scale * second.scale, first.shift * second.scale + second.shift,
            first.terms + second.terms};
  }
};

inline std::vector<affine> random_maps(int count) {
  std::vector<affine> maps;
  maps.reserve(count);
  for (const unsigned bits : random_values<unsigned>(count, 0, UINT32_MAX))
    maps.emplace_back(bits | 1, bits >> 7, 1);
  return maps;
}

} // namespace algorithm_test
