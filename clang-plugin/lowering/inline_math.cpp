#include "lowering/inline_math.h"

#include <bit>
#include <numbers>

namespace hcamp::compiler {
namespace {

using llvm::Value;

// Each polynomial interpolates its function at the Chebyshev nodes of the range that is named.

/// (exp(r) - 1 - r) / r^2, for |r| up to ln(2) / 2.
constexpr std::array exp_series = {0.5F, 0.166665769F, 0.0416665545F, 0.00836319488F,
                                   0.00139262034F};
/// (log(1 + f) - f) / f^2, for 1 + f from sqrt(1/2) to sqrt(2).
constexpr std::array log_series = {-0.499999976F, 0.333333301F,  -0.250007818F,
                                   0.2000123F,    -0.166266184F, 0.142049536F,
                                   -0.131279666F, 0.127220765F,  -0.0767161149F};
/// (sin(r) - r) / r^3 in powers of r^2, for |r| up to pi / 2.
constexpr std::array sin_series = {-0.166666667F, 0.00833333274F, -0.000198410793F, 2.75359159e-06F,
                                   -2.40675967e-08F};

constexpr unsigned mantissa_bits = 23;
constexpr unsigned exponent_bias = 127;
/// Adding this rounds to a whole number, which the lowest bits of the sum then hold.
constexpr double rounder = 0x1.8p23;

class math_expander {
public:
  math_expander(const math_target& target, llvm::Type* type)
      : target_(target), builder_(target.builder), reals_(type),
        integers_(type->getWithNewType(builder_.getInt32Ty())) {}

  Value* exp(Value* x, bool is_base_2) {
    if (target_.scale)
      return exp_of_any(x, is_base_2);
    // Both ways give the same bits where the result is a normal number.
    Value* const is_moderate = builder_.CreateFCmpOLT(
        builder_.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, x), real(125 * unit_of(is_base_2)));
    return target_.if_all(
        is_moderate,
        [&] {
          const exponential parts = split_exp(x, is_base_2);
          Value* const exponent =
              builder_.CreateShl(builder_.CreateBitCast(parts.rounded, integers_), mantissa_bits);
          return builder_.CreateBitCast(
              builder_.CreateAdd(builder_.CreateBitCast(parts.factor, integers_), exponent),
              reals_);
        },
        [&] { return exp_of_any(x, is_base_2); });
  }

  /// The result is the natural logarithm times `factor`.
  Value* log(Value* x, double factor, math_target::emitter call_library) {
    constexpr std::uint32_t least_normal = 1U << mantissa_bits, infinity = 0xffU << mantissa_bits;
    Value* const bits = builder_.CreateBitCast(x, integers_);
    Value* const is_normal = builder_.CreateICmpULT(builder_.CreateSub(bits, integer(least_normal)),
                                                    integer(infinity - least_normal));
    return where_all(is_normal, call_library, [&] {
      Value* const lowest = builder_.CreateBitCast(real(std::numbers::sqrt2 / 2), integers_);
      Value* const power = builder_.CreateAShr(builder_.CreateSub(bits, lowest), mantissa_bits);
      Value* const f = builder_.CreateFSub(
          builder_.CreateBitCast(builder_.CreateSub(bits, builder_.CreateShl(power, mantissa_bits)),
                                 reals_),
          real(1));
      Value* const rest = fused(polynomial(log_series, f), builder_.CreateFMul(f, f), f);
      return fused(builder_.CreateSIToFP(power, reals_), real(std::numbers::ln2 * factor),
                   builder_.CreateFMul(rest, real(factor)));
    });
  }

  Value* sine(Value* x, bool is_cosine, math_target::emitter call_library) {
    constexpr double largest = 10000;
    Value* const size = builder_.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, x);
    return where_all(builder_.CreateFCmpOLT(size, real(largest)), call_library, [&] {
      // cos(x) is sin(x + pi / 2).
      Value* const phase = real(is_cosine ? 0.5 : 0);
      Value* const rounded =
          builder_.CreateFAdd(fused(size, real(std::numbers::inv_pi), phase), real(rounder));
      Value* const half_turns =
          builder_.CreateFSub(builder_.CreateFSub(rounded, real(rounder)), phase);
      Value* const r = subtract_multiple(size, half_turns, std::numbers::pi_v<long double>, 3);
      Value* const square = builder_.CreateFMul(r, r);
      Value* const result =
          fused(polynomial(sin_series, square), builder_.CreateFMul(square, r), r);
      Value* sign = builder_.CreateShl(builder_.CreateBitCast(rounded, integers_), 31);
      if (!is_cosine)
        sign = builder_.CreateXor(
            sign, builder_.CreateAnd(builder_.CreateBitCast(x, integers_), 1U << 31));
      return builder_.CreateBitCast(
          builder_.CreateXor(builder_.CreateBitCast(result, integers_), sign), reals_);
    });
  }

