#include "workloads/triad.h"

#include "workloads/checks.h"
#include "workloads/inputs.h"

#include <algorithm>

namespace benchmark {

triad::triad(scale sizes) : count(size_for(sizes, 100'003, 1 << 24, 1 << 26)), a(count) {
  input_generator random;
  b = random.reals(count, -1, 1);
  c = random.reals(count, -1, 1);
}

std::string triad::size_text() const { return count_text(count); }

void triad::poison_outputs() { std::ranges::fill(a, float_poison); }

void triad::verify() const {
  for (int i = 0; i < count; ++i)
    expect_near("a", i, a[i], b[i] + double{factor} * c[i], 4 * float_epsilon);
}

} // namespace benchmark
