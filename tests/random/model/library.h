/// \file
/// As much of both dialects as generated kernels use, with no part of hcamp involved.
#pragma once

#include "random/harness/trial.h"
#include "random/model/threads.h"
#include "random/model/views.h"

#include <bit>
#include <cmath>
#include <cstring>

#define restrict(...)
// Tiles run one after the other.
#define tile_static static
#define EACH_TRIP const trip this_trip(__LINE__)
#define IN_STEP exchange(0, __LINE__)
#define MAY_STRAY may_stray = true

namespace random_kernels::on_model {

struct accelerator_view {};

inline accelerator_view view_for(const trial&) {
  may_stray = false;
  return {};
}
inline std::vector<std::wstring> accelerator_paths() { return {}; }

struct tile_barrier {
  void wait() const { wait_for_tile(); }
  void wait_with_all_memory_fence() const { wait(); }
  void wait_with_global_memory_fence() const { wait(); }
  void wait_with_tile_static_memory_fence() const { wait(); }
};

inline void all_memory_fence(tile_barrier) {}
inline void global_memory_fence(tile_barrier) {}
inline void tile_static_memory_fence(tile_barrier) {}

template <int N> struct tiled_thread {
  index<N> global, tile, local, tile_origin, tile_dim;
  tile_barrier barrier;
};

#ifdef RANDOM_AMP
template <int D0, int D1 = 0, int D2 = 0> using tiled_index = tiled_thread<1 + (D1 > 0) + (D2 > 0)>;
#else
template <int N> using tiled_index = tiled_thread<N>;
#endif

template <int N> triple triple_of(index<N> lengths) {
  return {N > 2 ? lengths[0] : 1, N > 1 ? lengths[N - 2] : 1, lengths[N - 1]};
}

template <int N> index<N> index_of(triple place) { return index<N>(place.x); }
template <> inline index<2> index_of(triple place) { return index<2>(place.y, place.x); }
template <> inline index<3> index_of(triple place) { return index<3>(place.z, place.y, place.x); }

// The kernel's type is erased first, so that little is compiled for each.
template <int N> using untiled_kernel = std::type_identity_t<std::function<void(index<N>)>>;
template <int N> using tiled_kernel = std::type_identity_t<std::function<void(tiled_thread<N>)>>;

template <int N>
void parallel_for_each(accelerator_view, extent<N> domain, const untiled_kernel<N>& kernel) {
  run_untiled(triple_of(domain),
              [&](const thread_position& at) { kernel(index_of<N>(at.global)); });
}

template <int N>
void parallel_for_each(accelerator_view, tiled_domain<N> domain, const tiled_kernel<N>& kernel) {
  run_tiled(triple_of(domain.lengths), triple_of(domain.sizes), [&](const thread_position& at) {
    kernel({index_of<N>(at.global),
            index_of<N>(at.tile),
            index_of<N>(at.local),
            index_of<N>(at.origin),
            index_of<N>(at.tile_lengths),
            {}});
  });
}

template <class T> using same = std::type_identity_t<T>;

/// A thread that changes nothing may be waiting.
template <class T> T atomic_exchange(T* cell, same<T> value) {
  const T old = *cell;
  *cell = value;
  if (old == value)
    give_way();
  return old;
}

template <class T> bool atomic_compare_exchange(T* cell, T* expected, same<T> value) {
  const T wanted = *expected;
  *expected = atomic_exchange(cell, *cell == wanted ? value : *cell);
  return *expected == wanted;
}

template <class T> using wrapping = std::conditional_t<std::is_same_v<T, i32>, u32, T>;

#define MODEL_ATOMIC(name, result)                                                                 \
  template <class T> T atomic_fetch_##name(T* cell, same<T> value) {                               \
    return atomic_exchange(cell, T(result));                                                       \
  }
