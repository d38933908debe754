#include <hc.hpp>
#include <hc_math.hpp>

#include <numeric>
#include <vector>

int element_after(hc::array_view<const int> numbers, int i) [[hc]];

int main() {
  std::vector<int> host(257);
  std::iota(host.begin(), host.end(), 0);
  const hc::array_view<const int> numbers(257, host);
  const hc::array_view<int> next(256), sums(4);

  // This one is still IR.
  hc::parallel_for_each(next.get_extent(),
                        [=](hc::index<1> i) [[hc]] { next[i] = element_after(numbers, i[0]); });
  hc::parallel_for_each(next.get_extent().tile(64), [=](hc::tiled_index<1> t) [[hc]] {
    tile_static int part[64];
    const int me = t.local[0];
    part[me] = next[t.global] + static_cast<int>(hc::precise_math::atan(1.0F + me / 200.0F));
    for (int stride = 32; stride > 0; stride /= 2) {
      t.barrier.wait();
      if (me < stride)
        part[me] += part[me + stride];
    }
    if (me == 0)
      sums[t.tile] = part[0];
  });
  return sums[0] == 2080 && sums[3] == 2080 + 3 * 64 * 64 ? 0 : 1;
}
