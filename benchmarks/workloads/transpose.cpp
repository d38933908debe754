#include "workloads/transpose.h"

#include "workloads/checks.h"
#include "workloads/inputs.h"

#include <algorithm>

namespace benchmark {

transpose::transpose(scale sizes)
    : rows(size_for(sizes, 7 * tile_size, 4096, 8192)),
      columns(size_for(sizes, 13 * tile_size, 4096, 8192)),
      input(input_generator().reals(std::size_t(rows) * columns, -1, 1)), output(input.size()) {}

std::string transpose::size_text() const { return grid_text(rows, columns); }

void transpose::poison_outputs() { std::ranges::fill(output, float_poison); }

void transpose::verify() const {
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      const int element = column * rows + row;
      expect_equal("output", element, output[element], input[row * columns + column]);
    }
  }
}

} // namespace benchmark
