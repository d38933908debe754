#include "targets/nvptx/coarsening/linear_form.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/PatternMatch.h>

namespace hcamp::compiler::nvptx {
namespace {

using namespace llvm::PatternMatch;

/// All arithmetic is modulo 2^64, as that of addresses is.
class form_builder {
public:
  form_builder(linear_form& form, const llvm::DataLayout& layout) : form_(form), layout_(layout) {}

  void add(const llvm::Value* value, std::uint64_t factor, extension reading) {
    if (const auto* const number = llvm::dyn_cast<llvm::ConstantInt>(value))
      add_constant(factor * read(number->getValue(), reading));
    else if (++steps_ > most_steps || !take_apart(value, factor, reading))
      form_.terms[{value, reading}] += factor;
  }

private:
  static constexpr unsigned most_steps = 64;

  static std::uint64_t read(const llvm::APInt& number, extension reading) {
    return (reading == extension::zero ? number.zextOrTrunc(64) : number.sextOrTrunc(64))
        .getZExtValue();
  }
  void add_constant(std::uint64_t amount) {
    form_.constant = static_cast<std::int64_t>(form_.constant + amount);
  }

  static bool is_exact(const llvm::Value* value, extension reading) {
    const auto* const operation = llvm::dyn_cast<llvm::OverflowingBinaryOperator>(value);
    return operation == nullptr || reading == extension::none ||
           reading == extension::low_32_bits ||
           (reading == extension::sign ? operation->hasNoSignedWrap()
                                       : operation->hasNoUnsignedWrap());
  }

  bool take_apart(const llvm::Value* value, std::uint64_t factor, extension reading) {
    const llvm::Value* left = nullptr;
    const llvm::Value* right = nullptr;
    const llvm::APInt* number = nullptr;
    if (const auto* const address = llvm::dyn_cast<llvm::GEPOperator>(value))
      return take_address_apart(*address, factor, reading);
    if (!is_exact(value, reading))
      return false;
    if (reading == extension::low_32_bits && llvm::isa<llvm::CastInst>(value)) {
      if (!match(value, m_CombineOr(m_ZExtOrSExt(m_Value(left)), m_Trunc(m_Value(left)))) ||
          left->getType()->getIntegerBitWidth() < 32)
        return false;
      add(left, factor, reading);
    } else if (reading != extension::zero && match(value, m_SExtLike(m_Value(left)))) {
      add(left, factor, extension::sign);
    } else if (match(value, m_ZExt(m_Value(left)))) {
      add(left, factor, extension::zero);
    } else if (match(value, m_AddLike(m_Value(left), m_Value(right)))) {
      add(left, factor, reading);
      add(right, factor, reading);
    } else if (match(value, m_Sub(m_Value(left), m_Value(right)))) {
      add(left, factor, reading);
      add(right, -factor, reading);
    } else if (match(value, m_Mul(m_Value(left), m_APInt(number)))) {
      add(left, factor * read(*number, reading), reading);
    } else if (match(value, m_Shl(m_Value(left), m_APInt(number))) && number->ult(31)) {
      add(left, factor << number->getZExtValue(), reading);
    } else {
      return false;
    }
    return true;
  }

  bool take_address_apart(const llvm::GEPOperator& address, std::uint64_t factor,
                          extension reading) {
    llvm::MapVector<llvm::Value*, llvm::APInt> indices;
    llvm::APInt offset(64, 0);
    if (!address.collectOffset(layout_, 64, indices, offset))
      return false;
    add_constant(factor * offset.getZExtValue());
    add(address.getPointerOperand(), factor, reading);
    for (const auto& [index, bytes] : indices)
      add(index, factor * bytes.getZExtValue(),
          index->getType()->getIntegerBitWidth() < 64 ? extension::sign : reading);
    return true;
  }

  linear_form& form_;
  const llvm::DataLayout& layout_;
  unsigned steps_ = 0;
};

} // namespace

linear_form::linear_form(const llvm::Value& value, extension reading,
                         const llvm::DataLayout& layout) {
  form_builder(*this, layout).add(&value, 1, reading);
  std::erase_if(terms, [](const auto& term) { return term.second == 0; });
}

} // namespace hcamp::compiler::nvptx
