#include "analysis/index_pattern.h"

#include "analysis/accesses.h"

#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/PatternMatch.h>

#include <cmath>

namespace hcamp::compiler {
namespace {

using llvm::Instruction;

/// Each kind includes those before it.
enum class term_kind : std::uint8_t { bits_in_place, moved_bits, sum };

struct term {
  term_kind kind;
  /// How far the value moves for each thread. 0 after a division by an unknown number, which a
  /// multiplication is likely to undo.
  double slope;
};

class pattern_parser {
public:
  pattern_parser(const shape_analysis& shapes, index_pattern& found)
      : shapes_(shapes), found_(found) {}

  std::optional<term> parse(llvm::Value* value, bool needs_bits) {
    constexpr double steepest_slope = 2;
    const std::optional<term> parsed = --budget_ < 0 ? std::nullopt
                                       : is_exactly_linear(shapes_.of(value))
                                           ? parse_counter(value, needs_bits)
                                           : parse_operation(value, needs_bits);
    return parsed && parsed->slope <= steepest_slope ? parsed : std::nullopt;
  }

private:
  std::optional<term> parse_counter(llvm::Value* value, bool needs_bits) {
    using namespace llvm::PatternMatch;
    constexpr unsigned bits_in_block = 3;
    const std::int64_t stride = shapes_.of(value).stride;
    if (!needs_bits)
      return stride >= 0 ? std::optional(term{term_kind::sum, static_cast<double>(stride)})
                         : std::nullopt;
    const llvm::APInt* offset = nullptr;
    if (stride <= 0 || (match(value, m_AddLike(m_Value(), m_APInt(offset))) &&
                        offset->countr_zero() < bits_in_block))
      return std::nullopt;
    found_.counters.insert(value);
    return term{stride == 1 ? term_kind::bits_in_place : term_kind::moved_bits,
                static_cast<double>(stride)};
  }

  std::optional<term> parse_operation(llvm::Value* value, bool needs_bits) {
    using namespace llvm::PatternMatch;
    auto* const operation = llvm::dyn_cast<llvm::BinaryOperator>(value);
    if (operation == nullptr)
      return std::nullopt;
    llvm::Value* varying = operation->getOperand(0);
    llvm::Value* other = operation->getOperand(1);
    const bool is_sum =
        match(value, m_AddLike(m_Value(), m_Value())) || operation->getOpcode() == Instruction::Sub;
    if (is_uniform(varying) && (is_sum || operation->isCommutative()))
      std::swap(varying, other);
    if (is_sum)
      return needs_bits ? std::nullopt : parse_sum(varying, other);
    if (operation->getOpcode() == Instruction::Or && !is_uniform(other))
      return parse_union(*operation);
    if (!is_uniform(other) || is_uniform(varying))
      return std::nullopt;

    const auto* const constant = llvm::dyn_cast<llvm::ConstantInt>(other);
    const double number = constant != nullptr ? static_cast<double>(constant->getZExtValue()) : 0;
    const double factor = constant != nullptr && operation->isShift() ? std::exp2(number) : number;
    if (operation->getOpcode() == Instruction::Mul && needs_bits)
      return std::nullopt;
    const bool multiplies =
        operation->getOpcode() == Instruction::Mul || operation->getOpcode() == Instruction::Shl;
    std::optional<term> result = parse(varying, needs_bits || !multiplies);
    if (!result || operation->isBitwiseLogicOp())
      return result;
    if (multiplies && constant == nullptr && result->slope != 0)
      return std::nullopt;
    if (operation->isIntDivRem()) {
      if (!is_exactly_linear(shapes_.of(varying)) ||
          (constant != nullptr && !constant->getValue().isPowerOf2()))
        return std::nullopt;
      found_.divisions.push_back(operation);
      if (operation->getOpcode() == Instruction::URem ||
          operation->getOpcode() == Instruction::SRem)
        return result;
    }
    return term{std::max(result->kind, term_kind::moved_bits),
                result->slope * (multiplies || constant == nullptr ? factor : 1 / factor)};
  }

