/// \file
/// hc::printf, abort and assert.
#define HCC_ENABLE_ACCELERATOR_PRINTF
#include "kernels/captured_stream.h"
#include "kernels/per_thread.h"

#include <hc_printf.hpp>

#include <array>

BOOST_AUTO_TEST_SUITE(failures)

using namespace hc_test;

/// Unannotated, so that the host prints the same lines through the C library.
void print_every_type(int one) {
  const char word[] = {'a', static_cast<char>('a' + one), '\0'};
  hc::printf("%d %u %x %hhd %lld %zu %c|", -one, -one, 255 * one, 255 * one, -(1LL << 40) * one,
             sizeof one, 'a' + one);
  hc::printf("%5.2f %e %-4s|%.*s|%*d %% %p\n", 1.5F * static_cast<float>(one), 0.25, word, one,
             "xyz", 4, one, nullptr);
}

BOOST_DATA_TEST_CASE(printf_formats_as_the_c_library_does, kernel_accelerators(), target) {
  const std::string output = printed_by(stdout, [&] {
    hc::parallel_for_each(target.get_default_view(), hc::extent<1>(1), [](hc::index<1> i) [[hc]] {
      print_every_type(i[0] + 1);
      hc::printf("%d %f %s %n %d", 2.5, 3, 4);
    }).wait();
  });
  BOOST_TEST(output ==
             printed_by(stdout, [] { print_every_type(1); }) + "2 3.000000 (not a string) %n %d");
}

BOOST_DATA_TEST_CASE(a_full_log_loses_whole_messages_and_says_so, kernel_accelerators(), target) {
  constexpr int size = 200000;
  ints results;
  std::string errors;
  const std::string output = printed_by(stdout, [&] {
    errors = printed_by(stderr, [&] {
      results = run_threads(target, size, [](int) [[hc]] { return hc::printf("."); });
    });
  });
  const auto lost = std::count(results.begin(), results.end(), hc::PRINTF_BUFFER_OVERFLOW);
  BOOST_TEST(lost > 0);
  BOOST_TEST((output == std::string(size - lost, '.')));
  BOOST_TEST(contains(errors, std::to_string(lost) + " messages"), errors);
}

BOOST_AUTO_TEST_CASE(a_buffer_keeps_messages_until_it_is_processed) {
  hc::PrintfPacket* buffer = hc::createPrintfBuffer(4);
  hc::parallel_for_each(hc::extent<1>(2), [=](hc::index<1>) [[hc]] {
    hc::printf(buffer, "%d;", 7);
  }).wait();
  BOOST_TEST(printed_by(stdout, [&] { hc::processPrintfBuffer(buffer); }) == "7;7;");
  BOOST_TEST(printed_by(stdout, [&] { hc::processPrintfBuffer(buffer); }).empty());
  hc::deletePrintfBuffer(buffer);
  BOOST_TEST(hc::printf(buffer, "") == hc::PRINTF_BUFFER_NULLPTR);
}

BOOST_DATA_TEST_CASE(abort_and_assert_end_one_thread, kernel_accelerators(), target) {
  const auto failure_of = [&](int aborting, int asserting, int overrunning = -1) {
    ints values(threads, -1);
    const hc::array_view<int> out(threads, values);
    std::string message;
    printed_by(stderr, [&] {
      message = thrown_by<hc::runtime_exception>([&] {
        hc::parallel_for_each(target.get_default_view(), out.get_extent(),
                              [=](hc::index<1> i) [[hc]] {
                                if (i[0] == aborting)
                                  hc::abort();
                                assert(i[0] != asserting);
                                out[i] = std::array<int, 1>{i[0]}.at(i[0] == overrunning);
                              })
            .wait();
      });
    });
    CHECK_ELEMENTS(elements_of(out), tabulate(threads, [&](int i) {
                     return i == aborting || i == asserting || i == overrunning ? -1 : i;
                   }));
    return message;
  };
  BOOST_TEST(contains(failure_of(5, -1), "a thread aborted at"));
  BOOST_TEST(contains(failure_of(-1, 202), "the assertion 'i[0] != asserting' does not hold"));
  BOOST_TEST(contains(failure_of(-1, -1, 9), "would have thrown an exception"));
  BOOST_TEST(failure_of(-1, -1).empty());
}

BOOST_AUTO_TEST_SUITE_END()
