/// \file
/// direct3d_printf, direct3d_errorf and direct3d_abort.
#include "kernels/captured_stream.h"
#include "support/amp_test.h"

BOOST_AUTO_TEST_SUITE(amp_failures)

using namespace amp_test;
using namespace concurrency;

BOOST_DATA_TEST_CASE(each_launch_prints_by_the_next_wait, kernel_accelerators(), target) {
  // More launches than a queue has logs.
  constexpr int launches = 20;
  std::string expected;
  const std::string output = printed_by(stdout, [&] {
    for (int launch = 0; launch < launches; ++launch) {
      parallel_for_each(target.default_view, extent<1>(100), [=](index<1> i) restrict(amp) {
        if (i[0] == launch * 5)
          direct3d_printf("%d %.1f\n", i[0], 0.5F);
      });
      expected += std::to_string(launch * 5) + " 0.5\n";
    }
    target.default_view.wait();
  });
  BOOST_TEST(output == expected);
}

BOOST_DATA_TEST_CASE(an_error_becomes_one_exception, kernel_accelerators(), target) {
  const array_view<int> out(3);
  const std::string place = "amp_failures.cpp:" + std::to_string(__LINE__ + 1);
  parallel_for_each(target.default_view, out.extent, [=](index<1> i) restrict(amp) {
    if (i[0] == 1)
      direct3d_errorf("bad value %d\n", -7);
    out[i] = i[0];
  });
  std::string message;
  const std::string errors = printed_by(
      stderr, [&] { message = thrown_by<runtime_exception>([&] { out.synchronize(); }); });
  BOOST_TEST(errors == "bad value -7\n");
  BOOST_TEST(contains(message, place), message);
  BOOST_TEST(contains(message, ": bad value -7"), message);
  CHECK_ELEMENTS(elements_of(out), {0, 1, 2});
}

BOOST_DATA_TEST_CASE(barriers_do_not_wait_for_aborted_threads, kernel_accelerators(), target) {
  constexpr int size = 128;
  ints expected(size);
  const array_view<int> out(size);
  copy(expected.begin(), out);
  const std::string place = "amp_failures.cpp:" + std::to_string(__LINE__ + 5);
  const auto domain = out.extent.tile<64>();
  parallel_for_each(target.default_view, domain, [=](tiled_index<64> t) restrict(amp) {
    for (int round = 0; round < out.extent[0] / 32; ++round) {
      if (t.global[0] % 7 == round)
        direct3d_abort();
      t.barrier.wait();
      ++out[t.global];
    }
  });
  std::string message;
  const std::string errors = printed_by(
      stderr, [&] { message = thrown_by<runtime_exception>([&] { target.default_view.wait(); }); });
  BOOST_TEST(contains(message, "a thread aborted at"), message);
  BOOST_TEST(contains(message, place), message);
  BOOST_TEST(errors == message + "\n");
  for (int i = 0; i < size; ++i)
    expected[i] = std::min(i % 7, 4);
  CHECK_ELEMENTS(elements_of(out), expected);
}

BOOST_AUTO_TEST_SUITE_END()
