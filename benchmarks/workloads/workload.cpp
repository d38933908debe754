#include "workloads/workload.h"

#include <cstring>
#include <iomanip>
#include <numeric>
#include <sstream>
#include <stdexcept>

namespace benchmark {
namespace {

void expect_no_poison(const output_memory& memory) {
  // A right result may well have a byte or two that equal the poison.
  const std::size_t step = memory.element_size < 4 ? 8 : memory.element_size;
  const std::vector<unsigned char> poison(step, memory.poison);
  for (const unsigned char* next = memory.begin; next + step <= memory.end; next += step)
    if (*next == memory.poison && std::memcmp(next, poison.data(), step) == 0)
      throw std::runtime_error("element " +
                               std::to_string((next - memory.begin) / memory.element_size) +
                               " of an output was not written");
}

bool passes(const basic_workload& workload) {
  try {
    workload.verify();
    return true;
  } catch (const std::runtime_error&) {
    return false;
  }
}

} // namespace

void basic_workload::poison_outputs() {
  for (const output_memory& memory : outputs)
    std::fill(memory.begin, memory.end, memory.poison);
}

void basic_workload::prove_that_verify_can_fail() {
  for (const output_memory& memory : outputs) {
    const std::vector<unsigned char> right(memory.begin, memory.end);
    // Values that are one place off are all plausible, so only a real comparison finds them.
    std::rotate(memory.begin, memory.begin + memory.element_size, memory.end);
    if (std::equal(right.begin(), right.end(), memory.begin))
      memory.begin[memory.element_size - 2] ^= 1;
    if (passes(*this))
      throw std::runtime_error("the check accepts a wrong result");
    std::copy(right.begin(), right.end(), memory.begin);
  }
}

std::vector<int> basic_workload::sample(int count, int limit) const {
  std::for_each(outputs.begin(), outputs.end(), expect_no_poison);
  std::vector<int> indices(std::min(count, limit));
  std::iota(indices.begin(), indices.end(), 0);
  if (count > limit) {
    random_source chooser;
    std::generate(indices.begin() + 1, indices.end(), [&] { return chooser.below(count); });
    indices.back() = count - 1;
  }
  return indices;
}

std::vector<point> basic_workload::sample_grid(int rows, int columns, int limit) const {
  std::vector<point> points;
  for (const int i : sample(rows * columns, limit))
    points.push_back({i / columns, i % columns});
  for (int y = 0; y < rows; ++y)
    points.insert(points.end(), {{y, 0}, {y, columns - 1}});
  for (int x = 0; x < columns; ++x)
    points.insert(points.end(), {{0, x}, {rows - 1, x}});
  return points;
}

void reject(const char* name, int element, double actual, double low, double high) {
  std::ostringstream message;
  message << std::setprecision(10) << name << '[' << element << "] is " << actual << ", expected "
          << low;
  if (high != low)
    message << " to " << high;
  throw std::runtime_error(message.str());
}

} // namespace benchmark
