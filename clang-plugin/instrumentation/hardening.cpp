#include "instrumentation/hardening.h"

namespace hcamp::compiler {

hardening::hardening(const llvm::Function& entry) : attributes_(entry.getContext()) {
  using llvm::Attribute;
  for (const auto kind :
       {Attribute::StackProtect, Attribute::StackProtectStrong, Attribute::StackProtectReq})
    if (entry.hasFnAttribute(kind))
      attributes_.addAttribute(kind);
  for (const char* key : {"frame-pointer", "instrument-function-entry-inlined", "probe-stack",
                          "stack-protector-buffer-size", "zero-call-used-regs"})
    if (entry.hasFnAttribute(key))
      attributes_.addAttribute(entry.getFnAttribute(key));
}

void hardening::apply_to(compiled_kernel& kernel) const {
  for (const image& version : kernel.images)
    if (version.code != nullptr)
      for (llvm::Function& function : *version.code)
        if (!function.isDeclaration())
          function.addFnAttrs(attributes_);
  if (kernel.for_cpu != nullptr)
    apply_to(*kernel.for_cpu);
}

} // namespace hcamp::compiler