MODEL_ATOMIC(add, wrapping<T>(*cell) + value)
MODEL_ATOMIC(sub, wrapping<T>(*cell) - value)
MODEL_ATOMIC(min, least(*cell, value))
MODEL_ATOMIC(max, greatest(*cell, value))
MODEL_ATOMIC(and, value&* cell)
MODEL_ATOMIC(or, value | *cell)
MODEL_ATOMIC(xor, value ^ *cell)
template <class T> T atomic_fetch_inc(T* cell) { return atomic_fetch_add(cell, 1); }
template <class T> T atomic_fetch_dec(T* cell) { return atomic_fetch_sub(cell, 1); }

#define MODEL_LINE int line = __builtin_LINE()

inline int __lane_id() { return own_lane(); }

inline u64 __ballot(int predicate, MODEL_LINE) {
  u64 votes = 0;
  for (int lane = 0; const u64 vote : exchange(u64{predicate != 0}, line).values)
    votes |= vote << lane++;
  return votes;
}
inline int __any(int predicate, MODEL_LINE) { return __ballot(predicate, line) != 0; }
inline int __all(int predicate, MODEL_LINE) { return __ballot(predicate == 0, line) == 0; }
inline unsigned __activelanecount_u32_b1(unsigned predicate, MODEL_LINE) {
  return std::popcount(__ballot(predicate != 0, line));
}
inline unsigned __activelaneid_u32(MODEL_LINE) {
  return std::popcount(exchange(0, line).active % (u64{1} << own_lane()));
}

template <class T> T read_lane(T value, int lane, int line) {
  u64 bits = 0;
  std::memcpy(&bits, &value, sizeof value);
  bits = exchange(bits, line).values.at(lane);
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

template <class T> auto __shfl(T value, int source, int width = 64, MODEL_LINE) {
  return read_lane(+value, own_lane() / width * width + unsigned(source) % width, line);
}
template <class T> auto __shfl_up(T value, unsigned delta, int width = 64, MODEL_LINE) {
  return read_lane(+value, own_lane() - (own_lane() % width >= delta ? delta : 0), line);
}
template <class T> auto __shfl_down(T value, unsigned delta, int width = 64, MODEL_LINE) {
  return read_lane(+value, own_lane() + (own_lane() % width + delta < width ? delta : 0), line);
}
template <class T> auto __shfl_xor(T value, int mask, int width = 64, MODEL_LINE) {
  const int source = own_lane() ^ mask;
  return read_lane(+value, source / width > own_lane() / width ? own_lane() : source, line);
}

/// Computed in long double, and so all but correctly rounded.
namespace precise_math {
#define MODEL_MATH(name)                                                                           \
  template <class Real, class... Rest> Real name(Real first, Rest... rest) {                       \
    return Real(std::name(static_cast<long double>(first), rest...));                              \
  }
// clang-format off
MODEL_MATH(acos) MODEL_MATH(asin) MODEL_MATH(asinh) MODEL_MATH(atan) MODEL_MATH(atan2)
MODEL_MATH(atanh) MODEL_MATH(cbrt) MODEL_MATH(ceil) MODEL_MATH(cos) MODEL_MATH(cosh) MODEL_MATH(erf)
MODEL_MATH(erfc) MODEL_MATH(exp) MODEL_MATH(exp2) MODEL_MATH(expm1) MODEL_MATH(fabs)
MODEL_MATH(floor) MODEL_MATH(fma) MODEL_MATH(fmax) MODEL_MATH(fmin) MODEL_MATH(fmod)
MODEL_MATH(hypot) MODEL_MATH(ldexp) MODEL_MATH(log) MODEL_MATH(log10) MODEL_MATH(log1p)
MODEL_MATH(log2) MODEL_MATH(nearbyint) MODEL_MATH(pow) MODEL_MATH(round) MODEL_MATH(sin)
MODEL_MATH(sinh) MODEL_MATH(sqrt) MODEL_MATH(tan) MODEL_MATH(tanh) MODEL_MATH(trunc)
    // clang-format on
    template <class Real>
    Real rsqrt(Real value) {
  return Real(1 / std::sqrt(static_cast<long double>(value)));
}
} // namespace precise_math

namespace fast_math = precise_math;

} // namespace random_kernels::on_model
