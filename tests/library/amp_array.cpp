/// \file
/// array: construction, ownership and access.
#include "support/amp_test.h"

#include <list>
#include <type_traits>
#include <utility>

using namespace amp_test;
using namespace concurrency;

BOOST_AUTO_TEST_SUITE(amp_array)

static_assert(std::is_nothrow_move_constructible<array<int>>::value, "vectors move arrays");
static_assert(std::is_nothrow_move_assignable<array<int>>::value, "vectors move arrays");
static_assert(!std::is_constructible<array_view<int>, const array<int>&>::value, "const is kept");

static void double_each(array<int>& values) {
  parallel_for_each(values.extent, [&values](index<1> i) restrict(amp) { values[i] *= 2; });
}

BOOST_DATA_TEST_CASE(constructors_copy_their_source, kernel_accelerators(), target) {
  const accelerator_view queue = target.create_view();
  const ints source = counting(24);
  const std::list<int> linked(source.begin(), source.end());

  CHECK_ELEMENTS(array<int>(24, source.begin()), source);
  CHECK_ELEMENTS(array<int>(24, source.data(), queue), source);
  CHECK_ELEMENTS(array<int>(extent<1>(24), linked.begin(), linked.end()), source);
  CHECK_ELEMENTS((array<int, 2>(4, 6, linked.begin(), queue, access_type_read)), source);
  CHECK_ELEMENTS((array<int, 3>(2, 3, 4, source.begin(), source.end(), queue)), source);
  CHECK_ELEMENTS(array<int>(array_view<const int>(source)), source);
  CHECK_ELEMENTS(array<int>(array_view<const int>(source).section(3, 2), queue), {3, 4});
}

BOOST_DATA_TEST_CASE(an_array_knows_where_it_lives, kernel_accelerators(), target) {
  const accelerator_view queue = target.create_view();
  const array<float, 2> values(3, 5, queue, access_type_write);
  CHECK_ELEMENTS(components_of(values.extent), {3, 5});
  BOOST_CHECK(values.accelerator_view == queue);
  BOOST_CHECK(values.associated_accelerator_view == queue);
  BOOST_TEST(values.cpu_access_type == access_type_write);
  BOOST_TEST(array<int>(1, queue).cpu_access_type == target.get_default_cpu_access_type());
  BOOST_CHECK(array<int>(1).accelerator_view == accelerator().default_view);
}

BOOST_DATA_TEST_CASE(a_staging_array_feeds_its_accelerator, kernel_accelerators(), target) {
  const accelerator_view host = accelerator(accelerator::cpu_accelerator).default_view;
  const accelerator_view queue = target.get_default_view();
  array<int> staging(3, host, queue);
  BOOST_CHECK(staging.accelerator_view == host);
  BOOST_CHECK(staging.associated_accelerator_view == queue);
  std::iota(staging.data(), staging.data() + 3, 1);

  array<int> values(3, queue);
  staging.copy_to(values);
  double_each(values);
  values.copy_to(staging);
  CHECK_ELEMENTS(ints(staging.data(), staging.data() + 3), {2, 4, 6});
}

BOOST_DATA_TEST_CASE(copies_are_deep, kernel_accelerators(), target) {
  array<int> original(3, counting(3, 1).begin(), target.get_default_view());
  const array<int> constructed = original;
  array<int> assigned(9);
  assigned = original;
  double_each(original);

  CHECK_ELEMENTS(original, {2, 4, 6});
  CHECK_ELEMENTS(constructed, {1, 2, 3});
  CHECK_ELEMENTS(assigned, {1, 2, 3});
  BOOST_CHECK(assigned.accelerator_view == original.accelerator_view);
  assigned = array_view<int>(original);
  CHECK_ELEMENTS(assigned, {2, 4, 6});
}

