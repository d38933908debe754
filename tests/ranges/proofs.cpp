// The usual ways to index are proven at the launch, and no thread tests them.
// RUN: $hcc -cpu -march=x86-64-v2 -Rpass-missed=hcamp $source -o proofs 2> remarks
// RUN: grep 'tests this index' remarks | cut -d: -f2 | sort -nu > tested
// RUN: grep -n '// [t]ested$' $source | cut -d: -f1 | diff - tested
// RUN: HCAMP_TRACE=summary ./proofs 2> trace
// RUN: grep -c 'with every index tested' trace | grep -x 1
// RUN: grep "proofs.cpp:$(grep -n '// [f]alls back$' $source | cut -d: -f1) with every index" trace
// RUN: grep -c 'out of range' trace | grep -x 1
//
// Without the checks, the last kernel reads the element behind its view.
// RUN: $hcc -cpu -O0 -fno-range-checks $source -o unchecked
// RUN: CPPAMP_DEFAULT_ACCELERATOR=simd not ./unchecked
#include <hc.hpp>

#include <algorithm>
#include <vector>

using hc::parallel_for_each;
using at1 = hc::index<1>;
using at2 = hc::index<2>;

int main(int one, char**) {
  const int height = 50 * one, width = 1000 * one, size = height * width, radius = 3 * one;
  std::vector<int> memory(size + 1, 1), other(size);
  const hc::array_view<int> a(size, memory.data()), b(size, other), weights(2 * radius + 1);
  const auto image = a.view_as(hc::extent<2>(height, width));
  const auto result = b.view_as(image.get_extent());

  parallel_for_each(result.get_extent(), [=](at2 at) [[hc]] {
    const int y = at[0], x = at[1];
    int sum = image((y + height - 1) % height, (x + 1) % width);
    sum += image(y < height - 1 ? y + 1 : y, x > 0 ? x - 1 : 0);
    if (y != 0 && x != 0 && y != height - 1 && x != width - 1)
      sum += image(y - 1, x - 1) + image[y + 1][x + 1];
    for (int dy = -radius; dy <= radius; ++dy)
      for (int dx = -radius; dx <= radius; ++dx) {
        sum += weights[dx + radius] * image(std::clamp(y + dy, 0, height - 1), x);
        if (image.get_extent().contains(at + at2(dy, dx)))
          sum += a[(y + dy) * width + x + dx];
      }
    result[at] = sum;
  });

  parallel_for_each(hc::extent<1>(width), [=](at1 i) [[hc]] {
    int sum = 0;
    const int* below = &a[i];
    for (int row = 0; row < height; ++row, below += width)
      sum += *below;
    for (int k = i[0]; k < size; k += width)
      sum += a[size - 1 - k] + image(k / width, k % width);
    for (int k = 0; k < radius; ++k)
      sum += i[0] - k >= 0 ? a[i[0] - k] : 0;
    for (int k = height; k-- != 0;)
      sum += image(k, i[0] - i[0] % 8);
    b[i] = sum + (i[0] < radius ? weights[i] : a[i - radius]);
  });

  const int distance = 8 * one;
  parallel_for_each(hc::extent<1>(size / 2), [=](at1 i) [[hc]] {
    const int first = 2 * i[0] - (i[0] & (distance - 1));
    b[first] = a[first + distance] + a[first ^ distance];
  });

  parallel_for_each(hc::extent<1>(width), [=](at1 i) [[hc]] {
    int x = i[0] + radius;
    if (x < 0)
      x += width;
    else if (x >= width)
      x -= width;
    int low = 0, high = 16;
    while (high > low + 1) {
      const int middle = (low + high) / 2;
      if (image(height - 1, x) >= a[middle])
        low = middle;
      else
        high = middle;
    }
    // The ends of this one do not stay between their starts.
    int left = 0, right = 5;
    for (int k = 0; k < radius; ++k) {
      const int sum = left + right;
      left = right - (a[k] & 1);
      right = sum / 2 + 1;
    }
    b[i] = a[low] + a[high];
    b[i] += weights[right]; // tested
  });

  // The last tile is cut short.
  parallel_for_each(a.get_extent().tile(256), [=](hc::tiled_index<1> t) [[hc]] {
    tile_static int part[256];
    const int me = t.local[0];
    part[me] = a[t.global];
    for (int stride = t.tile_dim[0] / 2; stride > 0; stride /= 2) {
      t.barrier.wait();
      if (me < stride)
        part[me] += part[me + stride];
    }
    for (int step = 1; step < t.tile_dim[0]; step *= 2) {
      t.barrier.wait();
      const int earlier = me >= step ? part[me - step] : 0;
      t.barrier.wait();
      part[me] += earlier;
    }
    b[t.global] = part[me];
  });

  parallel_for_each(hc::extent<1>(width).tile(250), [=](hc::tiled_index<1> t) [[hc]] {
    int last = 0;
    for (int start = 0; start < size; start += 250)
      if (a[start + t.local[0]] > 0)
        last = start;
    b[t.global] = a[last];
  });

  parallel_for_each(a.get_extent(), [=](at1 i) [[hc]] {
    const int loaded = a[i];
    int sum = a[std::clamp(loaded, 0, size - 1)] + a[static_cast<unsigned>(loaded) % size];
    if (loaded >= 0 && loaded < size)
      sum += b[loaded];
    sum += weights[loaded]; // tested
    a[i] = sum != 0 ? 1 : loaded;
  });

  parallel_for_each(a.get_extent(), [=](at1 i) [[hc]] { b[i] = a[i + 1]; }); // falls back
  return b[size - 1];
}
