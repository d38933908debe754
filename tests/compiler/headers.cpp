// The headers raise no warning in any standard, even when they are not system headers.
// RUN: for standard in 11 14 17 20; do
// RUN:   $hcc -fsyntax-only -std=c++$standard -Wall -Wextra -Werror \
// RUN:     --no-system-header-prefix={amp,hc} "$source"
// RUN: done
#include <amp.h>
#include <amp_math.h>
#include <amprt.h>
#include <hc.hpp>
#include <hcc/hc.hpp>
#include <hc_am.hpp>
#include <hc_math.hpp>

template class concurrency::index<2>;
template class concurrency::extent<2>;

float use(concurrency::array<float, 2>& first, hc::array<float, 2>& second) {
  concurrency::array_view<const float, 2> view(first);
  hc::copy(second, hc::array_view<float, 2>(second.get_extent()));
  parallel_for_each(view.extent.tile<2, 2>(), [&first](concurrency::tiled_index<2, 2> i) restrict(amp) {
    first[i] = concurrency::fast_math::sqrt(first[i.tile_origin]);
  });
  parallel_for_each(second.get_extent(), [&second](hc::index<2> i) [[hc]] { second[i] = rsqrt(second[i]); });
  return view[0][0] + view.section(view.extent)(0, 0);
}
