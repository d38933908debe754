#include "backends/cpu/accumulation_steps.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <functional>
#include <limits>

namespace hcamp::detail::cpu {
namespace {

/// Calls `work` with the operation's identity and the operation, both on the elements' bits.
template <class Bits, class Real, class Work> void with_operation(unsigned operation, Work work) {
  using Signed = std::make_signed_t<Bits>;
  const auto on = [&]<class Number>(Number identity, auto combine) {
    work(std::bit_cast<Bits>(identity), [combine](Bits left, Bits right) {
      return std::bit_cast<Bits>(
          combine(std::bit_cast<Number>(left), std::bit_cast<Number>(right)));
    });
  };
  constexpr Real not_a_number = std::numeric_limits<Real>::quiet_NaN();
  switch (static_cast<hcamp_accumulation>(operation)) {
  case HCAMP_ACCUMULATE_SUM:
    return on(Bits{0}, std::plus());
  case HCAMP_ACCUMULATE_AND:
    return on(~Bits{0}, std::bit_and());
  case HCAMP_ACCUMULATE_OR:
    return on(Bits{0}, std::bit_or());
  case HCAMP_ACCUMULATE_XOR:
    return on(Bits{0}, std::bit_xor());
  case HCAMP_ACCUMULATE_MIN:
    return on(std::numeric_limits<Signed>::max(), std::ranges::min);
  case HCAMP_ACCUMULATE_MAX:
    return on(std::numeric_limits<Signed>::min(), std::ranges::max);
  case HCAMP_ACCUMULATE_UNSIGNED_MIN:
    return on(~Bits{0}, std::ranges::min);
  case HCAMP_ACCUMULATE_UNSIGNED_MAX:
    return on(Bits{0}, std::ranges::max);
  case HCAMP_ACCUMULATE_REAL_SUM:
    return on(-Real{0}, std::plus());
  case HCAMP_ACCUMULATE_REAL_MIN:
    return on(not_a_number, [](Real left, Real right) { return std::fmin(left, right); });
  case HCAMP_ACCUMULATE_REAL_MAX:
    return on(not_a_number, [](Real left, Real right) { return std::fmax(left, right); });
  }
}

template <class Work> void with_operation(const hcamp_accumulator& kind, Work work) {
  if (kind.element_bytes == sizeof(float))
    with_operation<std::uint32_t, float>(kind.operation, work);
  else
    with_operation<std::uint64_t, double>(kind.operation, work);
}

} // namespace

void clear_copy(const hcamp_accumulator& kind, std::span<std::byte> copy) {
  with_operation(kind, [&]<class Bits>(Bits identity, auto /*combine*/) {
    std::fill_n(reinterpret_cast<Bits*>(copy.data()), copy.size() / sizeof(Bits), identity);
  });
}

void merge_copy(const hcamp_accumulator& kind, std::span<const std::byte> copy, std::byte* into,
                bool atomically) {
  with_operation(kind, [&]<class Bits>(Bits identity, auto combine) {
    const auto* const updates = reinterpret_cast<const Bits*>(copy.data());
    auto* const totals = reinterpret_cast<Bits*>(into);
    const std::size_t count = copy.size() / sizeof(Bits);
    if (!atomically) {
      // An element without updates may be a member of another type, whose bits must stay.
      std::transform(totals, totals + count, updates, totals, [&](Bits total, Bits update) {
        const Bits combined = combine(total, update);
        return update != identity ? combined : total;
      });
      return;
    }
    for (std::size_t element = 0; element < count; ++element) {
      if (updates[element] == identity)
        continue;
      const std::atomic_ref total(totals[element]);
      Bits seen = total.load(std::memory_order_relaxed);
      while (!total.compare_exchange_weak(seen, combine(seen, updates[element]))) {
      }
    }
  });
}

} // namespace hcamp::detail::cpu
