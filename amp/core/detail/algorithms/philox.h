/// \file
/// Random numbers for kernels and the host.
#pragma once

#include <hcamp/core/detail/restrictions.h>

#include <cstdint>
#include <type_traits>

// Each operation below is rounded by itself, as IEEE 754 says, so all accelerators agree.
#pragma float_control(precise, on, push)
#pragma clang fp contract(off)

namespace hcamp {
namespace detail {

/// The logarithm of a normal number, as twice the series of atanh((x - 1) / (x + 1)).
template <class Real, class Bits> HCAMP_CPU_AMP Real reproducible_log(Real x) {
  constexpr int fraction_bits = sizeof(Real) == 4 ? 23 : 52;
  constexpr Real root_of_half = static_cast<Real>(0.7071067811865476);
  const Bits bits = __builtin_bit_cast(Bits, x);
  const Bits exponent = (bits - __builtin_bit_cast(Bits, root_of_half)) >> fraction_bits;
  const Real near_one = __builtin_bit_cast(Real, bits - exponent * (Bits{1} << fraction_bits));
  const Real ratio = (near_one - 1) / (near_one + 1);
  Real sum = 0;
#pragma unroll
  for (int power = sizeof(Real) == 4 ? 9 : 21; power > 0; power -= 2)
    sum = sum * (ratio * ratio) + static_cast<Real>(2.0 / power);
  return static_cast<Real>(static_cast<int>(exponent)) * static_cast<Real>(0.6931471805599453) +
         ratio * sum;
}

/// Taylor's series, for an angle of up to a quarter turn.
template <class Real> HCAMP_CPU_AMP Real reproducible_sin(Real x) {
  Real sum = 1;
#pragma unroll
  for (int power = sizeof(Real) == 4 ? 13 : 21; power > 1; power -= 2)
    sum = 1 - sum * (x * x * static_cast<Real>(1.0 / (power * (power - 1))));
  return x * sum;
}

} // namespace detail

/// The counter-based generator Philox4x32-10. It costs nothing to start, so give each thread one
/// with a `stream` of its own. Its values have the same bits on the host and on every accelerator.
class philox {
public:
  /// `seed` is the key. The counter has `block` in its low half and `stream` in its high half, and
  /// each block gives four words.
  HCAMP_CPU_AMP explicit philox(std::uint64_t seed, std::uint64_t stream = 0,
                                std::uint64_t block = 0)
      : seed_(seed), stream_(stream), block_(block) {}

  /// The next word.
  HCAMP_CPU_AMP std::uint32_t operator()() {
    if (left_ == 0)
      encrypt_next_block();
    const std::uint32_t next = words_[0];
    words_[0] = words_[1];
    words_[1] = words_[2];
    words_[2] = words_[3];
    --left_;
    return next;
  }

  /// At least 0 and below 1. A float takes one word, and a double two.
  template <class Real = float> HCAMP_CPU_AMP Real uniform() {
    static_assert(std::is_same<Real, float>::value || std::is_same<Real, double>::value,
                  "philox gives values of type float or double");
    const Real high = static_cast<Real>(static_cast<int>((*this)() >> 8)) / (1 << 24);
    if (sizeof(Real) == 4)
      return high;
    return high + static_cast<Real>(static_cast<int>((*this)() >> 3)) / (1 << 24) / (1 << 29);
  }

  /// With the mean 0 and the variance 1, by Box and Muller's method from two uniform values.
  template <class Real = float> HCAMP_CPU_AMP Real normal() {
    using bits = typename std::conditional<sizeof(Real) == 4, std::int32_t, std::int64_t>::type;
    const Real square = -2 * detail::reproducible_log<Real, bits>(1 - uniform<Real>());
    const Real half_turns = uniform<Real>() - static_cast<Real>(0.5);
    return __builtin_elementwise_sqrt(square) *
           detail::reproducible_sin(half_turns * static_cast<Real>(3.141592653589793));
  }

private:
  HCAMP_CPU_AMP void encrypt_next_block() {
    words_[0] = static_cast<std::uint32_t>(block_);
    words_[1] = static_cast<std::uint32_t>(block_ >> 32);
    words_[2] = static_cast<std::uint32_t>(stream_);
    words_[3] = static_cast<std::uint32_t>(stream_ >> 32);
#pragma unroll
    for (std::uint32_t round = 0; round < 10; ++round) {
      const std::uint64_t first = std::uint64_t{0xD2511F53} * words_[0];
      const std::uint64_t second = std::uint64_t{0xCD9E8D57} * words_[2];
      words_[0] = static_cast<std::uint32_t>(second >> 32) ^ words_[1] ^
                  (static_cast<std::uint32_t>(seed_) + round * 0x9E3779B9);
      words_[1] = static_cast<std::uint32_t>(second);
      words_[2] = static_cast<std::uint32_t>(first >> 32) ^ words_[3] ^
                  (static_cast<std::uint32_t>(seed_ >> 32) + round * 0xBB67AE85);
      words_[3] = static_cast<std::uint32_t>(first);
    }
    ++block_;
    left_ = 4;
  }

  std::uint64_t seed_;
  std::uint64_t stream_;
  std::uint64_t block_;
  std::uint32_t words_[4] = {};
  int left_ = 0;
};

} // namespace hcamp

#pragma float_control(pop)
