#include "lowering/hidden_arguments.h"

#include "ir/primitives.h"

#include <llvm/IR/ReplaceConstant.h>

namespace hcamp::compiler {
namespace {

// The attributes that hold a variable's description.
constexpr llvm::StringLiteral address_key = "hcamp.address";
constexpr llvm::StringLiteral bytes_key = "hcamp.bytes";
constexpr llvm::StringLiteral name_key = "hcamp.name";
constexpr llvm::StringLiteral flags_key = "hcamp.flags";

variable description_of(const llvm::GlobalVariable& global) {
  const auto text = [&](llvm::StringRef key) {
    return global.getAttribute(key).getValueAsString();
  };
  variable description{.address_symbol = text(address_key).str(), .name = text(name_key).str()};
  text(bytes_key).getAsInteger(0, description.bytes);
  text(flags_key).getAsInteger(0, description.flags);
  return description;
}

/// Gives the pointer's value, and sets its offset in the block.
llvm::Value* append_pointer(llvm::Function& body, kernel_interface& interface,
                            std::uint32_t& offset) {
  offset = llvm::alignTo(interface.argument_bytes, sizeof(void*));
  interface.argument_bytes = offset + sizeof(void*);
  llvm::IRBuilder<> builder(&*body.getEntryBlock().begin());
  return builder.CreateLoad(builder.getPtrTy(),
                            builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), body.getArg(1),
                                                               offset - interface.grid_offset));
}

} // namespace

void mark_as_hosts(llvm::GlobalVariable& global, const variable& description) {
  global.setInitializer(nullptr);
  global.setComdat(nullptr);
  // Two files' static variables may have one name.
  global.setName(description.address_symbol);
  global.setLinkage(llvm::GlobalValue::ExternalLinkage);
  global.addAttribute(address_key, description.address_symbol);
  global.addAttribute(bytes_key, std::to_string(description.bytes));
  global.addAttribute(name_key, description.name);
  global.addAttribute(flags_key, std::to_string(description.flags));
}

void add_hidden_arguments(kernel_module& kernel, kernel_interface& interface) {
  if (const auto calls = primitive::calls_of(*kernel.module, primitive::log); !calls.empty()) {
    llvm::Value* const log = append_pointer(*kernel.body, interface, interface.log_offset);
    for (llvm::CallInst* call : calls)
      primitive::replace(*call, log);
  }
  for (llvm::GlobalVariable& global : kernel.module->globals()) {
    if (!global.hasAttribute(address_key))
      continue;
    llvm::convertUsersOfConstantsToInstructions({&global});
    if (global.use_empty())
      continue;
    variable& used = interface.variables.emplace_back(description_of(global));
    global.replaceAllUsesWith(append_pointer(*kernel.body, interface, used.offset));
  }
}

} // namespace hcamp::compiler
