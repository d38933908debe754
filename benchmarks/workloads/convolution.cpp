#include "workloads/convolution.h"

#include "workloads/checks.h"
#include "workloads/inputs.h"

#include <algorithm>

namespace benchmark {

convolution::convolution(scale sizes)
    : rows(size_for(sizes, 67, 2048, 8192)), columns(size_for(sizes, 211, 2048, 8192)),
      output(std::size_t(rows) * columns) {
  input_generator random;
  weights = random.reals(2 * radius + 1, 0, 0.1f);
  input = random.reals(output.size(), 0, 1);
}

std::string convolution::size_text() const { return grid_text(rows, columns); }

void convolution::poison_outputs() { std::ranges::fill(output, float_poison); }

void convolution::verify() const {
  expect_all_finite("output", output);
  for (const int pixel : sample_indices(rows * columns, 1 << 14)) {
    double sum = 0;
    for (int down = -radius; down <= radius; ++down)
      for (int right = -radius; right <= radius; ++right)
        sum += double{weights[radius + down]} * weights[radius + right] *
               input[std::clamp(pixel / columns + down, 0, rows - 1) * columns +
                     std::clamp(pixel % columns + right, 0, columns - 1)];
    expect_near("output", pixel, output[pixel], sum, 16 * float_epsilon * sum);
  }
}

} // namespace benchmark
