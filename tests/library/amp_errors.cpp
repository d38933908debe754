/// \file
/// What C++ AMP refuses at run time, and that the program can go on afterwards.
#include "support/amp_test.h"

#include <cstdint>
#include <list>

using namespace amp_test;
using namespace concurrency;

BOOST_AUTO_TEST_SUITE(amp_errors)

static void count_into(const accelerator& target, const array_view<int>& view, int length) {
  parallel_for_each(target.default_view, extent<1>(length),
                    [=](index<1> i) restrict(amp) { view[i] = i[0]; });
}

static void check_still_works(const accelerator& target) {
  const array_view<int> view(3);
  count_into(target, view, 3);
  CHECK_ELEMENTS(elements_of(view), {0, 1, 2});
}

BOOST_DATA_TEST_CASE(a_launch_needs_positive_lengths, kernel_accelerators(), target) {
  const array_view<int> view(3);
  BOOST_CHECK_THROW(count_into(target, view, 0), invalid_compute_domain);
  BOOST_CHECK_EXCEPTION(count_into(target, view, -17), invalid_compute_domain, mentions{"-17"});
  check_still_works(target);
}

BOOST_DATA_TEST_CASE(a_tile_must_divide_the_extent, kernel_accelerators(), target) {
  ints data(10, 1);
  const array_view<int> view(data);
  const auto clear = [=](tiled_index<4> t) restrict(amp) { view[t] = 0; };
  const accelerator_view queue = target.get_default_view();

  BOOST_CHECK_EXCEPTION(parallel_for_each(queue, view.extent.tile<4>(), clear),
                        invalid_compute_domain, mentions{"pad()"});
  parallel_for_each(queue, view.extent.tile<4>().truncate(), clear);
  CHECK_ELEMENTS(elements_of(view), {0, 0, 0, 0, 0, 0, 0, 0, 1, 1});
}

BOOST_AUTO_TEST_CASE(a_projection_must_name_a_row) {
  const array_view<int, 2> view(3, 4);
  BOOST_CHECK_EXCEPTION(view[3], runtime_exception, mentions{"project at 3"});
  BOOST_CHECK_THROW(view[-1], runtime_exception);
}

BOOST_DATA_TEST_CASE(a_failed_allocation_is_out_of_memory, kernel_accelerators(), target) {
  const auto has_its_code = [](const out_of_memory& failure) {
    return static_cast<std::uint32_t>(failure.get_error_code()) == 0x8007000E;
  };
  const accelerator_view queue = target.get_default_view();
  BOOST_CHECK_EXCEPTION((array<double, 2>(1 << 28, 1 << 28, queue)), out_of_memory, has_its_code);
  BOOST_CHECK_THROW((array<double, 3>(1 << 30, 1 << 30, 1 << 30, queue)), out_of_memory);
  check_still_works(target);
}

BOOST_AUTO_TEST_CASE(the_host_accelerator_runs_no_kernels) {
  BOOST_CHECK_EXCEPTION(
      count_into(accelerator(accelerator::cpu_accelerator), array_view<int>(1), 1),
      runtime_exception, mentions{"cpu"});
}

BOOST_AUTO_TEST_CASE(an_unknown_path_lists_the_known_ones) {
  BOOST_CHECK_EXCEPTION(accelerator(L"abacus"), runtime_exception, mentions{"simd"});
  // The low byte of the first character is an 'r'.
  BOOST_CHECK_THROW(accelerator(L"\u0172ef"), runtime_exception);
}

BOOST_AUTO_TEST_CASE(data_needs_positive_lengths) {
  ints data(4);
  BOOST_CHECK_THROW(array<int>(0), runtime_exception);
  BOOST_CHECK_THROW((array_view<int, 2>(3, -1)), runtime_exception);
  BOOST_CHECK_THROW(array_view<int>(0, data.data()), runtime_exception);
  BOOST_CHECK_EXCEPTION((array_view<int, 2>(-2, -2, data)), runtime_exception,
                        mentions{"(-2, -2)"});
}

BOOST_AUTO_TEST_CASE(a_view_must_fit_its_container) {
  ints data(11);
  BOOST_CHECK_EXCEPTION((array_view<int, 2>(3, 4, data)), runtime_exception, mentions{"(3, 4)"});
  BOOST_CHECK_EXCEPTION(array_view<const int>(12, data), runtime_exception,
                        mentions{"11 elements"});
  BOOST_CHECK_THROW((array_view<int, 3>(1 << 30, 1 << 30, 16, data)), runtime_exception);
}

BOOST_AUTO_TEST_CASE(a_section_must_lie_within_its_parent) {
  const array_view<int, 2> inner = array_view<int, 2>(8, 8).section(0, 0, 4, 4);
  BOOST_CHECK_EXCEPTION(inner.section(1, 2, 3, 3), runtime_exception, mentions{"(1, 2)"});
  BOOST_CHECK_THROW(inner.section(-1, 0, 1, 1), runtime_exception);
  BOOST_CHECK_THROW(inner.section(0, 0, 1, 0), runtime_exception);
  BOOST_CHECK_THROW(inner.section(index<2>(5, 0)), runtime_exception);
  BOOST_CHECK_THROW(inner.section(1, 0, INT32_MAX, 1), runtime_exception);
}

BOOST_AUTO_TEST_CASE(another_shape_or_type_must_fit_the_data) {
  array<int> values(7);
  BOOST_CHECK_EXCEPTION(values.view_as(extent<2>(2, 4)), runtime_exception, mentions{"7 elements"});
  BOOST_CHECK_EXCEPTION(values.reinterpret_as<double>(), runtime_exception, mentions{"28 bytes"});
}

BOOST_AUTO_TEST_CASE(a_refused_copy_changes_nothing) {
  array<int, 2> values(2, 3, counting(6).begin());
  const ints seven(7);
  const std::list<int> eight(8);
  BOOST_CHECK_THROW(copy(array<int, 2>(3, 2), values), runtime_exception);
  BOOST_CHECK_EXCEPTION(copy(seven.begin(), seven.end(), values), runtime_exception,
                        mentions{"7 elements"});
  BOOST_CHECK_EXCEPTION(copy_async(eight.begin(), eight.end(), values), runtime_exception,
                        mentions{"8 elements"});
  BOOST_CHECK_THROW(copy(seven.end(), seven.begin(), values), runtime_exception);
  CHECK_ELEMENTS(values, counting(6));
}

BOOST_AUTO_TEST_CASE(a_view_without_a_source_has_no_source_view) {
  BOOST_CHECK_THROW(array_view<int>(1).get_source_accelerator_view(), runtime_exception);
}

BOOST_AUTO_TEST_CASE(exceptions_keep_their_message_and_codes) {
  const accelerator_view_removed removed(std::string("gone").c_str(), 5);
  const runtime_exception& base = removed;
  BOOST_TEST(base.what() == "gone");
  BOOST_TEST(static_cast<std::uint32_t>(base.get_error_code()) == 0x80004005);
  BOOST_TEST(removed.get_view_removed_reason() == 5);
  BOOST_TEST(runtime_exception(42).get_error_code() == 42);
}

BOOST_AUTO_TEST_SUITE_END()
