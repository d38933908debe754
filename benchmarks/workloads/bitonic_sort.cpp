#include "workloads/bitonic_sort.h"

#include "workloads/checks.h"
#include "workloads/inputs.h"

#include <algorithm>

namespace benchmark {

bitonic_sort::bitonic_sort(scale sizes)
    : count(size_for(sizes, 8 * tile_size, 1 << 18, 1 << 24)), keys(count), sorted(count) {
  input_generator random;
  std::ranges::generate(keys, [&] { return random.integer(0, 1 << 30); });
}

std::string bitonic_sort::size_text() const { return count_text(count); }

void bitonic_sort::poison_outputs() { std::ranges::fill(sorted, -1); }

void bitonic_sort::verify() const {
  std::vector<int> expected = keys;
  std::ranges::sort(expected);
  for (int i = 0; i < count; ++i)
    expect_equal("sorted", i, sorted[i], expected[i]);
}

} // namespace benchmark
