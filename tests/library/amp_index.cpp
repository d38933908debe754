/// \file
/// index and extent, and the indices that an untiled launch visits.
#include "support/amp_test.h"

#include <type_traits>

using namespace amp_test;
using namespace concurrency;

BOOST_AUTO_TEST_SUITE(amp_index)

static_assert(!std::is_convertible<int, index<1>>::value, "an int is not an index");
static_assert(!std::is_constructible<index<2>, int>::value, "one component for each dimension");
static_assert(!std::is_constructible<extent<2>, int, int, int>::value,
              "one length for each dimension");
static_assert(sizeof(index<3>) == 3 * sizeof(int), "views of indices are dense");

BOOST_AUTO_TEST_CASE(constructors_set_each_component) {
  const int four[] = {4, 3, 2, 1};
  CHECK_ELEMENTS(components_of(index<3>()), {0, 0, 0});
  CHECK_ELEMENTS(components_of(index<1>(0U)), {0});
  CHECK_ELEMENTS(components_of(index<2>(5, -6)), {5, -6});
  CHECK_ELEMENTS(components_of(index<4>(four)), {4, 3, 2, 1});
  CHECK_ELEMENTS(components_of(extent<2>()), {0, 0});
  CHECK_ELEMENTS(components_of(extent<1>(std::size_t{7})), {7});
  CHECK_ELEMENTS(components_of(extent<4>(four)), {4, 3, 2, 1});
  BOOST_TEST(extent<4>::rank == 4);
}

BOOST_AUTO_TEST_CASE(operators_work_on_each_component) {
  const index<2> a(12, 7);
  const index<2> b(3, -2);
  CHECK_ELEMENTS(components_of(a + b), {15, 5});
  CHECK_ELEMENTS(components_of(a - b), {9, 9});
  CHECK_ELEMENTS(components_of((a + 1) * 2 - 3), {23, 13});
  CHECK_ELEMENTS(components_of(a / 5), {2, 1});
  CHECK_ELEMENTS(components_of(a % 5), {2, 2});
  CHECK_ELEMENTS(components_of(30 - (1 + 2 * a)), {5, 15});
  CHECK_ELEMENTS(components_of(100 / a), {8, 14});
  CHECK_ELEMENTS(components_of(100 % a), {4, 2});
  BOOST_CHECK(a == index<2>(12, 7));
  BOOST_CHECK(a != index<2>(12, 8));
}

BOOST_AUTO_TEST_CASE(assignments_change_each_component) {
  index<2> a(12, 7);
  CHECK_ELEMENTS(components_of((a += index<2>(1, 2)) -= index<2>(3, 1)), {10, 8});
  CHECK_ELEMENTS(components_of((((a += 5) -= 1) *= 3) /= 2), {21, 18});
  CHECK_ELEMENTS(components_of(a %= 4), {1, 2});
  CHECK_ELEMENTS(components_of(a++), {1, 2});
  CHECK_ELEMENTS(components_of(++a), {3, 4});
  CHECK_ELEMENTS(components_of(a--), {3, 4});
  CHECK_ELEMENTS(components_of(--a), {1, 2});
}

BOOST_AUTO_TEST_CASE(an_index_moves_an_extent) {
  extent<2> shape(4, 6);
  CHECK_ELEMENTS(components_of(shape + index<2>(1, 2)), {5, 8});
  CHECK_ELEMENTS(components_of(shape - index<2>(1, 2)), {3, 4});
  CHECK_ELEMENTS(components_of((shape += index<2>(2, 2)) -= index<2>(0, 1)), {6, 7});
  CHECK_ELEMENTS(components_of((shape += extent<2>(1, 0)) -= 1), {6, 6});
  BOOST_TEST(shape.size() == 36U);
}

BOOST_AUTO_TEST_CASE(an_extent_contains_what_lies_between_its_edges) {
  const extent<2> shape(4, 6);
  BOOST_TEST(shape.contains(index<2>(0, 0)));
  BOOST_TEST(shape.contains(index<2>(3, 5)));
  BOOST_TEST(!shape.contains(index<2>(4, 0)));
  BOOST_TEST(!shape.contains(index<2>(0, 6)));
  BOOST_TEST(!shape.contains(index<2>(-1, 0)));
  BOOST_TEST(!extent<1>(-3).contains(index<1>(1)));
}

template <int Rank>
static void check_each_index_is_visited_once(const accelerator& target, extent<Rank> domain) {
  ints visits(domain.size(), 0);
  const array_view<int, Rank> cells(domain, visits);
  parallel_for_each(target.default_view, domain, [=](index<Rank> at) restrict(amp) {
    int position = 0;
    for (int d = 0; d < Rank; ++d)
      position = position * cells.extent[d] + at[d];
    cells[at] += position + 1;
  });
  cells.synchronize();
  CHECK_ELEMENTS(visits, counting(domain.size(), 1));
}

BOOST_DATA_TEST_CASE(a_launch_visits_each_index_once, kernel_accelerators(), target) {
  for (const int length : {1, 2, 7, 64, 1001, 4096})
    check_each_index_is_visited_once(target, extent<1>(length));
  for (const extent<2> domain :
       {extent<2>(1, 1), extent<2>(67, 1), extent<2>(3, 129), extent<2>(32, 32)})
    check_each_index_is_visited_once(target, domain);
  check_each_index_is_visited_once(target, extent<3>(5, 3, 19));
  const int five_lengths[] = {3, 2, 5, 4, 7};
  check_each_index_is_visited_once(target, extent<5>(five_lengths));
}

BOOST_AUTO_TEST_SUITE_END()
