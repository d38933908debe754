/// \file
/// Turns calls through function pointers into choices among direct calls, which can be inlined.
///
/// Expects: the kernel pass's IR, before it is checked.
/// Ensures: a function's address is a number wherever code takes it. A call through a pointer
/// remains only if no function of its type has its address taken. If the pointer is to none of
/// them, which means that it came from the host or another file, the thread stops.
#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace hcamp::compiler {

void lower_function_pointers(llvm::Module& module);

} // namespace hcamp::compiler
