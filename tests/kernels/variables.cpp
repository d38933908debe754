/// \file
/// Static variables in hc kernels: the host's own, and those that each accelerator has a copy of.
#include "kernels/per_thread.h"

BOOST_AUTO_TEST_SUITE(variables)

using namespace hc_test;

int scale;
static int totals[3];
const int computed = std::stoi("1000");
template <int N> struct holder {
  static inline int value = N;
};

int* lookup_table() {
  static int table[2];
  return table;
}

BOOST_DATA_TEST_CASE(ordinary_ones_are_shared_with_the_host, kernel_accelerators(), target) {
  for (scale = 2; scale < 4; ++scale) {
    std::fill_n(totals, 3, 7);
    holder<2>::value = 100 * scale;
    lookup_table()[1] = 10000 * scale;
    const ints actual = run_threads(target, threads, [](int i) [[hc]] {
      hc::atomic_fetch_add(&totals[1], 1);
      return i * scale + computed + holder<1>::value + holder<2>::value + lookup_table()[1];
    });
    CHECK_ELEMENTS(actual, tabulate(threads, [](int i) { return (i + 10100) * scale + 1001; }));
    CHECK_ELEMENTS(ints(totals, totals + 3), {7, 7 + threads, 7});
  }
}

[[hc]] int on_accelerator[(2)] = {5, 6};

int next_ticket() [[hc]] {
  static int last = 40;
  return ++last;
}

BOOST_DATA_TEST_CASE(each_accelerator_has_its_own_hc_variables, kernel_accelerators(), target) {
  const auto step = [](int)
                        [[hc]] { return (on_accelerator[0] += on_accelerator[1]) + next_ticket(); };
  CHECK_ELEMENTS(run_threads(target, 1, step), {11 + 41});
  hc::accelerator device = target;
  int value = 100;
  device.memcpy_symbol("variables::on_accelerator", &value, sizeof value, sizeof value);
  CHECK_ELEMENTS(run_threads(target, 1, step), {111 + 42});
  device.memcpy_symbol("variables::on_accelerator", &value, sizeof value, 0,
                       hc::hcMemcpyDeviceToHost);
  BOOST_TEST(value == 111);
  BOOST_TEST(on_accelerator[0] == 5);
}

int* pointer;

BOOST_AUTO_TEST_CASE(a_pointer_to_host_memory_is_named) {
  int on_stack = 3;
  pointer = &on_stack;
  const auto follow = [](int) [[hc]] { return *pointer; };
  CHECK_ELEMENTS(run_threads(hc::accelerator(L"simd"), 1, follow), {3});
  BOOST_CHECK_EXCEPTION(run_threads(hc::accelerator(L"ref"), 1, follow), hc::runtime_exception,
                        mentions{"variables::pointer"});
  pointer = nullptr;
}

BOOST_AUTO_TEST_SUITE_END()
