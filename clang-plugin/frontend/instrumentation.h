/// \file
/// Carries the host's options for debuggers, sanitizers, coverage and hardening over to its
/// kernels.
#pragma once

#include "ir/options.h"

#include <llvm/ADT/FunctionExtras.h>
#include <llvm/ADT/StringRef.h>

namespace clang {
class CodeGenOptions;
class CompilerInstance;
class CoverageSourceInfo;
class LangOptions;
class Preprocessor;
class SourceLocation;
class Token;
} // namespace clang

namespace llvm {
class Module;
} // namespace llvm

namespace hcamp::compiler {

/// Both are false under --check-kernels.
bool is_debugged(const clang::CodeGenOptions& code, const options& settings);
bool is_instrumented(const clang::CompilerInstance& compiler, const options& settings);

/// Leaves `language` the sanitizers that kernels can have, and adds what they and coverage need to
/// `code`, which starts out without any of the host's options.
void request_instrumentation(const clang::CodeGenOptions& host, clang::LangOptions& language,
                             clang::CodeGenOptions& code);

/// The same for the options that instrumentation/hardening.h passes on.
void request_hardening(const clang::CodeGenOptions& host, clang::CodeGenOptions& code);

/// Starts an argument of the plugin: the text of a warning for files with kernels.
constexpr llvm::StringLiteral host_only_notice = "host-only=";
void warn_of_host_only_options(clang::CompilerInstance& host, clang::SourceLocation kernel);

/// For the kernels' checked IR. Arranges for the host's passes to do their part.
void add_counters(llvm::Module& module, clang::CompilerInstance& host);

/// In place of Preprocessor::setTokenWatcher, which coverage has a use for too. The watcher sees
/// none of the tokens of directives.
void watch_parsers_tokens(clang::Preprocessor& preprocessor,
                          llvm::unique_function<void(const clang::Token&)> watcher);

/// For the kernel pass, before watch_parsers_tokens: finds the lines that coverage leaves out, such
/// as comments. Gives null without `-fcoverage-mapping`.
clang::CoverageSourceInfo* note_skipped_source(clang::CompilerInstance& compiler);

} // namespace hcamp::compiler
