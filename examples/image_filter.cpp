// A Gaussian blur, as one pass along the rows and one along the columns. The image between the
// passes has no host memory, so it stays on the accelerator.
//
//   hcc -std=c++amp -O2 image_filter.cpp -o image_filter
#include <amp.h>

#include <cmath>
#include <cstdio>
#include <vector>

using namespace concurrency;

using image = array_view<float, 2>;

constexpr int radius = 2;

float weight(int distance) restrict(cpu, amp) {
  const float binomial[2 * radius + 1] = {1, 4, 6, 4, 1};
  return binomial[distance + radius] / 16;
}

/// Pixels beyond the edge repeat the edge.
int inside(int position, int length) restrict(cpu, amp) {
  return position < 0 ? 0 : position >= length ? length - 1 : position;
}

template <int Dimension> void blur_along(const array_view<const float, 2>& in, const image& out) {
  out.discard_data();
  parallel_for_each(out.extent, [=](index<2> pixel) restrict(amp) {
    float sum = 0;
    for (int distance = -radius; distance <= radius; ++distance) {
      index<2> neighbour = pixel;
      neighbour[Dimension] = inside(pixel[Dimension] + distance, in.extent[Dimension]);
      sum += weight(distance) * in[neighbour];
    }
    out[pixel] = sum;
  });
}

int main() {
  const int height = 240, width = 320;
  std::vector<float> pixels(height * width);
  const image original(height, width, pixels), between(height, width), blurred(height, width);
  for (int y = 0; y < height; ++y)
    for (int x = 0; x < width; ++x)
      original(y, x) = (x / 8 + y / 8) % 2; // A chessboard.

  blur_along<1>(original, between);
  blur_along<0>(between, blurred);

  float error = 0;
  for (int y = 0; y < height; ++y)
    for (int x = 0; x < width; ++x) {
      float expected = 0;
      for (int dy = -radius; dy <= radius; ++dy)
        for (int dx = -radius; dx <= radius; ++dx)
          expected +=
              weight(dy) * weight(dx) * original(inside(y + dy, height), inside(x + dx, width));
      error += std::fabs(blurred(y, x) - expected);
    }
  std::printf("%d by %d pixels blurred, total error %g\n", width, height, error);
  return error < 1e-3f ? 0 : 1;
}