  /// In `double`, a quotient of floats below 2^28 is never rounded up to the next whole number.
  Value* remainder(Value* x, Value* y, math_target::emitter call_library) {
    llvm::Type* const doubles = reals_->getWithNewType(builder_.getDoubleTy());
    const auto is_below = [&](Value* value, double limit) {
      return builder_.CreateFCmpOLT(builder_.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, value),
                                    llvm::ConstantFP::get(value->getType(), limit));
    };
    Value* const dividend = builder_.CreateFPExt(x, doubles);
    Value* const divisor = builder_.CreateFPExt(y, doubles);
    Value* const quotient = builder_.CreateFDiv(dividend, divisor);
    Value* const is_exact = is_below(quotient, 0x1p28);
    return where_all(builder_.CreateAnd(is_exact, is_below(y, 0x1p127)), call_library, [&] {
      Value* const whole = builder_.CreateUnaryIntrinsic(llvm::Intrinsic::trunc, quotient);
      Value* const rest = fused(builder_.CreateFNeg(whole), divisor, dividend);
      return builder_.CreateCopySign(builder_.CreateFPTrunc(rest, reals_), x);
    });
  }

private:
  /// factor * 2^power, where `rounded` is the power plus the rounder.
  struct exponential {
    Value* factor;
    Value* power;
    Value* rounded;
  };

  static double unit_of(bool is_base_2) { return is_base_2 ? 1 : std::numbers::ln2; }

  exponential split_exp(Value* x, bool is_base_2) {
    Value* const rounded = fused(x, real(1 / unit_of(is_base_2)), real(rounder));
    Value* const power = builder_.CreateFSub(rounded, real(rounder));
    Value* const r =
        is_base_2 ? builder_.CreateFMul(builder_.CreateFSub(x, power), real(std::numbers::ln2))
                  : subtract_multiple(x, power, std::numbers::ln2_v<long double>, 2);
    Value* const one = real(1);
    return {fused(fused(polynomial(exp_series, r), r, one), r, one), power, rounded};
  }

  Value* exp_of_any(Value* x, bool is_base_2) {
    const double unit = unit_of(is_base_2);
    // Some processors are very slow to underflow. A NaN passes through both tests.
    Value* const vanishes = builder_.CreateFCmpOLT(x, real(-151 * unit));
    x = builder_.CreateSelect(builder_.CreateFCmpOGT(x, real(129 * unit)), real(129 * unit), x);
    x = builder_.CreateSelect(vanishes, real(0), x);
    return builder_.CreateSelect(vanishes, real(0), product_of(split_exp(x, is_base_2)));
  }

  Value* real(double value) const { return llvm::ConstantFP::get(reals_, value); }
  Value* integer(std::uint32_t value) const { return llvm::ConstantInt::get(integers_, value); }
  Value* fused(Value* left, Value* right, Value* addend) {
    if (!target_.has_fused_multiply_add)
      return builder_.CreateFAdd(builder_.CreateFMul(left, right), addend);
    return builder_.CreateIntrinsic(left->getType(), llvm::Intrinsic::fma, {left, right, addend});
  }

  Value* polynomial(llvm::ArrayRef<float> coefficients, Value* x) {
    Value* sum = real(coefficients.back());
    for (const float coefficient : llvm::reverse(coefficients.drop_back()))
      sum = fused(sum, x, real(coefficient));
    return sum;
  }

  /// x - count * constant, with the constant split into some floats.
  Value* subtract_multiple(Value* x, Value* count, long double constant, int parts) {
    for (; parts > 0; --parts) {
      auto part = static_cast<float>(constant);
      // The product must then be exact by itself, and a count has up to 13 bits.
      if (!target_.has_fused_multiply_add && parts > 1)
        part = std::bit_cast<float>(std::bit_cast<std::uint32_t>(part) >> 13 << 13);
      x = fused(count, real(-part), x);
      constant -= part;
    }
    return x;
  }

  Value* product_of(const exponential& parts) {
    Value* x = parts.factor;
    if (target_.scale)
      return target_.scale(x, parts.power);
    // In two steps, since the power itself may be beyond a float's range.
    Value* const whole = builder_.CreateSub(builder_.CreateBitCast(parts.rounded, integers_),
                                            builder_.CreateBitCast(real(rounder), integers_));
    Value* const half = builder_.CreateAShr(whole, 1);
    for (Value* part : {half, builder_.CreateSub(whole, half)})
      x = builder_.CreateFMul(
          x,
          builder_.CreateBitCast(
              builder_.CreateShl(builder_.CreateAdd(part, integer(exponent_bias)), mantissa_bits),
              reals_));
    return x;
  }

  /// A lane's result must not depend on its neighbours, so only the odd ones take the library's.
  Value* where_all(Value* is_covered, math_target::emitter call_library,
                   math_target::emitter expand) {
    Value* const result = expand();
    return target_.if_all(
        is_covered, [&] { return result; },
        [&] { return builder_.CreateSelect(is_covered, result, call_library()); });
  }

  const math_target& target_;
  llvm::IRBuilder<>& builder_;
  llvm::Type* reals_;
  llvm::Type* integers_;
};

} // namespace

Value* expand_math(const math_target& target, llvm::StringRef name, Value* x,
                   math_target::emitter call_library) {
  math_expander expander(target, x->getType());
  if (name == "exp" || name == "exp2")
    return expander.exp(x, name == "exp2");
  if (name == "log" || name == "log2" || name == "log10")
    return expander.log(x,
                        name == "log"    ? 1
                        : name == "log2" ? std::numbers::log2e
                                         : std::numbers::log10e,
                        call_library);
  if (name == "sin" || name == "cos")
    return expander.sine(x, name == "cos", call_library);
  return nullptr;
}

Value* expand_remainder(const math_target& target, Value* x, Value* y,
                        math_target::emitter call_library) {
  if (!target.has_fused_multiply_add)
    return nullptr;
  return math_expander(target, x->getType()).remainder(x, y, call_library);
}

} // namespace hcamp::compiler
