// The host's loops over views are vectorised, and data still moves exactly when it must. Clang
// does not check its own IR, so `opt` does.
// RUN: cp "$source" loops.cpp
// RUN: grep -n '// is vectorised$' loops.cpp | cut -d: -f1 >wanted
// RUN: for flags in -O2 '-O3 -fno-strict-aliasing'; do \
// RUN:   $hcc -hc -std=c++17 -cpu -march=x86-64-v2 $flags -Rpass=loop-vectorize \
// RUN:     -S -emit-llvm loops.cpp 2>remarks; \
// RUN:   opt -passes=verify -disable-output loops.ll; \
// RUN:   sed -n 's/^loops.cpp:\([0-9]*\):.*vectorized loop.*/\1/p' remarks >found; \
// RUN:   not grep -vxFf found wanted; \
// RUN:   clang -c -fPIC loops.ll; $hcc loops.o -o loops; \
// RUN:   CPPAMP_DEFAULT_ACCELERATOR=ref ./loops; \
// RUN: done
#include <hc.hpp>

#include <atomic>
#include <cstdio>
#include <numeric>
#include <optional>
#include <thread>

using hc::array_view;
using ints = std::vector<int>;

#define APART __attribute__((noinline))
#define EXPECT(condition) expect(condition, __LINE__)

static int failures = 0;

APART static void expect(bool holds, int line) {
  if (!holds)
    failures += std::printf("wrong at line %d\n", line);
}

constexpr int rows = 12, columns = 70, size = rows * columns;

// Each of these adds 1 to every element.

APART void to_own_extent(const array_view<int, 2>& v) {
  const array_view<int> flat(size, &v(0, 0));
  for (int i = 0; i < flat.get_extent()[0]; ++i) // is vectorised
    flat[i] += 1;
}

APART void by_two_indices(const array_view<int, 2>& v) {
  for (int y = 0; y < v.get_extent()[0]; ++y)
    for (int x = 0; x < v.get_extent()[1]; ++x) // is vectorised
      v(y, x) += 1;
}

APART void by_index_object(array_view<int, 2> v) {
  for (hc::index<2> at; at[0] < rows; ++at[0])
    for (at[1] = 0; at[1] != v.get_extent()[1]; ++at[1]) // is vectorised
      v[at] += 1;
}

APART void through_projections(const array_view<int, 2>& v) {
  const array_view<const int, 2> in = v;
  for (int y = 0; y < v.get_extent()[0]; ++y)
    for (int x = 0; x < v.get_extent()[1]; ++x) { // is vectorised
      v[y][x] = in[y][x] + 3;
      v[y][x] -= 2;
    }
}

APART void through_named_rows(const array_view<int, 2>& v) {
  for (int y = 0; y < rows; ++y) {
    const auto row = v[y];
    int x = 0;
    while (x < row.get_extent()[0]) // is vectorised
      row[x++] += 1;
  }
}

APART void through_sections(const array_view<int, 2>& v) {
  for (int left = 0; left < columns; left += columns / 2) {
    const auto half = v.section(0, left, rows, columns / 2);
    for (int y = 0; y < rows; ++y)
      for (int x = 0; x < half.get_extent()[1]; ++x) // is vectorised
        half(y, x) += 1;
  }
}

APART void through_passing_sections(const array_view<int, 2>& v) {
  for (int y = 0; y < rows; ++y)
    for (int x = 0; x < v.get_extent()[1]; ++x) // is vectorised
      v.section(y, 0, 1, columns)(0, x) += 1;
}

// NOLINTNEXTLINE(performance-unnecessary-value-param)
static int& element(array_view<int, 2> copy, int y, int x) { return copy(y, x); }

APART void through_copies(const array_view<int, 2>& v) {
  for (int y = 0; y < rows; ++y)
    for (int x = 0; x < v.get_extent()[1]; ++x) // is vectorised
      element(v, y, x) += 1;
}

APART void on_both_sides_of_a_branch(const array_view<int, 2>& v) {
  for (int y = 0; y < rows; ++y)
    for (int x = 0; x < v.get_extent()[1]; ++x) // is vectorised
      if (x % 4 == 0)
        v(y, x) += 1;
      else
        v(y, x) -= ~0;
}

struct holder {
  APART void run() const {
    for (int y = 0; y < rows; ++y)
      for (int x = 0; x < view.get_extent()[1]; ++x) // is vectorised
        view(y, x) += 1;
  }

  int before;
  array_view<int, 2> view;
};

