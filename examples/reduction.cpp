// A sum in two steps: each tile reduces its share to one number, and the host adds those.
//
//   hcc -hc -O2 reduction.cpp -o reduction
#include <hc.hpp>

#include <cstdint>
#include <cstdio>
#include <numeric>
#include <vector>

constexpr int tile_size = 256;
constexpr int tile_count = 256;

std::int64_t sum(const hc::array_view<const int>& values) {
  const hc::array_view<std::int64_t> tile_sums(tile_count);
  const hc::extent<1> threads(tile_count * tile_size);
  hc::parallel_for_each(threads.tile(tile_size), [=](hc::tiled_index<1> t) [[hc]] {
    // Neighbouring threads read neighbouring values, which suits GPUs and vector units alike.
    std::int64_t own = 0;
    for (int i = t.global[0]; i < values.get_extent()[0]; i += tile_count * tile_size)
      own += values[i];

    tile_static std::int64_t partial[tile_size];
    const int thread = t.local[0];
    partial[thread] = own;
    for (int half = tile_size / 2; half > 0; half /= 2) {
      t.barrier.wait();
      if (thread < half)
        partial[thread] += partial[thread + half];
    }
    if (thread == 0)
      tile_sums[t.tile] = partial[0];
  });
  return std::accumulate(tile_sums.data(), tile_sums.data() + tile_count, std::int64_t{0});
}

int main() {
  const int n = 1000003;
  std::vector<int> values(n);
  std::iota(values.begin(), values.end(), 1);

  const long long total = sum(hc::array_view<const int>(n, values));
  std::printf("1 + 2 + ... + %d = %lld\n", n, total);
  return total == n * (n + 1LL) / 2 ? 0 : 1;
}
