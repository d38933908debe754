/// \file
/// array_view: construction, and the views that can be cut from one.
#include "support/amp_test.h"

#include <array>
#include <type_traits>

using namespace amp_test;
using namespace concurrency;

BOOST_AUTO_TEST_SUITE(amp_array_view)

static_assert(std::is_convertible<array_view<int>, array_view<const int>>::value,
              "const is gained");
static_assert(!std::is_constructible<array_view<int>, array_view<const int>>::value, "never lost");
static_assert(!std::is_constructible<array_view<int>, int, const ints&>::value, "const is kept");
static_assert(!std::is_constructible<array_view<int>, int, ints>::value,
              "no writes to a temporary");
static_assert(!std::is_constructible<array_view<float>, int, ints&>::value, "types must match");

template <class Data> struct rank_of;
template <template <class, int> class Data, class T, int N>
struct rank_of<Data<T, N>> : std::integral_constant<int, N> {};
static_assert(rank_of<array_view<int, 3>>::value == 3, "a real template of two parameters");

BOOST_AUTO_TEST_CASE(constructors_lie_over_their_source) {
  ints source = counting(24);
  int built_in[3] = {7, 8, 9};
  const std::array<int, 2> fixed = {{5, 6}};

  BOOST_TEST(array_view<int>(source).data() == source.data());
  CHECK_ELEMENTS(elements_of(array_view<int>(3, source)), {0, 1, 2});
  CHECK_ELEMENTS(elements_of(array_view<int>(2, &source[4])), {4, 5});
  CHECK_ELEMENTS(elements_of(array_view<int>(built_in)), {7, 8, 9});
  CHECK_ELEMENTS(elements_of(array_view<const int>(built_in)), {7, 8, 9});
  CHECK_ELEMENTS(elements_of(array_view<int>(2, built_in)), {7, 8});
  CHECK_ELEMENTS(elements_of(array_view<const int>(fixed)), {5, 6});
  BOOST_TEST((array_view<int, 2>(4, 6, source.data())(2, 1)) == 13);
  BOOST_TEST((array_view<const int, 3>(2, 3, 4, source)(1, 1, 1)) == 17);
  BOOST_TEST((array_view<int, 2>(extent<2>(4, 6), source).get_ref(index<2>(3, 5))) == 23);
  BOOST_CHECK(array_view<int>(source).source_accelerator_view.accelerator ==
              accelerator(accelerator::cpu_accelerator));
}

BOOST_AUTO_TEST_CASE(assignment_changes_what_a_view_names) {
  ints first = counting(2);
  ints second = counting(3, 10);
  array_view<int> view(first);
  view = array_view<int>(second);
  const array_view<int>& same = view;
  view = same;
  view[0] = -1;
  array_view<const int> read_only(first);
  read_only = view;

  CHECK_ELEMENTS(elements_of(read_only), {-1, 11, 12});
  CHECK_ELEMENTS(first, {0, 1});
}

BOOST_AUTO_TEST_CASE(sections_and_projections_keep_the_source_pitch) {
  const ints source = counting(60);
  const array_view<const int, 3> whole(3, 4, 5, source);
  const array_view<const int, 3> inner = whole.section(1, 1, 2, 2, 2, 3);

  CHECK_ELEMENTS(elements_of(inner), {27, 28, 29, 32, 33, 34, 47, 48, 49, 52, 53, 54});
  CHECK_ELEMENTS(elements_of(inner.section(index<3>(1, 1, 1))), {53, 54});
  CHECK_ELEMENTS(elements_of(inner.section(extent<3>(2, 1, 1))), {27, 47});
  CHECK_ELEMENTS(elements_of(inner[1].section(0, 1, 2, 1)), {48, 53});
  CHECK_ELEMENTS(elements_of(inner(1)(0).section(1, 2)), {48, 49});
  BOOST_TEST(inner[0][1][2] == 34);
}

BOOST_AUTO_TEST_CASE(reshaped_and_reinterpreted_views_start_at_the_section) {
  struct point {
    int x, y;
  };
  ints source = counting(10);
  const array_view<int> tail = array_view<int>(source).section(2, 8);

  CHECK_ELEMENTS(elements_of(tail.view_as(extent<2>(2, 3))[1]), {5, 6, 7});
  const array_view<point> points = tail.reinterpret_as<point>();
  BOOST_TEST(points.extent[0] == 4);
  BOOST_TEST(points.section(1, 2)[1].y == 7);
  const array_view<const int> again = array_view<const point>(points).reinterpret_as<int>();
  CHECK_ELEMENTS(elements_of(again), counting(8, 2));
}

BOOST_DATA_TEST_CASE(kernels_cut_and_assign_views, kernel_accelerators(), target) {
  constexpr int rows = 19;
  const ints source = counting(rows * 6);
  const array_view<const int, 2> in(rows, 6, source);
  const array_view<int, 2> out(rows, 5);

  parallel_for_each(target.get_default_view(), extent<1>(rows), [=](index<1> at) restrict(amp) {
    const int row = at[0];
    const array_view<int> results = out[row];
    results[0] = in.section(index<2>(0, 2))[row][1];
    results[1] = in[row].view_as(extent<2>(2, 3))(1, 1);
    results[2] = static_cast<int>(in[row].reinterpret_as<unsigned>()[5]);
    array_view<const int> chosen = in[0];
    if (row % 2 == 1)
      chosen = in[row];
    results[3] = chosen.data()[2];
    int local[4] = {0, row, 0, 0};
    results[4] = array_view<int, 2>(2, 2, &local[0])(0, 1);
  });

  for (int row = 0; row < rows; ++row)
    CHECK_ELEMENTS(elements_of(out[row]),
                   {6 * row + 3, 6 * row + 4, 6 * row + 5, row % 2 == 1 ? 6 * row + 2 : 2, row});
}

namespace {

struct operands {
  array_view<const int> terms[2];
};

struct add_views : operands {
  add_views(const operands& inputs, const array_view<int>& output)
      : operands(inputs), sum(output) {}

  void operator()(index<1> i) const restrict(amp) { sum[i] = terms[0][i] + terms[1][i]; }

  array_view<int> sum;
};

} // namespace

BOOST_DATA_TEST_CASE(views_nested_in_a_function_object_are_found, kernel_accelerators(), target) {
  const ints source = counting(6);
  const array_view<const int> all(source);
  const array_view<int> sum(3);
  parallel_for_each(target.get_default_view(), sum.extent,
                    add_views({{all.section(0, 3), all.section(3, 3)}}, sum));
  CHECK_ELEMENTS(elements_of(sum), {3, 5, 7});
}

BOOST_AUTO_TEST_CASE(a_view_keeps_a_temporary_array_alive) {
  const array_view<int> view = array<int>(3, counting(3).begin());
  CHECK_ELEMENTS(elements_of(view), {0, 1, 2});
}

BOOST_AUTO_TEST_SUITE_END()
