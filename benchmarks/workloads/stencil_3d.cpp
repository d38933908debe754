#include "workloads/stencil_3d.h"

#include "workloads/checks.h"
#include "workloads/inputs.h"

#include <algorithm>

namespace benchmark {

stencil_3d::stencil_3d(scale sizes)
    : side(size_for(sizes, 37, 200, 400)), input(std::size_t(side) * side * side),
      output(input.size()) {
  input_generator random;
  std::ranges::generate(input, [&] { return random.real(-1, 1); });
}

std::string stencil_3d::size_text() const { return count_text(side) + "^3"; }

void stencil_3d::poison_outputs() { std::ranges::fill(output, float_poison); }

void stencil_3d::verify() const {
  const auto is_inside = [&](int position) { return position > 0 && position < side - 1; };
  for (int cell = 0; cell < side * side * side; ++cell) {
    double expected = input[cell];
    if (is_inside(cell % side) && is_inside(cell / side % side) && is_inside(cell / side / side))
      for (const int step : {1, side, side * side})
        expected += 0.1 * (input[cell - step] - 2 * input[cell] + input[cell + step]);
    expect_near("output", cell, output[cell], expected, 1e-14);
  }
}

} // namespace benchmark
