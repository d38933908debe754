/// \file
/// Indices out of range in C++ AMP's own kinds of data.
#include "kernels/captured_stream.h"
#include "support/amp_test.h"

#include <amp_graphics.h>

BOOST_AUTO_TEST_SUITE(amp_ranges)

using namespace amp_test;
using namespace concurrency;

struct particle {
  float weight;
  int cell;
};

BOOST_DATA_TEST_CASE(an_array_of_records_ends_at_its_last, kernel_accelerators(), target) {
  constexpr int size = 100;
  array<particle> particles(size, target.default_view);
  const array_view<int> out(2 * size);
  const auto padded = particles.extent.tile<64>().pad();
  parallel_for_each(padded, [&particles](tiled_index<64> t)
                                restrict(amp) { particles[t.global] = {1, t.global[0]}; });
  parallel_for_each(out.extent, [=, &particles](index<1> i) restrict(amp) {
    const particle own = particles[i - 50];
    const array_view<particle> beyond = particles.section(i[0], 2);
    out[i] = own.cell + 1000 * static_cast<int>(own.weight + beyond[1].weight);
  });
  ints expected;
  for (int i = 0; i < 2 * size; ++i)
    expected.push_back((i >= 50 && i < 150 ? i - 50 + 1000 : 0) + (i + 1 < size ? 1000 : 0));
  CHECK_ELEMENTS(elements_of(out), expected);
}

BOOST_AUTO_TEST_CASE(a_texture_reports_its_first_bad_index) {
  const ints numbers = counting(8, 1);
  const graphics::texture<int, 1> texels(8, numbers.begin(), numbers.end());
  const array_view<int> out(8);
  const auto errors_at = [&](int shift) {
    return printed_by(stderr, [&] {
      parallel_for_each(out.extent,
                        [=, &texels](index<1> i) restrict(amp) { out[i] = texels[i + shift]; });
      out.synchronize();
    });
  };
  BOOST_TEST(errors_at(0) == "");
  BOOST_TEST(contains(errors_at(6), "out of range"));
  CHECK_ELEMENTS(elements_of(out), {7, 8, 0, 0, 0, 0, 0, 0});
}

BOOST_AUTO_TEST_SUITE_END()
