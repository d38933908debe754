// A tiled matrix product. Each tile loads a block of both factors once, and all its threads use it.
//
//   hcc -std=c++amp -O2 matrix_product.cpp -o matrix_product
#include <amp.h>

#include <cstdio>
#include <vector>

using namespace concurrency;

constexpr int block = 16;

float element_or_zero(const array_view<const float, 2>& matrix, int row, int column) restrict(amp) {
  return matrix.extent.contains(index<2>(row, column)) ? matrix(row, column) : 0.0f;
}

/// The sizes need not be multiples of the block.
void multiply(const array_view<const float, 2>& a, const array_view<const float, 2>& b,
              const array_view<float, 2>& product) {
  product.discard_data(); // Its old contents need not travel to the accelerator.
  parallel_for_each(
      product.extent.tile<block, block>().pad(), [=](tiled_index<block, block> t) restrict(amp) {
        tile_static float a_block[block][block], b_block[block][block];
        const int row = t.local[0], column = t.local[1];
        float sum = 0;
        for (int start = 0; start < a.extent[1]; start += block) {
          a_block[row][column] = element_or_zero(a, t.global[0], start + column);
          b_block[row][column] = element_or_zero(b, start + row, t.global[1]);
          t.barrier.wait();
          for (int k = 0; k < block; ++k)
            sum += a_block[row][k] * b_block[k][column];
          t.barrier.wait(); // Nobody may overwrite the blocks while others still read them.
        }
        if (product.extent.contains(t.global))
          product[t.global] = sum;
      });
}

int main() {
  const int rows = 150, inner = 100, columns = 130;
  // Small whole numbers, so that the sums are exact in any order.
  std::vector<float> a(rows * inner), b(inner * columns), product(rows * columns);
  for (int i = 0; i < rows * inner; ++i)
    a[i] = i % 7 - 3;
  for (int i = 0; i < inner * columns; ++i)
    b[i] = i % 11 - 5;

  const array_view<float, 2> result(rows, columns, product);
  multiply(array_view<const float, 2>(rows, inner, a),
           array_view<const float, 2>(inner, columns, b), result);
  result.synchronize();

  int wrong = 0;
  for (int row = 0; row < rows; ++row)
    for (int column = 0; column < columns; ++column) {
      float expected = 0;
      for (int k = 0; k < inner; ++k)
        expected += a[row * inner + k] * b[k * columns + column];
      wrong += product[row * columns + column] != expected;
    }
  std::printf("%d by %d product, %d elements wrong\n", rows, columns, wrong);
  return wrong == 0 ? 0 : 1;
}
