/// \file
/// SplitMix64. The standard distributions differ between libraries, and a seed must not.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>

namespace random_kernels {

class random_source {
public:
  /// Each stream of a seed is independent of the others.
  random_source(std::uint64_t seed, std::uint64_t stream) : state_(seed) {
    state_ = bits() ^ stream;
    state_ = bits();
  }

  std::uint64_t bits() {
    std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
    return mixed ^ mixed >> 31;
  }

  int below(int limit) { return static_cast<int>(bits() % static_cast<unsigned>(limit)); }
  /// Both ends are included.
  int between(int low, int high) { return low + below(high - low + 1); }
  bool one_in(int chances) { return below(chances) == 0; }

  template <class Range> auto element_of(const Range& choices) {
    return std::begin(choices)[below(static_cast<int>(std::size(choices)))];
  }
  template <class T> T one_of(std::initializer_list<T> choices) { return element_of(choices); }

private:
  std::uint64_t state_;
};

} // namespace random_kernels
