#include "workloads/stencil.h"

#include "workloads/checks.h"
#include "workloads/inputs.h"

#include <algorithm>

namespace benchmark {

stencil::stencil(scale sizes)
    : rows(size_for(sizes, 131, 4096, 8192)), columns(size_for(sizes, 277, 4096, 8192)),
      input(input_generator().reals(std::size_t(rows) * columns, -1, 1)), output(input.size()) {}

std::string stencil::size_text() const { return grid_text(rows, columns); }

void stencil::poison_outputs() { std::ranges::fill(output, float_poison); }

void stencil::verify() const {
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      const int cell = row * columns + column;
      if (row == 0 || row == rows - 1 || column == 0 || column == columns - 1) {
        expect_equal("output", cell, output[cell], input[cell]);
        continue;
      }
      double sum = 0;
      for (const int offset : {-columns, -1, 0, 1, columns})
        sum += input[cell + offset];
      expect_near("output", cell, output[cell], sum / 5, 4 * float_epsilon);
    }
  }
}

} // namespace benchmark
