/// \file
/// Sorts numbers by one byte in each pass, from the lowest up.
///
/// Each tile has one stretch of the keys. A first launch counts the digits of each stretch, and a
/// second moves the keys to the places that follow from the counts.
#pragma once

#include <hcamp/core/detail/algorithms/block_sort.h>
#include <hcamp/core/detail/algorithms/elementwise.h>
#include <hcamp/core/detail/algorithms/payload.h>

#pragma GCC visibility push(hidden)
namespace hcamp {
namespace detail {
namespace algorithms {

/// One digit of an unsigned number that has the order of a key. `Bits` holds the key's bytes.
template <class Bits, bool IsFloat> struct key_digit {
  static constexpr Bits sign = Bits{1} << (8 * sizeof(Bits) - 1);
  static constexpr Bits ones = static_cast<Bits>(~Bits{0});

  HCAMP_AMP int operator()(Bits key) const { return ordered(key) >> shift & (digits - 1); }

  /// Both zeros of a float have one place, and so have all NaNs.
  HCAMP_AMP Bits ordered(Bits key) const {
    if (!IsFloat)
      return key ^ flipped;
    constexpr Bits infinity = static_cast<Bits>(sizeof(Bits) == 4 ? 0xFFULL << 23 : 0x7FFULL << 52);
    const Bits size = key & ~sign;
    return size > infinity ? ones : (key == size ? sign + size : sign - size) ^ flipped;
  }

  /// A key that no other follows.
  HCAMP_AMP Bits last_key() const { return IsFloat ? ones : ones ^ flipped; }

  Bits flipped;
  int shift;
};

/// How often each digit occurs in each tile's stretch, and in each group of those. With the groups,
/// a tile can find its own places from few counts, which saves a launch.
struct digit_counts {
  static constexpr int group = 32;

  HCAMP_AMP void record(int tile, int digit, int count) const {
    of_tiles[tile * digits + digit] = count;
    __atomic_fetch_add(&of_groups[tile / group * digits + digit], count, __ATOMIC_RELAXED);
  }

  HCAMP_AMP int before(int tile, int digit) const {
    return sum(of_groups, 0, tile / group, digit) +
           sum(of_tiles, tile / group * group, tile, digit);
  }

  HCAMP_AMP int total(int digit) const {
    return sum(of_groups, 0, of_groups.size() / digits, digit);
  }

  HCAMP_AMP static int sum(const view<int>& counts, int first, int last, int digit) {
    int found = 0;
#pragma unroll 8
    for (int i = first; i < last; ++i)
      found += counts[i * digits + digit];
    return found;
  }

