#include "backends/cuda/driver_faults.h"

#include "support/error.h"

namespace hcamp::detail::cuda {

std::string without_negations(std::string_view ptx) {
  // As in "\tneg.s32 \t%r3, %r2;". An atomic subtraction's result has a name without "%".
  constexpr std::string_view opcode = "\tneg.s";
  std::string text;
  for (std::size_t at = 0; (at = ptx.find(opcode)) != std::string_view::npos;) {
    const std::size_t start = ptx.find_first_not_of(" \t", ptx.find(' ', at));
    const std::size_t end = ptx.find(';', at);
    const std::string_view bits = ptx.substr(at + opcode.size(), 2);
    const std::string_view operands = ptx.substr(start, end - start);
    const std::string_view result = operands.substr(0, operands.find(','));
    text.append(ptx.substr(0, at));
    text += concat("\tnot.b", bits, " \t", operands, ";\n\tadd.s", bits, " \t", result, ", ",
                   result, ", 1");
    ptx.remove_prefix(end);
  }
  return text.append(ptx);
}

} // namespace hcamp::detail::cuda
