// clang-format off
// A write to a swizzle of a swizzle reaches the vector, in kernels and on the host.
// RUN: $hcc -std=c++amp -cpu -march=x86-64 -Wall -Wextra -Werror $source -o program
// RUN: on_each_accelerator ./program
// RUN: $hcc -hc -cpu -march=x86-64 -Wall -Wextra -Werror $source -o program
// RUN: on_each_accelerator ./program
#ifdef __HCC_HC__
#include <hc.hpp>
#include <hc_short_vector.hpp>
using namespace hc;
using namespace hc::short_vector;
#else
#include <amp_graphics.h>
using namespace concurrency;
using namespace concurrency::graphics;
#endif
#include <cassert>

struct segment {
  int_2 yz;
};

void write(const array_view<int_4>& out) restrict(cpu, amp) {
  int_4 v(1, 2, 3, 4);
  v.zx.x = 30;
  v.bgr.b += 10;
  ++v.wy.y;
  (v.wzyx.zyx).gb.g--;
  out[0] = v;

  int_4* const pointer = &v;
  const int_2 wzy(5, 6);
  pointer->wzy.zx = wzy;
  v.xzy.yx *= wzy;
  out[1] = out[2] = v;

  out[2].zyx.set_yz(int_2(7, 8));
  out[2].wx.set_x(9);
  out[2].zw.ref_r() = 1;

  segment line = {v.xy};
  line.yz.x = 10;
  out[3] = int_4(line.yz.x, line.yz.y, 0, 0);
}

void check(const array_view<int_4>& out) {
  assert(out[0] == int_4(11, 3, 30, 3) && out[1] == int_4(66, 5, 150, 6));
  assert(out[2] == int_4(8, 7, 1, 9) && out[3] == int_4(10, 5, 0, 0));
}

int main() {
  const array_view<int_4> on_host(4), in_kernel(4);
  write(on_host);
  check(on_host);
  parallel_for_each(extent<1>(1), [=](index<1>) restrict(amp) { write(in_kernel); });
  check(in_kernel);
}