  view<int> of_tiles;
  view<int> of_groups;
};

/// What both launches of a pass know.
template <class Bits, bool IsFloat> struct radix_pass {
  HCAMP_AMP int end_of(int tile) const {
    return lesser(tile * stretch, keys.size() - stretch) + stretch;
  }

  view<Bits> keys;
  int stretch;
  key_digit<Bits, IsFloat> digit_of;
  digit_counts counts;
};

template <class Shape, class Pass> struct count_digits_kernel {
  HCAMP_AMP void operator()(const member& me) const {
    tile_static int seen[digits];
    for (int digit = me.thread; digit < digits; digit += Shape::threads)
      seen[digit] = 0;
    wait_for_tile();
    const int end = pass.end_of(me.tile);
    int i = me.tile * pass.stretch + me.thread;
    // The loads of a batch are under way together.
    constexpr int batch = 8;
    for (; i + (batch - 1) * Shape::threads < end; i += batch * Shape::threads) {
      int found[batch];
      for (int k = 0; k < batch; ++k)
        found[k] = pass.digit_of(pass.keys[i + k * Shape::threads]);
      for (const int digit : found)
        __atomic_fetch_add(&seen[digit], 1, __ATOMIC_RELAXED);
    }
    for (; i < end; i += Shape::threads)
      __atomic_fetch_add(&seen[pass.digit_of(pass.keys[i])], 1, __ATOMIC_RELAXED);
    wait_for_tile();
    for (int digit = me.thread; digit < digits; digit += Shape::threads)
      pass.counts.record(me.tile, digit, seen[digit]);
  }

  Pass pass;
};

template <class Shape, class Bits, bool IsFloat, class Payload> struct scatter_kernel {
  HCAMP_AMP void operator()(const member& me) const {
    // Where the tile's next key with each digit belongs.
    tile_static int places[digits];
    constexpr int own = digits / Shape::threads;
    int sum = 0;
    for (int digit = me.thread * own; digit < (me.thread + 1) * own; ++digit) {
      places[digit] = sum + pass.counts.before(me.tile, digit);
      sum += pass.counts.total(digit);
    }
    const int before = algorithms::count_before<Shape::threads>(me.thread, sum);
    for (int digit = me.thread * own; digit < (me.thread + 1) * own; ++digit)
      places[digit] += before;
    scatter(Shape(), me, places);
  }

  template <int Items>
  HCAMP_AMP void scatter(cpu_shape<Items>, const member& me, int* places) const {
    const int end = pass.end_of(me.tile);
#pragma unroll 4
    for (int from = me.tile * pass.stretch; from < end; ++from) {
      const Bits key = pass.keys[from];
      move(key, from, places[pass.digit_of(key)]++);
    }
  }

  /// Several threads sort a block at a time, which ranks its keys and makes their stores adjacent.
  template <int Items>
  HCAMP_AMP void scatter(shape<gpu_member, digits, Items>, const member& me, int* places) const {
    tile_static unsigned block[Shape::elements];
    const auto digit_in = [&](unsigned entry) HCAMP_AMP {
      return entry_is_key ? pass.digit_of(static_cast<Bits>(entry)) : static_cast<int>(entry >> 16);
    };
    const int end = pass.end_of(me.tile);
    for (int first = me.tile * pass.stretch; first < end; first += Shape::elements) {
      Shape::across(me, end - first,
                    [&](int i) HCAMP_AMP { block[i] = entry_of(pass.keys[first + i], i); });
      for (int i = end - first + me.thread; i < Shape::elements; i += digits)
        block[i] = entry_of(pass.digit_of.last_key(), i);
      wait_for_tile();
      const int start = algorithms::sort_block<Shape>(me, block, digit_in);
      places[me.thread] -= start;
      wait_for_tile();
      Shape::across(me, end - first, [&](int i) HCAMP_AMP {
        const unsigned entry = block[i];
        const int from = first + static_cast<int>(entry & 0xFFFF);
        move(entry_is_key ? static_cast<Bits>(entry) : pass.keys[from], from,
             places[digit_in(entry)] + i);
      });
      wait_for_tile();
      // Where one digit starts, the one before it ends.
      places[(me.thread + digits - 1) % digits] += me.thread == 0 ? +Shape::elements : start;
    }
  }

  /// An entry of a block is a key if that is all that moves, and else its digit and its place.
  static constexpr bool entry_is_key = sizeof(Bits) <= 4 && std::is_empty<Payload>::value;

  HCAMP_AMP unsigned entry_of(Bits key, int place) const {
    return entry_is_key ? static_cast<unsigned>(key) : pass.digit_of(key) << 16 | place;
  }

  HCAMP_AMP void move(Bits key, int from, int to) const {
    sorted[to] = key;
    values.move(from, to);
  }

  radix_pass<Bits, IsFloat> pass;
  view<Bits> sorted;
  Payload values;
};

/// A stretch is a whole number of blocks, each with the shape's number of elements.
template <class Shape, bool IsFloat, class Bits, class Payload>
void radix_sort_in(const site& on, const view<Bits>& keys, Bits flipped, const Payload& values,
                   int tiles_for_a_unit) {
  // An even number of passes ends where the keys started.
  constexpr int passes = greater<int>(sizeof(Bits), 2);
  const int blocks = pieces_of(keys.size(), Shape::elements);
  const int stretch = pieces_of(blocks, tiles_for_a_unit * on.compute_units()) * Shape::elements;
  const int tiles = pieces_of(keys.size(), stretch);
  const int group_counts = pieces_of(tiles, digit_counts::group) * digits;
  const view<int> groups = on.scratch<int>(passes * group_counts);
  algorithms::clear(on, groups);

  using pass_type = radix_pass<Bits, IsFloat>;
  scatter_kernel<Shape, Bits, IsFloat, Payload> scatter = {
      {keys, stretch, {flipped, 0}, {on.scratch<int>(tiles * digits), groups}},
      on.scratch<Bits>(keys.size()),
      values};
  for (int number = 0; number < passes; ++number) {
    pass_type& pass = scatter.pass;
    pass.digit_of.shift = number * digit_bits;
    pass.counts.of_groups = groups.section(number * group_counts, group_counts);
    on.launch_tiles<Shape>(tiles, count_digits_kernel<Shape, pass_type>{pass});
    on.launch_tiles<Shape>(tiles, scatter);
    std::swap(pass.keys, scatter.sorted);
    scatter.values.turn();
  }
}

template <class T>
using bits_of = typename std::conditional<
    sizeof(T) <= 2, typename std::conditional<sizeof(T) == 1, std::uint8_t, std::uint16_t>::type,
    typename std::conditional<sizeof(T) == 4, std::uint32_t, std::uint64_t>::type>::type;

/// Integers of one size share their kernels, in either order.
template <class Key, class Payload>
void radix_sort(const site& on, const view<Key>& keys, const Payload& values, bool descends) {
  using bits = bits_of<Key>;
  constexpr bool is_float = std::is_floating_point<Key>::value;
  using digit = key_digit<bits, is_float>;
  const bits flipped =
      (descends ? digit::ones : 0) ^ (std::is_signed<Key>::value && !is_float ? digit::sign : 0);
  const view<bits> raw = keys.template reshaped<bits>(keys.storage.extent);
  if (on.is_cpu())
    algorithms::radix_sort_in<cpu_shape<8192>, is_float>(on, raw, flipped, values, 4);
  else
    algorithms::radix_sort_in<gpu_shape<digits, 23>, is_float>(on, raw, flipped, values, 12);
}

} // namespace algorithms
} // namespace detail
} // namespace hcamp
#pragma GCC visibility pop
