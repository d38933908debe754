#include "workloads/inputs.h"

#include <algorithm>
#include <bit>

namespace benchmark {

std::vector<float> input_generator::reals(std::size_t count, float low, float high) {
  std::vector<float> values(count);
  std::ranges::generate(values, [&] { return real(low, high); });
  return values;
}

std::string count_text(int count) {
  const auto bits = static_cast<unsigned>(count);
  if (count >= 1 << 20 && std::has_single_bit(bits))
    return "2^" + std::to_string(std::countr_zero(bits));
  return std::to_string(count);
}

std::string grid_text(int rows, int columns) {
  return std::to_string(rows) + " x " + std::to_string(columns);
}

std::string bytes_text(std::size_t bytes) {
  constexpr std::size_t mebibyte = 1 << 20;
  if (bytes % mebibyte == 0)
    return std::to_string(bytes / mebibyte) + " MiB";
  return std::to_string(bytes) + " bytes";
}

} // namespace benchmark
