#include "workloads/scan.h"

#include "workloads/checks.h"
#include "workloads/inputs.h"

#include <algorithm>

namespace benchmark {

scan::scan(scale sizes)
    : count(size_for(sizes, 100'003, 1 << 22, 1 << 26)), values(count), sums(count) {
  input_generator random;
  std::ranges::generate(values, [&] { return random.integer(0, 15); });
}

std::string scan::size_text() const { return count_text(count); }

void scan::poison_outputs() { std::ranges::fill(sums, -1); }

void scan::verify() const {
  int total = 0;
  for (int i = 0; i < count; ++i) {
    total += values[i];
    expect_equal("sums", i, sums[i], total);
  }
}

} // namespace benchmark
