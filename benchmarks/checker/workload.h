/// \file
/// The data and the clock that the hc kernels and their OpenCL twins share.
#pragma once

#include <cstdint>
#include <cstdio>
#include <ctime>
#include <stdexcept>
#include <string>
#include <vector>

#include <sys/resource.h>

namespace checker_cost {

/// Data is `rows` by `width`. Tiles are 1 by `width`, or `block` by `block`.
constexpr int width = 256;
constexpr int block = 16;
/// The inner length of the matrix product.
constexpr int depth = 32;

struct workload {
  workload(int count, char** arguments) {
    if (count != 4)
      throw std::invalid_argument("the arguments are a kernel's name, the rows and the launches");
    name = arguments[1];
    rows = std::stoi(arguments[2]);
    launches = std::stoi(arguments[3]);
    input.resize(static_cast<std::size_t>(rows) * width);
    output.resize(input.size());
    std::uint32_t state = 1;
    for (std::uint32_t& value : input)
      value = (state = state * 1664525 + 1013904223) >> 24;
  }

  template <typename Action> static double cpu_seconds(Action action) {
    const std::clock_t start = std::clock();
    action();
    return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  }

  /// The time, the process's peak memory and the data's size in KiB, and the result's checksum.
  void print(double seconds) const {
    std::uint32_t checksum = 0;
    for (const std::uint32_t value : output)
      checksum = checksum * 31 + value;
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    std::printf("%f %ld %zu %u\n", seconds, usage.ru_maxrss,
                (input.size() + output.size()) * sizeof(std::uint32_t) / 1024, checksum);
  }

  std::string name;
  int rows = 0;
  int launches = 0;
  std::vector<std::uint32_t> input;
  std::vector<std::uint32_t> output;
};

} // namespace checker_cost