BOOST_DATA_TEST_CASE(a_move_hands_over_data_that_a_kernel_still_uses, kernel_accelerators(),
                     target) {
  array<int> first(3, counting(3, 1).begin(), target.get_default_view());
  const array_view<int> view = first;
  double_each(first);
  array<int> second = std::move(first);
  double_each(second);
  CHECK_ELEMENTS(elements_of(view), {4, 8, 12});

  first = second;
  second = std::move(first);
  CHECK_ELEMENTS(second, {4, 8, 12});
}

BOOST_DATA_TEST_CASE(a_view_keeps_its_array_alive, kernel_accelerators(), target) {
  const array_view<int> view =
      array<int>(5, counting(5).begin(), target.get_default_view()).section(1, 3);
  CHECK_ELEMENTS(elements_of(view), {1, 2, 3});
  BOOST_TEST(view.source_accelerator_view.accelerator == target);
}

BOOST_DATA_TEST_CASE(a_host_write_after_a_const_read_reaches_kernels, kernel_accelerators(),
                     target) {
  array<int> values(3, counting(3, 1).begin(), target.get_default_view());
  const array<int>& read_only = values;
  double_each(values);
  BOOST_TEST(read_only[1] == 4);
  values[1] = 50;
  double_each(values);
  CHECK_ELEMENTS(values, {4, 100, 12});
}

BOOST_DATA_TEST_CASE(kernels_index_and_cut_arrays, kernel_accelerators(), target) {
  const accelerator_view queue = target.get_default_view();
  const array<int, 3> in(2, 3, 4, counting(24).begin(), queue);
  array<int, 2> out(4, 2, queue);
  parallel_for_each(extent<1>(2), [&in, &out](index<1> at) restrict(amp) {
    const int i = at[0];
    out(0, i) = in(i, 1, 2);
    out[1][i] = in[i][2][3];
    out.section(2, 0, 1, 2)(0, i) = in.section(index<3>(0, 1, 1))(i, 0, 0);
    out.view_as(extent<1>(8))[6 + i] = in.data()[i + 20];
  });
  CHECK_ELEMENTS(out, {6, 18, 11, 23, 5, 17, 20, 21});
}

BOOST_AUTO_TEST_CASE(the_host_indexes_and_cuts_arrays) {
  array<int, 2> values(3, 4, counting(12).begin());
  const array<int, 2>& read_only = values;
  BOOST_TEST(values(1, 2) == 6);
  BOOST_TEST(read_only(index<2>(2, 1)) == 9);
  CHECK_ELEMENTS(elements_of(values(1)), {4, 5, 6, 7});
  CHECK_ELEMENTS(elements_of(values.section(extent<2>(2, 1))), {0, 4});
  CHECK_ELEMENTS(elements_of(read_only.section(1, 2, 2, 2)), {6, 7, 10, 11});
  CHECK_ELEMENTS(elements_of(read_only.view_as(extent<2>(2, 5))[1]), {5, 6, 7, 8, 9});
  BOOST_TEST(values.reinterpret_as<double>().extent[0] == 6);
  BOOST_TEST(read_only.reinterpret_as<unsigned>()[11] == 11U);
}

BOOST_AUTO_TEST_CASE(a_program_can_close_shared_memory_to_the_host) {
  array<int> closed(2, counting(2).begin(), accelerator(L"simd").default_view, access_type_none);
  BOOST_TEST(closed.data() == nullptr);
  BOOST_CHECK_EXCEPTION(closed[0], runtime_exception, mentions{"access_type_none"});
  BOOST_TEST(array_view<int>(closed)[1] == 1);
}

BOOST_AUTO_TEST_CASE(only_an_array_on_the_cpu_is_a_staging_array) {
  const accelerator_view device = accelerator(L"ref").default_view;
  const accelerator_view host = accelerator(accelerator::cpu_accelerator).default_view;
  BOOST_CHECK(array<int>(1, host, device).associated_accelerator_view == device);
  BOOST_CHECK(array<int>(1, device, host).associated_accelerator_view == device);
}

BOOST_AUTO_TEST_SUITE_END()
