#include "workloads/reduction.h"

#include "workloads/checks.h"
#include "workloads/inputs.h"

#include <algorithm>
#include <numeric>

namespace benchmark {

reduction::reduction(scale sizes)
    : count(size_for(sizes, 100'003, 1 << 24, 1 << 26)), values(count) {
  // Whole numbers around zero keep every partial sum far below 2^24, where floats are exact. So
  // the order of the additions does not matter, and the check notices a single lost element.
  input_generator random;
  std::ranges::generate(values, [&] { return static_cast<float>(random.integer(-100, 100)); });
}

std::string reduction::size_text() const { return count_text(count); }

void reduction::poison_outputs() { sum = float_poison; }

void reduction::verify() const {
  expect_equal("sum", 0, sum, std::accumulate(values.begin(), values.end(), 0.0));
}

} // namespace benchmark