APART void from_a_list(const array_view<int, 2>* views, int count) {
  for (int y = 0; y < count; ++y)
    for (int x = 0; x < views[y].get_extent()[1]; ++x) // is vectorised
      views[y](0, x) += 1;
}

// Other shapes and types.

APART int sum_of(const array_view<const int, 3>& v) {
  int sum = 0;
  for (int z = 0; z < v.get_extent()[0]; ++z)
    for (int y = 0; y < v.get_extent()[1]; ++y)
      for (int x = 0; x < v.get_extent()[2]; ++x) // is vectorised
        sum += v[z][y][x];
  return sum;
}

APART void number(const array_view<int, 5>& v) {
  for (int x = 0; x < v.get_extent()[4]; ++x) // is vectorised
    v[0][0][1](0, x) = x;
}

APART void narrow(const array_view<const int>& in, const array_view<unsigned char>& out) {
  for (unsigned i = 0; i < out.get_extent().size(); ++i) // is vectorised
    out[i] = in[i];
}

struct halver {
  void run() const;

  const array_view<unsigned char>& bytes;
};

APART void halver::run() const {
  for (int i = 0; i < bytes.get_extent()[0]; ++i) // is vectorised
    bytes[i] /= 2;
}

APART void blur(const array_view<const int, 2>& in, hc::array<int, 2>& out) {
  for (int y = 1; y < rows - 1; ++y)
    for (int x = 1; x < in.get_extent()[1] - 1; ++x) { // is vectorised
      int sum = 0;
      for (int dy = -1; dy <= 1; ++dy)
        for (int dx = -1; dx <= 1; ++dx)
          sum += in[y + dy][x + dx];
      out(y, x) = sum;
    }
}

APART void add_on_accelerator(const array_view<int, 2>& v, int term) {
  hc::parallel_for_each(v.get_extent(), [=](hc::index<2> i) [[hc]] { v[i] += term; });
}

APART static bool counts_from(const ints& values, int first) {
  ints expected(values.size());
  std::iota(expected.begin(), expected.end(), first);
  return values == expected;
}

/// Runs the body on data that is up to date only on the accelerator, and brings it there again.
template <class Body> static ints between_kernels(Body body) {
  ints data(size);
  std::iota(data.begin(), data.end(), -100);
  const array_view<int, 2> v(rows, columns, data);
  add_on_accelerator(v, 90);
  body(v);
  add_on_accelerator(v, 10);
  v.synchronize();
  return data;
}

static void spellings_give_right_values() {
  for (const auto add_one :
       {to_own_extent, by_two_indices, through_projections, through_named_rows, through_sections,
        through_passing_sections, through_copies, on_both_sides_of_a_branch})
    EXPECT(counts_from(between_kernels(add_one), 1));
  EXPECT(counts_from(between_kernels(by_index_object), 1));
  EXPECT(counts_from(between_kernels([](auto& v) { holder{0, v}.run(); }), 1));
  const auto each_row = [](auto& v) {
    std::vector<array_view<int, 2>> views;
    views.reserve(rows);
    for (int y = 0; y < rows; ++y)
      views.push_back(v.section(y, 0, 1, columns));
    from_a_list(views.data(), rows);
  };
  EXPECT(counts_from(between_kernels(each_row), 1));

  ints data = between_kernels([](auto&) {});
  EXPECT(sum_of({3, 4, columns, data}) == size * (size - 1) / 2);
  const array_view<unsigned char> bytes(size);
  narrow({size, data}, bytes);
  halver{bytes}.run();
  EXPECT(bytes[size - 1] == (size - 1) % 256 / 2);
  hc::array<int, 2> blurred(rows, columns);
  blur({rows, columns, data}, blurred);
  EXPECT(blurred(5, 40) == 9 * data[5 * columns + 40]);
  const int lengths[] = {1, 1, 2, 1, size / 2};
  number({hc::extent<5>(lengths), data});
  EXPECT(data[size / 2 - 1] == size / 2 - 1 && data[size - 1] == size / 2 - 1);
}

APART void clear_where(const array_view<int, 2>* v, const ints& wanted, int count) {
  for (int x = 0; x < count; ++x)
    if (wanted[x] != 0)
      (*v)(0, x) = 0;
}

