/// \file
/// A math function is as accurate with a constant argument as with any other, and gives one result
/// for one argument wherever a thread is.
#include "library/math_reference.h"
#include "support/amp_test.h"

#include <amp_math.h>

using namespace amp_test;
using namespace concurrency;

BOOST_AUTO_TEST_SUITE(amp_math_consistency)

constexpr int sample_count = 4096;

// The rows have constants for which LLVM or hcamp knows a cheaper formula.
// clang-format off
#define CONSTANT_POWERS(ROW)                                                                       \
  ROW(x, 200) ROW(x, -77) ROW(x, 9) ROW(x, 8) ROW(x, 3) ROW(x, -4) ROW(x, -5) ROW(x, 0.5)          \
  ROW(x, -0.5) ROW(x, 1.5) ROW(x, -3.5) ROW(x, 100.5) ROW(x, 0.25) ROW(x, 1 / 3.0F)                \
  ROW(2, x) ROW(8, x) ROW(10, x) ROW(0.125, x) ROW(x, static_cast<int>(whole))
// clang-format on

#define FAST(a, b) out(row++, i[0]) = fast_math::pow(static_cast<float>(a), static_cast<float>(b));
#define PRECISE(a, b)                                                                              \
  out(row++, i[0]) = precise_math::pow(static_cast<float>(a), static_cast<float>(b));
#define EXACT(a, b) powl(static_cast<float>(a), static_cast<float>(b)),

static std::vector<long double> exact_powers(float x, int whole) {
  return {CONSTANT_POWERS(EXACT)};
}

BOOST_DATA_TEST_CASE(constant_powers_keep_their_bound, kernel_accelerators(), target) {
  const exact::arguments<float> given(sample_count);
  // Two views, or the optimiser would merge each fast call with its precise twin.
  const array_view<const float> in(given.x), again(given.x);
  const int rows = static_cast<int>(exact_powers(1, 1).size());
  const int whole = 3 * rows;
  const array_view<float, 2> out(2 * rows, sample_count);
  parallel_for_each(target.default_view, in.extent, [=](index<1> i) restrict(amp) {
    float x = in[i];
    int row = 0;
    CONSTANT_POWERS(FAST)
    x = again[i];
    CONSTANT_POWERS(PRECISE)
  });

  std::vector<double> worst(2 * rows);
  for (int i = 0; i < sample_count; ++i) {
    const std::vector<long double> values = exact_powers(given.x[i], whole);
    for (int row = 0; row < 2 * rows; ++row)
      worst[row] = std::max(worst[row], exact::error_in_ulp(out(row, i), values[row % rows], 0));
  }
  for (int row = 0; row < 2 * rows; ++row)
    BOOST_TEST(worst[row] <= 8, "row " << row << " is " << worst[row] << " ULP off");
}

#undef CONSTANT_POWERS
#undef EXACT
#undef FAST
#undef PRECISE

/// One function of each kind: inline, from the runtime, estimated and multiplied out.
struct results {
  static results of(float x) restrict(amp) {
    return {{fast_math::exp(x), precise_math::sin(x), precise_math::log(x), precise_math::tanh(x),
             fast_math::rsqrt(x), precise_math::pow(x, 11.0F)},
            {precise_math::cos(static_cast<double>(x)),
             precise_math::pow(1.1, static_cast<double>(x))}};
  }

  float singles[6];
  double doubles[2];
};

BOOST_DATA_TEST_CASE(the_place_of_a_thread_does_not_matter, kernel_accelerators(), target) {
  // Whole groups of lanes and a rest, which SSE2 runs as scalar code.
  constexpr int arguments = 100, row = 67;
  std::vector<float> values;
  for (int y = 0; y < arguments; ++y)
    values.insert(values.end(), row, 0.1F + 0.173F * static_cast<float>(y));
  const array_view<const float, 2> in(arguments, row, values);
  const array_view<results, 2> own(in.extent), shared(in.extent);
  parallel_for_each(target.default_view, in.extent, [=](index<2> i) restrict(amp) {
    own[i] = results::of(in[i]);
    shared[i] = results::of(in(i[0], 0));
  });

  int differences = 0;
  for (int y = 0; y < arguments; ++y)
    for (int x = 0; x < row; ++x)
      for (const results& other : {own(y, x), shared(y, x)})
        differences += !std::equal(other.singles, std::end(other.singles), own(y, 0).singles) ||
                       !std::equal(other.doubles, std::end(other.doubles), own(y, 0).doubles);
  BOOST_TEST(differences == 0);
}

BOOST_AUTO_TEST_SUITE_END()
