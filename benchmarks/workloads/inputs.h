#pragma once

#include <cstddef>
#include <random>
#include <string>
#include <vector>

namespace benchmark {

/// Random inputs that are the same in every run.
class input_generator {
public:
  float real(float low, float high) {
    // The library's distribution takes a logarithm for each number.
    return low + (high - low) * 0x1p-24f * static_cast<float>(engine() >> 8);
  }

  template <class Integer> Integer integer(Integer low, Integer high) {
    return std::uniform_int_distribution(low, high)(engine);
  }

  std::vector<float> reals(std::size_t count, float low, float high);

private:
  std::mt19937 engine;
};

/// "2^24" for a large power of two, else the digits.
std::string count_text(int count);
std::string grid_text(int rows, int columns);
std::string bytes_text(std::size_t bytes);

} // namespace benchmark
