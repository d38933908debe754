// Wavefronts and small local arrays stay in registers, with no step, gather or scatter.
// RUN: $hcc -cpu -march=x86-64-v3 -fno-range-checks -Rpass-missed=hcamp -Xclang -verify -c $source
// -o code.o expected-no-diagnostics
#include <hc.hpp>

using numbers = hc::array_view<int>;

template <int Width>
void sum_row(const numbers& starts, const numbers& data, int row, int lane) [[hc]] {
  int sum = 0;
  for (int k = starts[row] + lane; k < starts[row + 1]; k += Width)
    sum += data[k];
  for (int distance = Width / 2; distance > 0; distance /= 2)
    sum += hc::__shfl_down(sum, distance, Width);
  if (lane == 0)
    data[row] = sum;
}

void sum_rows(const numbers& starts, const numbers& data, int rows, int tile) {
  hc::parallel_for_each(hc::extent<1>(rows * 64).tile(tile), [=](hc::tiled_index<1> t) [[hc]] {
    sum_row<64>(starts, data, t.global[0] / 64, t.local[0] % 64);
  });
  hc::parallel_for_each(hc::extent<2>(rows, 16).tile(8, 16), [=](hc::tiled_index<2> t) [[hc]] {
    sum_row<16>(starts, data, t.global[0], t.local[1]);
  });
}

void count_digits(const numbers& data) {
  hc::parallel_for_each(data.get_extent(), [=](hc::index<1> i) [[hc]] {
    int counts[8] = {};
    for (int shift = 0; shift < 30; shift += 3)
      ++counts[data[i] >> shift & 7];
    data[i] = counts[i[0] & 7];
  });
}
