#include "targets/nvptx/small_quotients.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/KnownBits.h>

#include <cmath>
#include <map>

namespace hcamp::compiler::nvptx {
namespace {

struct small_quotient {
  auto operator<=>(const small_quotient&) const = default;

  float reciprocal() const { return 1 / divisor; }
  float rest_of_reciprocal() const { return static_cast<float>(1.0 / divisor - reciprocal()); }

  /// Whether the two parts of the reciprocal give the quotient of every dividend.
  bool is_sum_of_products() const {
    const float high = reciprocal(), low = rest_of_reciprocal();
    for (std::int64_t number = least; number <= most; ++number)
      if (const auto x = static_cast<float>(number);
          std::bit_cast<std::uint32_t>(std::fma(x, high, x * low)) !=
          std::bit_cast<std::uint32_t>(x / divisor))
        return false;
    return true;
  }

  std::int64_t least;
  std::int64_t most;
  float divisor;
};

std::optional<small_quotient> as_small_quotient(const llvm::Instruction& division) {
  using namespace llvm::PatternMatch;
  const llvm::Value* number = nullptr;
  const llvm::APFloat* divisor = nullptr;
  if (!division.getType()->isFloatTy() ||
      !match(&division, m_FDiv(m_CombineOr(m_SIToFP(m_Value(number)), m_UIToFP(m_Value(number))),
                               m_APFloat(divisor))) ||
      !divisor->isNormal() || number->getType()->getIntegerBitWidth() > 64)
    return std::nullopt;
  const bool is_signed = llvm::isa<llvm::SIToFPInst>(division.getOperand(0));
  const llvm::KnownBits bits = llvm::computeKnownBits(number, division.getDataLayout());
  constexpr unsigned most_bits = 16;
  if (!is_signed || bits.isNonNegative()) {
    if (bits.countMaxActiveBits() > most_bits)
      return std::nullopt;
    return small_quotient{0, static_cast<std::int64_t>(bits.getMaxValue().getZExtValue()),
                          divisor->convertToFloat()};
  }
  const unsigned width = llvm::ComputeMaxSignificantBits(number, division.getDataLayout());
  if (width > most_bits)
    return std::nullopt;
  return small_quotient{llvm::minIntN(width), llvm::maxIntN(width), divisor->convertToFloat()};
}

/// A quotient rises or falls with its dividend, so the two ends decide.
void settle_tests(llvm::Instruction& division, const small_quotient& values) {
  for (llvm::User* user : division.users()) {
    auto* const test = llvm::dyn_cast<llvm::FCmpInst>(user);
    const auto* const limit =
        test != nullptr ? llvm::dyn_cast<llvm::ConstantFP>(test->getOperand(1)) : nullptr;
    if (limit == nullptr || test->isEquality())
      continue;
    const auto holds_of = [&](std::int64_t number) {
      return llvm::FCmpInst::compare(llvm::APFloat(static_cast<float>(number) / values.divisor),
                                     limit->getValue(), test->getPredicate());
    };
    if (holds_of(values.least) == holds_of(values.most))
      test->replaceAllUsesWith(llvm::ConstantInt::getBool(test->getType(), holds_of(values.most)));
  }
}

} // namespace

void multiply_out_small_quotients(llvm::Function& body) {
  std::map<small_quotient, bool> tried;
  for (llvm::Instruction& division : llvm::make_early_inc_range(llvm::instructions(body))) {
    const std::optional<small_quotient> values = as_small_quotient(division);
    if (!values)
      continue;
    settle_tests(division, *values);
    const auto [verdict, is_new] = tried.try_emplace(*values);
    if (is_new)
      verdict->second = values->is_sum_of_products();
    if (!verdict->second)
      continue;
    llvm::IRBuilder<> builder(&division);
    llvm::Value* const x = division.getOperand(0);
    const auto constant = [&](float value) { return llvm::ConstantFP::get(x->getType(), value); };
    division.replaceAllUsesWith(
        builder.CreateIntrinsic(llvm::Intrinsic::fma, x->getType(),
                                {x, constant(values->reciprocal()),
                                 builder.CreateFMul(x, constant(values->rest_of_reciprocal()))}));
    division.eraseFromParent();
  }
}

} // namespace hcamp::compiler::nvptx
