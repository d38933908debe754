#include "lowering/isolation.h"

#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Regex.h>

#include <csignal>

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace hcamp::compiler {
namespace {

/// The child's answer ends with one of these, unless it crashed.
enum class outcome : char { compiled = 'c', refused = 'r' };

int answer_pipe = -1;

[[noreturn]] void answer(llvm::StringRef text, outcome kind) {
  llvm::raw_fd_ostream(answer_pipe, /*shouldClose=*/true) << text << static_cast<char>(kind);
  _exit(0);
}

struct error_catcher final : llvm::DiagnosticHandler {
  bool handleDiagnostics(const llvm::DiagnosticInfo& message) override {
    if (message.getSeverity() != llvm::DS_Error)
      return false;
    std::string text;
    llvm::raw_string_ostream stream(text);
    llvm::DiagnosticPrinterRawOStream printer(stream);
    message.print(printer);
    answer(text, outcome::refused);
  }
};

/// The first line, without the addresses by which LLVM names its nodes.
std::string summary_of(llvm::StringRef message) {
  const llvm::Regex address("0x[0-9a-f]+[:,]? ?|<unknown>:0:0: ");
  std::string line = message.split('\n').first.str();
  while (address.match(line))
    line = address.sub("", line);
  return llvm::StringRef(line).trim().str();
}

} // namespace

void fail_quietly(llvm::fatal_error_handler_t on_fatal_error) {
  for (const int crash : {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP})
    std::signal(crash, _exit);
  dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
  llvm::remove_fatal_error_handler();
  llvm::install_fatal_error_handler(on_fatal_error);
}

llvm::Expected<std::string> compile_in_isolation(llvm::LLVMContext& context,
                                                 llvm::function_ref<std::string()> compile) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    return compile();
  const auto [reading, writing] = ends;
  const pid_t child = fork();
  if (child == 0) {
    close(reading);
    answer_pipe = writing;
    fail_quietly([](void*, const char* reason, bool) { answer(reason, outcome::refused); });
    context.setDiagnosticHandler(std::make_unique<error_catcher>());
    answer(compile(), outcome::compiled);
  }
  close(writing);
  llvm::SmallString<0> text;
  llvm::consumeError(llvm::sys::fs::readNativeFileToEOF(reading, text));
  close(reading);
  // A machine that has no process to spare can still compile sound kernels.
  if (child < 0)
    return compile();
  int status = 0;
  llvm::sys::RetryAfterSignal(-1, waitpid, child, &status, 0);
  // What killed the child, such as a lack of memory, says nothing about the kernel.
  if (WIFSIGNALED(status) && WTERMSIG(status) != SIGSEGV)
    llvm::report_fatal_error("the process that compiles a kernel for a GPU was ended by signal " +
                                 llvm::Twine(WTERMSIG(status)),
                             /*gen_crash_diag=*/false);
  if (text.empty())
    return llvm::createStringError("it crashed");
  if (static_cast<outcome>(text.pop_back_val()) == outcome::refused)
    return llvm::createStringError(summary_of(text));
  return std::string(text);
}

void fail_for_lack_of(llvm::StringRef function) {
  llvm::report_fatal_error("it needs the function '" + function + "'", /*gen_crash_diag=*/false);
}

std::string explain_failure(llvm::StringRef back_end, const kernel_interface& interface,
                            llvm::Error failure) {
  return "LLVM's " + back_end.str() + " back end fails on the kernel at " + interface.location +
         " (" + llvm::toString(std::move(failure)) + "). Write that operation another way";
}

} // namespace hcamp::compiler
