/// \file
/// Hands each tile of a launch the sum of all earlier tiles, so that a scan needs only one pass.
///
/// Each tile posts its own sum, except that every `span`-th one posts the sum up to its end. A tile
/// waits for the latest of those and for the tiles since. It never takes a short cut that happens
/// to be ready, so a sum of floats has the same bits in every run.
#pragma once

#include <hcamp/core/detail/algorithms/across_tile.h>
#include <hcamp/core/detail/algorithms/elementwise.h>

#pragma GCC visibility push(hidden)
namespace hcamp {
namespace detail {
namespace algorithms {

template <class T, int Threads> class chain {
public:
  chain(const site& on, int tiles) : posts_(on.scratch<std::uint64_t>(tiles * words)) {
    if (tiles > 1)
      algorithms::clear(on, posts_);
  }

  /// All threads of each tile call this once. The first tile gets `own` back.
  template <class Operation>
  HCAMP_AMP T sum_before(const member& me, const T& own, const Operation& operation) const {
    const bool is_link = me.tile % span == 0;
    if (me.thread == 0 && (me.tile == 0 || !is_link))
      post(me.tile, own);
    if (me.tile == 0)
      return own;
    wait_for_tile();
    const int link = (me.tile - 1) / span * span;
    cell<T> posted;
    if (link + me.thread < me.tile)
      await(link + me.thread, posted.value);
    const T before =
        algorithms::reduce_across<Threads>(me.thread, me.tile - link, posted.value, operation);
    if (me.thread == 0 && is_link)
      post(me.tile, algorithms::call<T>(operation, before, own));
    return before;
  }

private:
  static constexpr int span = Threads;
  // Each word of a sum travels beside a flag of its own, which saves the fences.
  static constexpr int words = (sizeof(T) + 3) / 4;

  HCAMP_AMP void post(int tile, const T& sum) const {
    std::uint32_t parts[words] = {};
    __builtin_memcpy(parts, __builtin_addressof(sum), sizeof(T));
    for (int word = 0; word < words; ++word)
      __atomic_store_n(&posts_[tile * words + word], std::uint64_t{1} << 32 | parts[word],
                       __ATOMIC_RELAXED);
  }

  HCAMP_AMP void await(int tile, T& sum) const {
    std::uint32_t parts[words];
    for (int word = 0; word < words; ++word) {
      std::uint64_t seen = 0;
      while (seen == 0)
        seen = __atomic_load_n(&posts_[tile * words + word], __ATOMIC_RELAXED);
      parts[word] = static_cast<std::uint32_t>(seen);
    }
    __builtin_memcpy(static_cast<void*>(__builtin_addressof(sum)), parts, sizeof(T));
  }

  view<std::uint64_t> posts_;
};

} // namespace algorithms
} // namespace detail
} // namespace hcamp
#pragma GCC visibility pop