/// On `ref`, the source changes only when the host acquires the view.
static void an_access_that_does_not_happen_fetches_nothing() {
  ints data(size), wanted(columns);
  const array_view<int, 2> v(rows, columns, data);
  add_on_accelerator(v, 5);
  clear_where(&v, wanted, 0);
  clear_where(&v, wanted, columns);
  clear_where(nullptr, wanted, columns);
  EXPECT(data[0] == 0);
  wanted[40] = wanted[60] = 1;
  clear_where(&v, wanted, columns);
  EXPECT(data[0] == 5 && data[40] == 0 && data[60] == 0);
}

static void calls_within_a_loop_are_heeded() {
  const auto with_launches = [](auto& v) {
    for (int y = 0; y < rows; ++y)
      for (int x = 0; x < columns; ++x) {
        v[y][x] += 1;
        if (x == 33 && y % 4 == 0)
          add_on_accelerator(v, 2);
      }
  };
  EXPECT(counts_from(between_kernels(with_launches), 7));

  const auto with_copies = [](auto& v) {
    hc::array<int, 2> kept(rows, columns);
    for (int round = 0; round < 3; ++round) {
      hc::copy(v, kept);
      for (int i = 0; i < size; ++i)
        v(i / columns, i % columns) = kept(i / columns, i % columns) + 1;
    }
  };
  EXPECT(counts_from(between_kernels(with_copies), 3));
}

APART void with_turns(array_view<int>& a, array_view<int>& b, int count) {
  for (int i = 0; i < count; ++i) {
    a[i] = 1;
    std::swap(a, b);
  }
}

/// The pointer is the same from the second iteration on.
APART void first_elsewhere(const array_view<int>* first, const array_view<int>* rest, int count) {
  for (int i = 0; i < count; ++i, first = rest)
    (*first)[i] += 1;
}

APART int outliving(std::optional<array_view<int, 2>>& parent) {
  const array_view<int> row = (*parent)[1];
  parent.reset();
  return row[1];
}

static void views_may_change_and_end() {
  ints even(columns), odd(columns);
  array_view<int> a(columns, even), b(columns, odd);
  with_turns(a, b, columns);
  for (int i = 0; i < columns; ++i)
    EXPECT(even[i] == 1 - i % 2 && odd[i] == i % 2);
  first_elsewhere(&a, &b, columns);
  EXPECT(even[0] == 2 && odd[0] == 0 && even[2] == 1 && odd[2] == 1);

  std::optional<array_view<int, 2>> parent(std::in_place, rows, columns);
  (*parent)(1, 1) = 4;
  add_on_accelerator(*parent, 1);
  EXPECT(outliving(parent) == 5);
}

APART void fill_rows(const array_view<int, 2>& v, int count, int& done) {
  for (int y = 0; y < count; ++y)
    for (int x = 0; x < columns; ++x) {
      ++done;
      v[y][x] = 1;
    }
}

/// The last view writes back only if no handle was lost on the way out.
static void a_bad_projection_throws_in_its_turn() {
  ints data(size);
  int done = 0;
  try {
    const array_view<int, 2> v(rows, columns, data);
    try {
      fill_rows(v, rows + 1, done);
    } catch (const hc::runtime_exception&) {
      add_on_accelerator(v, 1);
      throw;
    }
  } catch (const hc::runtime_exception&) {
    EXPECT(done == size + 1);
  }
  EXPECT(data == ints(size, 2));
}

static void other_threads_are_heard() {
  const auto in_turns = [](auto& v) {
    std::atomic<int> turn = 0;
    std::thread other([&] {
      while (turn != 1) {
      }
      add_on_accelerator(v, 2);
      turn = 2;
    });
    for (int i = 0; i < size; ++i) {
      v(i / columns, i % columns) += 1;
      if (i == size / 2)
        for (turn = 1; turn != 2;) {
        }
    }
    other.join();
  };
  EXPECT(counts_from(between_kernels(in_turns), 3));

  const auto side_by_side = [](auto& v) {
    std::thread other([lower = v.section(rows / 2, 0, rows / 2, columns)] {
      for (int round = 0; round < 50; ++round)
        add_on_accelerator(lower, 1);
    });
    const auto upper = v.section(0, 0, rows / 2, columns);
    for (int round = 0; round < 50; ++round)
      by_two_indices(upper);
    other.join();
  };
  EXPECT(counts_from(between_kernels(side_by_side), 50));
}

int main() {
  spellings_give_right_values();
  an_access_that_does_not_happen_fetches_nothing();
  calls_within_a_loop_are_heeded();
  views_may_change_and_end();
  a_bad_projection_throws_in_its_turn();
  other_threads_are_heard();
  return failures == 0 ? 0 : 1;
}
