#include "workloads/matrix_product.h"

#include "workloads/checks.h"
#include "workloads/inputs.h"

#include <algorithm>
#include <cmath>

namespace benchmark {

matrix_product::matrix_product(int order) : order(order), c(std::size_t(order) * order) {
  input_generator random;
  a = random.reals(c.size(), -1, 1);
  b = random.reals(c.size(), -1, 1);
}

naive_product::naive_product(scale sizes) : matrix_product(size_for(sizes, 83, 528, 4096)) {}

tiled_product::tiled_product(scale sizes)
    : matrix_product(size_for(sizes, 5 * tile_size, 528, 4096)) {}

std::string matrix_product::size_text() const { return grid_text(order, order); }

void matrix_product::poison_outputs() { std::ranges::fill(c, float_poison); }

void matrix_product::verify() const {
  expect_all_finite("c", c);
  for (const int element : sample_indices(order * order, 8192)) {
    const int row = element / order;
    const int column = element % order;
    double sum = 0;
    double magnitude = 0;
    for (int k = 0; k < order; ++k) {
      const double term = double{a[row * order + k]} * b[k * order + column];
      sum += term;
      magnitude += std::abs(term);
    }
    // Terms of both signs keep the partial sums, and so their rounding, far below the magnitude.
    expect_near("c", element, c[element], sum, 8 * float_epsilon * magnitude);
  }
}

} // namespace benchmark
