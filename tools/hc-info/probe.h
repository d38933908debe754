/// \file
/// Runs whatever calls a driver in a process of its own, which may crash or hang.
///
/// That also keeps libhsakmt and ROCr apart: each claims the GPUs' address space for itself.
#pragma once

#include <llvm/Support/Error.h>
#include <llvm/Support/JSON.h>

#include <chrono>

namespace hcamp::info {

/// Starts hc-info again with `--probe` and the subject. An error says what happened in which step.
llvm::Expected<llvm::json::Value> probe(const std::string& subject, std::chrono::seconds limit);

/// In the child: reports what `work` gives or throws.
void serve_probe(llvm::function_ref<llvm::json::Value()> work);
/// In the child. `what` completes "it crashed while ...".
void begin_step(const char* what);

/// Drivers and paths may give any bytes, and JSON holds only UTF-8.
inline std::string printable(llvm::StringRef text) { return llvm::json::fixUTF8(text); }

} // namespace hcamp::info
