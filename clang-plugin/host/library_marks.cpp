#include "host/library_marks.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

namespace hcamp::compiler::host {
namespace {

/// The size of the view follows, or 0 for a field of a buffer.
constexpr llvm::StringLiteral marked_scope = "hcamp.";

/// Empty unless the function is in hcamp::detail.
llvm::StringRef name_in_library(const llvm::Function& function) {
  llvm::StringRef symbol = function.getName();
  std::size_t length = 0;
  return symbol.consume_front("_ZN5hcamp6detail") && !symbol.consumeInteger(10, length)
             ? symbol.take_front(length)
             : "";
}

/// What the inliner would charge for the tests and copies around such a call. A loop loses them, so
/// a function that uses views is inlined about as readily as one that uses pointers.
int cost_around(library_call kind) {
  return kind == library_call::acquire ? 60 : kind == library_call::release ? 0 : 20;
}

void mark_loads(llvm::Function& function, std::uint64_t view_bytes) {
  const llvm::SyncScope::ID scope =
      function.getContext().getOrInsertSyncScopeID((marked_scope + llvm::Twine(view_bytes)).str());
  for (llvm::Instruction& instruction : llvm::instructions(function))
    if (auto* const load = llvm::dyn_cast<llvm::LoadInst>(&instruction); load && load->isAtomic())
      load->setSyncScopeID(scope);
}

std::optional<std::uint64_t> mark_of(const llvm::Instruction& instruction) {
  const auto* const load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
  if (load == nullptr || !load->isAtomic())
    return std::nullopt;
  llvm::SmallVector<llvm::StringRef> scopes;
  load->getContext().getSyncScopeNames(scopes);
  llvm::StringRef scope = scopes[load->getSyncScopeID()];
  std::uint64_t bytes = 0;
  return scope.consume_front(marked_scope) && !scope.getAsInteger(10, bytes) ? std::optional(bytes)
                                                                             : std::nullopt;
}

} // namespace

void mark_library(llvm::Module& module) {
  for (llvm::Function& function : module) {
    const library_call kind = kind_of(function);
    if (kind != library_call::none)
      function.addFnAttr("call-inline-cost", std::to_string(-cost_around(kind)));
    if (kind == library_call::retain || kind == library_call::release) {
      function.addFnAttr(llvm::Attribute::NoInline);
      function.addFnAttr(llvm::Attribute::NoMerge);
    } else if (name_in_library(function) == "ticket_of_view") {
      mark_loads(function, function.getParamDereferenceableBytes(0));
    } else if (name_in_library(function) == "field_of_buffer") {
      mark_loads(function, 0);
    }
  }
}

library_call kind_of(const llvm::Function& callee) {
  return llvm::StringSwitch<library_call>(name_in_library(callee))
      .Case("retain_buffer", library_call::retain)
      .Case("release_buffer", library_call::release)
      .Case("acquire_host_access", library_call::acquire)
      .Case("", library_call::none)
      .Default(callee.doesNotReturn() ? library_call::refusal : library_call::none);
}

library_call kind_of(const llvm::Instruction& instruction) {
  const auto* const call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  const llvm::Function* const callee = call != nullptr ? call->getCalledFunction() : nullptr;
  return callee != nullptr ? kind_of(*callee) : library_call::none;
}

bool is_marked_load(const llvm::Instruction& instruction) {
  return mark_of(instruction).has_value();
}

std::optional<std::uint64_t> view_bytes_around(const llvm::Instruction& instruction) {
  const std::optional<std::uint64_t> bytes = mark_of(instruction);
  return bytes == 0 ? std::nullopt : bytes;
}

} // namespace hcamp::compiler::host
