/// \file
/// Lets the sanitizers see all that a kernel's source does, and nothing that the compiler adds.
#pragma once

#include "ir/users_code.h"

namespace hcamp::compiler::debug {

/// Those that work on finished code.
struct sanitizer_set {
  /// The ones that Clang has asked for in this function.
  explicit sanitizer_set(const llvm::Function& function)
      : address(function.hasFnAttribute(llvm::Attribute::SanitizeAddress)),
        thread(function.hasFnAttribute(llvm::Attribute::SanitizeThread)) {}

  bool operator==(const sanitizer_set&) const = default;

  bool address;
  bool thread;
};

/// Expects: IR that is not yet inlined. Honours `no_sanitize`, and spares the library all tests but
/// those of the arithmetic that it does for the user.
void choose_sanitized_code(llvm::Module& module, const users_code& users, sanitizer_set wanted);

void hide_accesses_through(llvm::Value& address);
/// Any number of threads may set the flag that reports an index out of range.
void hide_range_flag(llvm::Function& body);

/// ThreadSanitizer knows no fences, and C++ AMP no atomic loads. So this gives the order that
/// fences stand for to the atomic operations, and makes the read before a compare-and-exchange one.
void explain_synchronisation(llvm::Function& body);

} // namespace hcamp::compiler::debug
