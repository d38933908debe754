/// \file
/// The error of each math function on the host and on every accelerator. With --log_level=message,
/// it prints the rows of the tables in docs/math.md.
#include "library/math_reference.h"
#include "library/math_table.h"
#include "support/amp_test.h"

#include <amp_math.h>

#include <iomanip>
#include <sstream>

BOOST_AUTO_TEST_SUITE(amp_math_accuracy)

using namespace concurrency;

namespace {

#ifndef SAMPLE_COUNT
#define SAMPLE_COUNT (1 << 15)
#endif
constexpr int sample_count = SAMPLE_COUNT;

template <class Real> int exponent_from(Real y) restrict(cpu, amp) {
  return y > -3000 && y < 3000 ? static_cast<int>(y) : 0;
}

/// Where a function's bound holds, and what it is.
struct promise {
  std::string name;
  int bound;
  double largest_argument;
  double least_scale;
};

#define NAME(name, ...) name##_row,
#define EXACT_VALUE(name, call, value, ...)                                                        \
  case name##_row:                                                                                 \
    return value;
#define PRECISE_CALL(name, call, ...)                                                              \
  case name##_row:                                                                                 \
    return static_cast<Real>(precise_math::call);
#define FAST_CALL(name, call, ...)                                                                 \
  case name##_row:                                                                                 \
    return fast_math::call;
#define PRECISE_PROMISE(name, call, value, for_float, for_double)                                  \
  {#name, sizeof(Real) == sizeof(float) ? (for_float) : (for_double), HUGE_VAL, 0},
#define FAST_PROMISE(name, call, value, ...) {#name, __VA_ARGS__},

// NOLINTBEGIN(bugprone-branch-clone): rows of the table share bounds and exact values.
template <class Real> struct precise_functions {
  using real = Real;
  enum { PRECISE_FUNCTIONS(NAME) };

  static std::vector<promise> promises() { return {PRECISE_FUNCTIONS(PRECISE_PROMISE)}; }

  /// The specification leaves out lgamma's zeros below -2.
  static bool covers(int row, Real x, long double) {
    return row != lgamma_row || !(x > -10.001 && x < -2.264);
  }

  static Real call(int row, Real x, Real y) restrict(cpu, amp) {
    int whole = 0;
    Real other = 0;
    switch (row) {
      PRECISE_FUNCTIONS(PRECISE_CALL)
    default:
      return 0;
    }
  }

  static long double exact_value(int row, Real x, Real y) {
    const long double a = x;
    const long double b = y;
    int whole = 0;
    Real other = 0;
    switch (row) {
      PRECISE_FUNCTIONS(EXACT_VALUE)
    default:
      return 0;
    }
  }
};
// NOLINTEND(bugprone-branch-clone)

struct fast_functions {
  using real = float;
  enum { FAST_FUNCTIONS(NAME) };

  static std::vector<promise> promises() { return {FAST_FUNCTIONS(FAST_PROMISE)}; }

  /// Subnormal numbers may count as 0.
  static bool covers(int, float x, long double value) {
    return std::fpclassify(x) != FP_SUBNORMAL &&
           std::fpclassify(static_cast<float>(value)) != FP_SUBNORMAL;
  }

  static float call(int row, float x, float y) restrict(cpu, amp) {
    switch (row) {
      FAST_FUNCTIONS(FAST_CALL)
    default:
      return 0;
    }
  }

  static long double exact_value(int row, long double a, long double b) {
    switch (row) {
      FAST_FUNCTIONS(EXACT_VALUE)
    default:
      return 0;
    }
  }
};

/// The "cpu" accelerator stands for calls on the host.
template <class Functions, class Real>
std::vector<Real> results_on(const accelerator& target, int row,
                             const exact::arguments<Real>& given) {
  std::vector<Real> results(sample_count);
  if (target.device_path == accelerator::cpu_accelerator) {
    for (int i = 0; i < sample_count; ++i)
      results[i] = Functions::call(row, given.x[i], given.y[i]);
    return results;
  }
  const array_view<const Real> x(given.x);
  const array_view<const Real> y(given.y);
  const array_view<Real> out(results);
  parallel_for_each(target.default_view, out.extent,
                    [=](index<1> i) restrict(amp) { out[i] = Functions::call(row, x[i], y[i]); });
  out.synchronize();
  return results;
}

template <class Functions> void check_accuracy() {
  using real = typename Functions::real;
  const exact::arguments<real> given(sample_count);
  int row = 0;
  for (const promise& promised : Functions::promises()) {
    std::vector<long double> values(sample_count);
    for (int i = 0; i < sample_count; ++i)
      values[i] = Functions::exact_value(row, given.x[i], given.y[i]);

    std::ostringstream report;
    report << promised.name << ": bound " << promised.bound << std::fixed << std::setprecision(1);
    for (const accelerator& target : accelerator::get_all()) {
      const std::vector<real> results = results_on<Functions>(target, row, given);
      std::vector<double> errors(sample_count);
      for (int i = 0; i < sample_count; ++i)
        if (!(std::fabs(given.x[i]) > promised.largest_argument) &&
            Functions::covers(row, given.x[i], values[i]))
          errors[i] = exact::error_in_ulp(results[i], values[i], promised.least_scale);
      const std::size_t worst = std::max_element(errors.begin(), errors.end()) - errors.begin();

      const std::wstring wide_path = target.device_path;
      const std::string path(wide_path.begin(), wide_path.end());
      report << ", " << path << ' ' << errors[worst];
      // The host has glibc's functions, and the specification speaks only of kernels.
      const bool is_glibcs_own = path == "cpu" && sizeof(real) == sizeof(double) &&
                                 (promised.name == "exp10" || promised.name == "log10");
      const int bound = is_glibcs_own ? 2 : promised.bound;
      // Half a unit is the correctly rounded result's own error, and the rest is the reference's.
      BOOST_TEST(errors[worst] <= bound + 0.501,
                 promised.name << " is " << errors[worst] << " ULP off on " << path
                               << std::setprecision(17) << ": " << results[worst]
                               << " for x = " << given.x[worst] << ", y = " << given.y[worst]);
    }
    BOOST_TEST_MESSAGE(report.str());
    ++row;
  }
}

} // namespace

BOOST_AUTO_TEST_CASE(precise_float) { check_accuracy<precise_functions<float>>(); }
BOOST_AUTO_TEST_CASE(precise_double) { check_accuracy<precise_functions<double>>(); }
BOOST_AUTO_TEST_CASE(fast) { check_accuracy<fast_functions>(); }

BOOST_AUTO_TEST_SUITE_END()
