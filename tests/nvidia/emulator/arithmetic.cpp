#include "arithmetic.h"

#include <algorithm>
#include <bit>
#include <cfenv>
#include <cmath>

namespace ptx {
namespace {

using wide = __int128;

/// Where PTX leaves a result undefined.
constexpr word rubbish = 0x5ca1ab1e5ca1ab1e;

wide integer_of(data_type type, word value) {
  return type.kind == 's' ? wide(std::int64_t(type.of(value))) : wide(type.of(value));
}

long double real_of(const instruction& step, data_type type, word value) {
  if (type.bits == 16)
    return std::bit_cast<_Float16>(std::uint16_t(value));
  if (type.bits == 64)
    return std::bit_cast<double>(value);
  const auto real = std::bit_cast<float>(std::uint32_t(value));
  return step.has(modifier::ftz) && std::fpclassify(real) == FP_SUBNORMAL ? real * 0 : real;
}

template <class Real> word bits_of(const instruction& step, Real value) {
  if (step.has(modifier::sat))
    value = value > 0 ? std::min<Real>(value, 1) : 0;
  if (step.type.bits == 16)
    return std::bit_cast<std::uint16_t>(_Float16(value));
  if (step.type.bits == 64)
    return std::bit_cast<word>(double(value));
  const auto real = float(value);
  return std::bit_cast<std::uint32_t>(
      step.has(modifier::ftz) && std::fpclassify(real) == FP_SUBNORMAL ? real * 0 : real);
}

template <class Number> bool compare(const instruction& step, Number a, Number b) {
  using enum modifier;
  if (a < b)
    return step.has(lt) || step.has(le) || step.has(ne) || step.has(ltu) || step.has(leu) ||
           step.has(neu) || step.has(num);
  if (a > b)
    return step.has(gt) || step.has(ge) || step.has(ne) || step.has(gtu) || step.has(geu) ||
           step.has(neu) || step.has(num);
  if (a == b)
    return step.has(eq) || step.has(le) || step.has(ge) || step.has(equ) || step.has(leu) ||
           step.has(geu) || step.has(num);
  return step.has(equ) || step.has(neu) || step.has(ltu) || step.has(leu) || step.has(gtu) ||
         step.has(geu) || step.has(nan);
}

word convert(const instruction& step, word value) {
  const data_type to = step.type, from = step.source_type;
  if (from.kind != 'f' && to.kind != 'f' && !step.has(modifier::sat))
    return to.of(from.of(value));
  long double real = from.kind == 'f' ? real_of(step, from, value) : integer_of(from, value);
  real = step.has(modifier::rni)   ? std::nearbyint(real)
         : step.has(modifier::rzi) ? std::trunc(real)
         : step.has(modifier::rmi) ? std::floor(real)
         : step.has(modifier::rpi) ? std::ceil(real)
                                   : real;
  if (to.kind == 'f')
    return bits_of(step, real);
  const long double end = std::ldexp(1.0L, int(to.bits) - (to.kind == 's' ? 1 : 0));
  return std::isnan(real) ? 0 : word(wide(std::clamp(real, to.kind == 's' ? -end : 0, end - 1)));
}

/// Approximate instructions are as exact as the host's functions.
template <class Real> Real compute_real(const instruction& step, const sources& from) {
  const auto [a, b, c] =
      std::array{Real(real_of(step, step.type, from[0])), Real(real_of(step, step.type, from[1])),
                 Real(real_of(step, step.type, from[2]))};
  switch (step.what) {
    // clang-format off
  case operation::abs: return std::fabs(a);
  case operation::add: return a + b;
  case operation::copysign: return std::copysign(b, a);
  case operation::cos: return std::cos(a);
  case operation::div: return a / b;
  case operation::ex2: return std::exp2(a);
  case operation::fma: case operation::mad: return std::fma(a, b, c);
  case operation::lg2: return std::log2(a);
  case operation::max: return a == b && std::signbit(a) ? b : std::fmax(a, b);
  case operation::min: return a == b && std::signbit(b) ? b : std::fmin(a, b);
  case operation::mul: return a * b;
  case operation::neg: return -a;
  case operation::rcp: return 1 / a;
  case operation::rsqrt: return 1 / std::sqrt(static_cast<long double>(a));
  case operation::sin: return std::sin(a);
  case operation::sqrt: return std::sqrt(a);
  case operation::sub: return a - b;
  default: throw fault("this operation is not emulated for floating point");
    // clang-format on
  }
}

/// Out of line, so that it stays between the changes of the rounding mode.
[[gnu::noinline]] word compute_rounded(const instruction& step, const sources& from) {
  if (step.what == operation::cvt)
    return convert(step, from[0]);
  return step.type.bits == 32 ? bits_of(step, compute_real<float>(step, from))
                              : bits_of(step, compute_real<double>(step, from));
}

word low_bits(word count) { return count >= 64 ? ~word{0} : (word{1} << count) - 1; }

word extract_field(data_type type, word value, word start, word length) {
  if (length == 0)
    return 0;
  const auto shifted = word(integer_of(type, value) >> std::min<word>(start, 64));
  return data_type{type.kind, unsigned(std::min<word>(length, 64))}.of(shifted);
}

word permute_bytes(word bytes, word selectors) {
  word result = 0;
  for (int place = 0; place < 4; ++place, selectors >>= 4) {
    const auto chosen = std::int8_t(bytes >> 8 * (selectors & 7));
    result |= word(std::uint8_t((selectors & 8) != 0 ? chosen >> 7 : chosen)) << 8 * place;
  }
  return result;
}

word product(const instruction& step, wide a, wide b) {
  const auto whole = static_cast<unsigned __int128>(a) * static_cast<unsigned __int128>(b);
  return word(step.has(modifier::hi) ? whole >> step.type.bits : whole);
}

word compute_integer(const instruction& step, const sources& from, bool& carry) {
  const data_type type = step.type, plain{'u', type.bits};
  const wide a = integer_of(type, from[0]), b = integer_of(type, from[1]);
  const auto sum = [&](word left, word right, int sign, bool carried) {
    if (step.has(modifier::wide))
      return left + right;
    const wide exact = wide(plain.of(left)) + sign * (wide(plain.of(right)) + int(carried));
    if (step.has(modifier::cc))
      carry = exact >> type.bits != 0;
    return word(exact);
  };
  const word distance = std::min<word>(std::uint32_t(from[1]), type.bits);
  const word pair = from[1] << 32 | std::uint32_t(from[0]);
  switch (step.what) {
    // clang-format off
  case operation::abs: return word(a < 0 ? -a : a);
  case operation::add: return sum(from[0], from[1], 1, false);
  case operation::addc: return sum(from[0], from[1], 1, carry);
  case operation::bfe: return extract_field(type, from[0], from[1] & 255, from[2] & 255);
  case operation::bit_and: return from[0] & from[1];
  case operation::bit_not: return ~from[0];
  case operation::bit_or: return from[0] | from[1];
  case operation::bit_xor: return from[0] ^ from[1];
  case operation::clz: return type.bits - std::bit_width(word(a));
  case operation::div: return b == 0 ? rubbish : word(a / b);
  case operation::mad: return sum(product(step, a, b), from[2], 1, false);
  case operation::madc: return sum(product(step, a, b), from[2], 1, carry);
  case operation::max: return word(std::max(a, b));
  case operation::min: return word(std::min(a, b));
  case operation::mul: return product(step, a, b);
  case operation::neg: return -from[0];
  case operation::popc: return std::popcount(word(a));
  case operation::prmt: return permute_bytes(pair, from[2]);
  case operation::rem: return b == 0 ? rubbish : word(a % b);
  case operation::shl: return distance == 64 ? 0 : from[0] << distance;
  case operation::shr: return word(a >> distance);
  case operation::sub: return sum(from[0], from[1], -1, false);
  case operation::subc: return sum(from[0], from[1], -1, carry);
    // clang-format on
  case operation::bfi: {
    const word start = from[2] & 255, field = low_bits(from[3] & 255) << start % 64;
    return start >= type.bits ? from[1] : (from[1] & ~field) | (from[0] << start & field);
  }
  case operation::brev: {
    word reversed = 0;
    for (unsigned bit = 0; bit < type.bits; ++bit)
      reversed = reversed << 1 | (from[0] >> bit & 1);
    return reversed;
  }
  case operation::shf: {
    const word by = step.has(modifier::wrap) ? from[2] & 31 : std::min<word>(plain.of(from[2]), 32);
    return step.has(modifier::l) ? pair << by >> 32 : pair >> by;
  }
  default:
    throw fault("this operation is not emulated for integers");
  }
}

} // namespace

word compute(const instruction& step, const sources& from, bool& carry) {
  const data_type type = step.type;
  if (step.what == operation::selp)
    return (from[2] & 1) != 0 ? from[0] : from[1];
  if (step.what == operation::setp)
    return word{type.kind == 'f'
                    ? compare(step, real_of(step, type, from[0]), real_of(step, type, from[1]))
                    : compare(step, integer_of(type, from[0]), integer_of(type, from[1]))};
  if (step.what != operation::cvt && type.kind != 'f')
    return compute_integer(step, from, carry);
  const int mode = step.has(modifier::rz)   ? FE_TOWARDZERO
                   : step.has(modifier::rm) ? FE_DOWNWARD
                   : step.has(modifier::rp) ? FE_UPWARD
                                            : FE_TONEAREST;
  if (mode == FE_TONEAREST)
    return compute_rounded(step, from);
  std::fesetround(mode);
  const word result = compute_rounded(step, from);
  std::fesetround(FE_TONEAREST);
  return result;
}

word updated(const instruction& step, word old, word value, word replacement) {
  const wide before = integer_of(step.type, old), given = integer_of(step.type, value);
  if (step.has(modifier::add) && step.type.kind == 'f') {
    const auto sum =
        double(real_of(step, step.type, old)) + double(real_of(step, step.type, value));
    return bits_of(step, sum);
  }
  return step.has(modifier::add)       ? old + value
         : step.has(modifier::min)     ? word(std::min(before, given))
         : step.has(modifier::max)     ? word(std::max(before, given))
         : step.has(modifier::bit_and) ? old & value
         : step.has(modifier::bit_or)  ? old | value
         : step.has(modifier::bit_xor) ? old ^ value
         : step.has(modifier::inc)     ? (before >= given ? 0 : old + 1)
         : step.has(modifier::dec)     ? (before == 0 || before > given ? value : old - 1)
         : step.has(modifier::cas)     ? (before == given ? replacement : old)
                                       : value;
}

} // namespace ptx
