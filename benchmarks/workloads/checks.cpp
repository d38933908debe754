#include "workloads/checks.h"

#include "workloads/inputs.h"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <numeric>
#include <sstream>
#include <stdexcept>

namespace benchmark {

void expect_between(const char* name, int element, double actual, double low, double high) {
  if (low <= actual && actual <= high)
    return;
  std::ostringstream message;
  message << std::setprecision(10) << name << '[' << element << "] is " << actual << ", expected "
          << low;
  if (high != low)
    message << " to " << high;
  throw std::runtime_error(message.str());
}

void expect_all_finite(const char* name, std::span<const float> values) {
  const auto found =
      std::ranges::find_if(values, [](float value) { return !std::isfinite(value); });
  if (found == values.end())
    return;
  std::ostringstream message;
  message << name << '[' << found - values.begin() << "] is " << *found
          << ", expected a finite number";
  throw std::runtime_error(message.str());
}

std::vector<int> sample_indices(int count, int limit) {
  std::vector<int> indices(std::min(count, limit));
  if (count <= limit) {
    std::iota(indices.begin(), indices.end(), 0);
    return indices;
  }
  input_generator random;
  std::ranges::generate(indices, [&] { return random.integer(0, count - 1); });
  indices.front() = 0;
  indices.back() = count - 1;
  return indices;
}

} // namespace benchmark
