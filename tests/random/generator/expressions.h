/// \file
/// Writes random expressions. They have no side effects, are defined for every input, and can be
/// the operand of a binary operator without further parentheses.
#pragma once

#include "random/random_source.h"
#include "scope.h"
#include "shapes.h"

namespace random_kernels {

class expression_writer {
public:
  expression_writer(random_source& random, const scope& visible, spread lanes)
      : random_(random), scope_(visible), lanes_(lanes) {}

  std::string value(value_type type, int depth);
  std::string condition(int depth);
  /// The kind of arithmetic that the vectoriser follows in addresses.
  bounded index(int depth);
  /// An index from 0 to `length` - 1.
  std::string subscript(int length);
  /// A test of a bare index, which can become a loop bound or single out a thread.
  std::string border_test();
  /// A math function whose result is only near the model's, so it may be stored and no more.
  std::string inexact_call(value_type real);
  value_type any_type();

private:
  bool may_use(spread lanes) const { return lanes_ == spread::varying || lanes == spread::uniform; }

  bounded index_leaf();
  bounded index_operation(const bounded& operand, int depth);
  bounded divisor();
  std::string leaf(value_type type);
  std::string constant(value_type type);
  std::string variable_value(value_type type);
  std::string input_value(value_type type);
  std::string tile_value(value_type type);
  std::string integer_operation(value_type type, int depth);
  std::string real_operation(value_type type, int depth);
  std::string exact_call(value_type type, const std::string& left, const std::string& right);
  std::string record_operation(int depth);

  random_source& random_;
  const scope& scope_;
  spread lanes_;
};

} // namespace random_kernels