  std::optional<term> parse_sum(llvm::Value* varying, llvm::Value* other) {
    const std::optional<term> first = parse(varying, false);
    if (!first || (!is_uniform(other) && !parse(other, false)))
      return std::nullopt;
    return term{term_kind::sum, first->slope};
  }

  std::optional<term> parse_union(Instruction& operation) {
    const std::optional<term> left = parse(operation.getOperand(0), true);
    const std::optional<term> right = parse(operation.getOperand(1), true);
    if (!left || !right)
      return std::nullopt;
    found_.unions.push_back(&operation);
    return term{term_kind::moved_bits, std::max(left->slope, right->slope)};
  }

  bool is_uniform(const llvm::Value* value) const { return shapes_.of(value).is_uniform(); }

  const shape_analysis& shapes_;
  index_pattern& found_;
  int budget_ = 16;
};

llvm::Value* without_uniform_offset(llvm::Value* index, const shape_analysis& shapes) {
  using namespace llvm::PatternMatch;
  llvm::Value* left = nullptr;
  llvm::Value* right = nullptr;
  if (!match(index, m_AddLike(m_Value(left), m_Value(right))))
    return index;
  return shapes.of(left).is_uniform() ? right : shapes.of(right).is_uniform() ? left : index;
}

} // namespace

array_index varying_index(const llvm::Value* address, const shape_analysis& shapes) {
  array_index found;
  while (!shapes.of(address).is_uniform()) {
    const auto* const element = llvm::dyn_cast<llvm::GetElementPtrInst>(address);
    if (element == nullptr)
      return {};
    auto step = llvm::gep_type_begin(element);
    for (const llvm::Use& index : element->indices()) {
      if (!shapes.of(index).is_uniform()) {
        if (found.place != nullptr)
          return {};
        found = {&index, step.getSequentialElementStride(element->getDataLayout())};
      }
      ++step;
    }
    address = element->getPointerOperand();
  }
  return found;
}

bool index_pattern::is_exchange() const {
  const auto* const operation = llvm::dyn_cast_or_null<Instruction>(in_block);
  return operation != nullptr && operation->getOpcode() == Instruction::Xor &&
         llvm::is_contained(operation->operand_values(), counters.front());
}

bool has_index_pattern(llvm::Value& index, const shape_analysis& shapes) {
  index_pattern found{nullptr, &index};
  return pattern_parser(shapes, found).parse(&index, false).has_value();
}

std::optional<index_pattern> find_index_pattern(const Instruction& access,
                                                const shape_analysis& shapes) {
  if (!is_plain_access(access))
    return std::nullopt;
  llvm::Type* const type = llvm::getLoadStoreType(const_cast<Instruction*>(&access));
  const llvm::Value* const address = llvm::getLoadStorePointerOperand(&access);
  const bool is_pair = type->isArrayTy() && type->getArrayNumElements() == 2;
  const llvm::Type* const field = is_pair ? type->getArrayElementType() : type;
  if (!is_word(field) || is_exactly_linear(shapes.of(address)))
    return std::nullopt;
  const auto [place, element_bytes] = varying_index(address, shapes);
  const std::uint64_t field_bytes = field->getScalarSizeInBits() / 8;
  const bool is_whole = element_bytes == (is_pair ? 2 : 1) * field_bytes;
  if (place == nullptr || !place->get()->getType()->isIntegerTy(64) ||
      (!is_whole && element_bytes != 2 * field_bytes))
    return std::nullopt;

  index_pattern found{place, place->get(), is_whole};
  if (llvm::isa<llvm::SExtInst, llvm::ZExtInst>(found.index))
    found.index = llvm::cast<Instruction>(found.index)->getOperand(0);
  llvm::Value* const core = without_uniform_offset(found.index, shapes);
  const std::optional<term> parsed = pattern_parser(shapes, found).parse(core, false);
  if (!parsed || found.counters.empty() || found.index->getType()->getIntegerBitWidth() < 32)
    return std::nullopt;
  if (parsed->kind == term_kind::bits_in_place)
    found.in_block = core;
  return found;
}

} // namespace hcamp::compiler
