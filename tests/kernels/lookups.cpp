/// \file
/// Indices that come from data, and that may or may not lie close together.
#include "kernels/per_thread.h"

#include <cstdint>
#include <functional>

#include <sys/mman.h>

using namespace hc_test;
using namespace hc;

BOOST_AUTO_TEST_SUITE(lookups)

namespace {

constexpr int lookers = 331;

/// Each list's indices are below `size`.
std::vector<ints> index_lists(int size) {
  const std::function<int(int)> rules[] = {[](int i) { return i; },
                                           [](int i) { return std::max(i - 1, 0); },
                                           [](int i) { return i * 2 / 3; },
                                           [](int i) { return i * 2; },
                                           [](int i) { return i * 9 / 4; },
                                           [](int i) { return lookers - i; },
                                           [](int i) { return i + (i % 16 == 5 ? 20 : 0); },
                                           [](int i) { return i * 7 % 16; },
                                           [](int i) { return i * 7 % 33; },
                                           [](int i) { return i * i * 31 + 7; }};
  std::vector<ints> lists;
  for (const auto& rule : rules)
    lists.push_back(tabulate(lookers, [&](int i) { return rule(i) % size; }));
  return lists;
}

/// `look` takes the table, a thread's index from the list, and its number.
template <class T, class Table, class Look>
void check_lookups(const accelerator& target, const Table& table, const T* on_host, int size,
                   Look look) {
  for (const ints& list : index_lists(size)) {
    const array_view<const int> indices(lookers, list);
    CHECK_ELEMENTS(
        run_threads(target, lookers, [=](int i) [[hc]] { return look(table, indices[i], i); }),
        tabulate(lookers, [&](int i) { return look(on_host, list[i], i); }));
  }
}

template <class T> void fill_table(T* table, int size) {
  for (int i = 0; i < size; ++i)
    table[i] = static_cast<T>(i * 0x10301030507 + 11);
}

struct plain_and_masked {
  template <class Table> int operator()(const Table& table, int index, int i) const [[cpu, hc]] {
    const std::uint64_t sum = table[index] + (i % 3 != 0 ? table[index & 255] : 1);
    return static_cast<int>(sum ^ sum >> 32);
  }
};

template <class T> void check_tables_of(const accelerator& target) {
  for (const int size : {3, 32, 700}) {
    std::vector<T> table(size);
    fill_table(table.data(), size);
    check_lookups(target, array_view<const T>(size, table), table.data(), size, plain_and_masked());
  }
}

} // namespace

BOOST_DATA_TEST_CASE(tables_of_each_width_give_their_elements, kernel_accelerators(), target) {
  check_tables_of<std::uint8_t>(target);
  check_tables_of<std::uint16_t>(target);
  check_tables_of<std::uint32_t>(target);
  check_tables_of<std::uint64_t>(target);
}

BOOST_DATA_TEST_CASE(neighbouring_elements_come_together, kernel_accelerators(), target) {
  constexpr int size = 300;
  std::vector<std::uint32_t> words(size + 1);
  std::vector<std::uint8_t> bytes(size + 3);
  fill_table(words.data(), size + 1);
  fill_table(bytes.data(), size + 3);
  const auto in_uneven_loop = [](const auto& table, int index, int i) [[cpu, hc]] {
    unsigned sum = 0;
    for (int round = 0; round < 3 - i / 24 % 4; ++round, index = sum % size)
      sum += table[index] * 3 + table[index + 1];
    return static_cast<int>(sum);
  };
  check_lookups(target, array_view<const std::uint32_t>(size + 1, words), words.data(), size,
                in_uneven_loop);
  check_lookups(target, array_view<const std::uint8_t>(size + 3, bytes), bytes.data(), size,
                [](const auto& table, int index, int) [[cpu, hc]] {
                  const std::uint8_t* const pixel = &table[index];
                  return pixel[0] + 3 * pixel[1] + 7 * pixel[3];
                });
}

BOOST_DATA_TEST_CASE(a_table_may_be_a_part_of_a_view, kernel_accelerators(), target) {
  constexpr int size = 700;
  std::vector<std::uint32_t> table(size);
  fill_table(table.data(), size);
  check_lookups(target, array_view<const std::uint32_t>(size, table), table.data(), size,
                [](const auto& all, int index, int) [[cpu, hc]] {
                  return static_cast<int>(all[256 + (index & 255)] ^ all[40 + (index & 7)]);
                });
}

BOOST_AUTO_TEST_CASE(a_table_may_touch_unmapped_pages) {
  constexpr int page = 4096, words = page / sizeof(unsigned);
  void* const memory = mmap(nullptr, 3 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  unsigned* const usable = static_cast<unsigned*>(memory) + words;
  BOOST_TEST_REQUIRE(mprotect(usable, page, PROT_READ | PROT_WRITE) == 0);
  fill_table(usable, words);
  const accelerator cpu(L"simd");
  for (const int size : {1, 20, 100, lookers}) {
    const unsigned* const at_end = usable + words - size;
    check_lookups(cpu, at_end, at_end, size, plain_and_masked());
    check_lookups(cpu, usable, usable, size, [](const unsigned* table, int index, int) [[cpu, hc]] {
      return static_cast<int>((table - 3)[static_cast<unsigned>(index + 3)]);
    });
  }
  munmap(memory, 3 * page);
}

BOOST_DATA_TEST_CASE(a_table_in_tile_memory_shows_its_latest_values, kernel_accelerators(),
                     target) {
  constexpr int tile = 64;
  const ints list = irregular(2 * tile);
  const array_view<const int> indices(2 * tile, list);
  const array_view<int> out(2 * tile);
  parallel_for_each(target.get_default_view(), out.get_extent().tile(tile),
                    [=](tiled_index<1> t) [[hc]] {
                      tile_static int table[11];
                      int sum = 0;
                      for (int round = 1; round <= 3; ++round) {
                        if (t.local[0] < 11)
                          table[t.local[0]] = round * t.local[0] + t.tile[0];
                        t.barrier.wait();
                        sum += table[indices[t.global]];
                        t.barrier.wait();
                      }
                      out[t.global] = sum;
                    });
  CHECK_ELEMENTS(elements_of(out),
                 tabulate(2 * tile, [&](int i) { return 6 * list[i] + i / tile * 3; }));
}

BOOST_DATA_TEST_CASE(some_threads_store_to_places_that_may_follow_each_other, kernel_accelerators(),
                     target) {
  const ints keeps = irregular(lookers);
  for (const int step : {1, 2, -1}) {
    ints list(lookers, -1), start(3 * lookers, -1), expected = start;
    for (int i = 0, place = lookers; i < lookers; ++i)
      if (keeps[i] > 6 && i / 40 != 2)
        expected[list[i] = place += step] = i;
    const array_view<const int> places(lookers, list);
    ints other_start = start;
    const array_view<int> out(start), wide(other_start);
    parallel_for_each(target.get_default_view(), places.get_extent(), [=](index<1> i) [[hc]] {
      if (places[i] < 0)
        return;
      out[places[i]] = i[0];
      wide.data()[places[i] + std::int64_t{i[0] / lookers}] = i[0];
    });
    CHECK_ELEMENTS(elements_of(out), expected);
    CHECK_ELEMENTS(elements_of(wide), expected);
  }
}

BOOST_AUTO_TEST_SUITE_END()
