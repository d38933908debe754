/// \file
/// Values that are not one 32-bit number in a lane.
#include "kernels/per_thread.h"

#include <cstdint>
#include <iterator>

using namespace hc_test;
using namespace hc;

BOOST_AUTO_TEST_SUITE(data_types)

template <class T> static void copy_with_and_without_a_mask(const accelerator& target, T scale) {
  const auto body = [=](int i, T* cells) [[cpu, hc]] {
    cells[threads + i] = static_cast<T>(cells[threads - 1 - i] * scale);
    if (cells[i] > cells[i / 3])
      cells[2 * threads + i] = static_cast<T>(cells[i * 7 % threads] + cells[i] - 1);
  };
  T actual[3 * threads], expected[3 * threads];
  const ints source = irregular(3 * threads);
  for (int i = 0; i < 3 * threads; ++i)
    actual[i] = expected[i] = static_cast<T>(source[i] % 5 - 2);
  const array_view<T> cells(3 * threads, actual);
  parallel_for_each(target.get_default_view(), extent<1>(threads),
                    [=](index<1> i) [[hc]] { body(i[0], cells.data()); });
  cells.synchronize();
  for (int i = 0; i < threads; ++i)
    body(i, expected);
  BOOST_CHECK_EQUAL_COLLECTIONS(actual, std::end(actual), expected, std::end(expected));
}

BOOST_DATA_TEST_CASE(elements_may_be_narrow, kernel_accelerators(), target) {
  copy_with_and_without_a_mask<bool>(target, true);
  copy_with_and_without_a_mask<char>(target, 50);
  copy_with_and_without_a_mask<short>(target, 9000);
}

BOOST_DATA_TEST_CASE(elements_may_be_wide, kernel_accelerators(), target) {
  copy_with_and_without_a_mask<double>(target, 0x1.000000001p40);
  copy_with_and_without_a_mask<std::int64_t>(target, 0x100000001);
}

/// Padded, and too large for registers.
struct particle {
  char kind;
  double mass;
  short cell[3];
  int id;
};

static int digest(const particle& p) {
  return p.kind + 3 * static_cast<int>(p.mass * 2) + 5 * p.cell[0] + 7 * p.cell[1] +
         11 * p.cell[2] + 1000 * p.id;
}

BOOST_DATA_TEST_CASE(structs_are_copied_whole, kernel_accelerators(), target) {
  std::vector<particle> before;
  before.reserve(threads);
  for (short i = 0; i < threads; ++i)
    before.push_back({static_cast<char>(i % 5), i + 0.5, {i, 2, static_cast<short>(-i)}, i});
  std::vector<particle> after = before, expected = before;
  const auto body = [](int i, const particle* from, particle* to) [[cpu, hc]] {
    particle moved = from[i % 2 == 0 ? i / 2 : threads - 1 - i];
    moved.cell[i % 3] = 99;
    if (moved.kind != 0)
      to[i] = moved;
  };
  const array_view<const particle> in(threads, before);
  const array_view<particle> out(threads, after);
  parallel_for_each(target.get_default_view(), in.get_extent(),
                    [=](index<1> i) [[hc]] { body(i[0], in.data(), out.data()); });
  out.synchronize();
  for (int i = 0; i < threads; ++i)
    body(i, before.data(), expected.data());
  CHECK_ELEMENTS(tabulate(threads, [&](int i) { return digest(after[i]); }),
                 tabulate(threads, [&](int i) { return digest(expected[i]); }));
}

/// x86-64 returns the floats as one vector, and the other two as one integer.
struct sample {
  float x, y;
  short count;
  bool is_last;
};

static sample next_sample(sample from, int step) {
  if (step % 4 == 0)
    return {from.y, from.x, from.count, step == 8};
  return {from.x + 0.5F, from.y - static_cast<float>(step), static_cast<short>(from.count + 1),
          false};
}

BOOST_DATA_TEST_CASE(small_structs_are_returned_in_divergent_loops, kernel_accelerators(), target) {
  check_against_host(target, [](int i) [[cpu, hc]] {
    sample current = {static_cast<float>(i), 1, 0, false};
    for (int step = i % 13; !current.is_last && step < 15; ++step)
      current = next_sample(current, step);
    return static_cast<int>(current.x * 2 + current.y * 2000) * 20 + current.count;
  });
}

struct counting_functor {
  array_view<int> out;
  mutable int total;
  mutable int history[4];

  void operator()(index<1> i) const [[hc]] {
    total += i[0];
    history[i[0] % 4] += 100;
    out[i] = total * 1000 + history[i[0] % 3];
  }
};

BOOST_DATA_TEST_CASE(each_thread_has_its_own_mutable_member, kernel_accelerators(), target) {
  const array_view<int> out(threads);
  const counting_functor kernel{out, 5, {0, 1, 2, 3}};
  parallel_for_each(target.get_default_view(), out.get_extent(), kernel);
  CHECK_ELEMENTS(elements_of(out), tabulate(threads, [](int i) {
                   return (5 + i) * 1000 + i % 3 + (i % 3 == i % 4 ? 100 : 0);
                 }));
  BOOST_TEST(kernel.total == 5);
}

struct pointer_walking_functor {
  int length = 8;
  mutable int history[8] = {};

  int operator()(int i) const [[hc]] {
    for (int* cell = history; cell != history + length; ++cell)
      *cell = *cell * 3 + i;
    return history[i % 8];
  }
};

BOOST_DATA_TEST_CASE(a_mutable_member_may_be_written_by_pointer, kernel_accelerators(), target) {
  CHECK_ELEMENTS(run_threads(target, threads, pointer_walking_functor{}), counting(threads));
}

BOOST_AUTO_TEST_SUITE_END()
