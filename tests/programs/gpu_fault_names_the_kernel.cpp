// expect: run on a GPU
// flags: -hc
// A kernel that faults on a GPU gives an exception with its line, and other accelerators go on.
#include <hc.hpp>
#include <hc_am.hpp>

#include <cstdio>
#include <string>

int main() {
  hc::accelerator gpu;
  int* const lost = hc::am_alloc(64 * sizeof(int), gpu, 0);
  const int line = __LINE__ + 2;
  try {
    hc::parallel_for_each(hc::extent<1>(64), [=](hc::index<1> i) [[hc]] {
      lost[(1L << 40) + i[0]] = 1;
    }).wait();
    return 1;
  } catch (const hc::accelerator_view_removed& fault) {
    std::puts(fault.what());
    if (std::string(fault.what()).find(".cpp:" + std::to_string(line)) == std::string::npos)
      return 2;
  }

  hc::array_view<int> squares(64);
  hc::parallel_for_each(hc::accelerator(L"simd").get_default_view(), squares.get_extent(),
                        [=](hc::index<1> i) [[hc]] { squares[i] = i[0] * i[0]; });
  return squares[63] == 63 * 63 ? 0 : 3;
}
