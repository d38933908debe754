#include "probe.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include <array>
#include <csignal>
#include <cstring>

#include <execinfo.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace hcamp::info {
namespace {

/// Takes lines of JSON from the child and, if it crashes, its stack.
constexpr int channel = 3;

void send(const char* kind, llvm::json::Value value) {
  llvm::raw_fd_ostream(channel, /*shouldClose=*/false)
      << llvm::json::Value(llvm::json::Object{{kind, std::move(value)}}) << '\n';
}

void send_stack(int signal) {
  std::array<void*, 64> frames{};
  backtrace_symbols_fd(frames.data(), backtrace(frames.data(), frames.size()), channel);
  raise(signal);
}

/// Gives false if the time runs out first.
bool read_all(int file, std::chrono::seconds limit, std::string& text) {
  const auto deadline = std::chrono::steady_clock::now() + limit;
  for (;;) {
    const auto left =
        std::chrono::ceil<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now());
    pollfd input{file, POLLIN, 0};
    if (left.count() <= 0 || poll(&input, 1, static_cast<int>(left.count())) == 0)
      return false;
    std::array<char, 4096> part{};
    const ssize_t bytes = read(file, part.data(), part.size());
    if (bytes <= 0)
      return true;
    text.append(part.data(), bytes);
  }
}

struct transcript {
  explicit transcript(llvm::StringRef text) {
    constexpr std::array<llvm::StringRef, 5> drivers = {"libhsa-runtime64", "libhsakmt", "libdrm",
                                                        "libcuda", "libnvidia"};
    for (const llvm::StringRef line : llvm::split(text, '\n')) {
      if (auto value = llvm::expectedToOptional(llvm::json::parse(line));
          value && value->getAsObject() != nullptr) {
        for (const auto& [kind, content] : *value->getAsObject())
          latest[kind.str()] = content;
        continue;
      }
      const llvm::StringRef library = llvm::sys::path::filename(line.rsplit('(').first);
      if (driver.empty() &&
          llvm::any_of(drivers, [&](auto name) { return library.starts_with(name); }))
        driver = printable(library);
    }
  }

  llvm::json::Object latest;
  std::string driver; ///< The innermost one on the stack of a crash.
};

std::string describe_crash(int signal, const std::string& step, const std::string& driver) {
  const std::string crash = "it crashed (" + std::string(strsignal(signal)) + ") while " + step;
  if (driver.empty())
    return crash + ", outside any GPU driver. Please report this.";
  std::string blame = crash + ", inside " + driver + ". The fault is in the driver stack.";
  if (llvm::StringRef(driver).starts_with("libhsa-runtime64") &&
      (signal == SIGSEGV || signal == SIGBUS))
    blame += " One known cause is a CPU whose atomic instructions fault on the GPU's doorbell "
             "page, which no program can work around.";
  return blame;
}

} // namespace

llvm::Expected<llvm::json::Value> probe(const std::string& subject, std::chrono::seconds limit) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    return llvm::errorCodeToError(llvm::errnoAsErrorCode());
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], channel);
  // What a driver prints must not get into the report.
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  std::array<const char*, 4> arguments = {"hc-info", "--probe", subject.c_str(), nullptr};
  pid_t child = 0;
  const int failure = posix_spawn(&child, "/proc/self/exe", &actions, nullptr,
                                  const_cast<char**>(arguments.data()), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  std::string text;
  const bool has_ended = read_all(ends[0], limit, text);
  close(ends[0]);
  if (failure != 0)
    return llvm::errorCodeToError({failure, std::generic_category()});

  transcript told(text);
  const std::string step = told.latest.getString("step").value_or("starting").str();
  if (!has_ended) {
    // No wait follows, since a process that is stuck in a driver may never die.
    kill(child, SIGKILL);
    return llvm::createStringError("it was still " + step + " after " + llvm::Twine(limit.count()) +
                                   " s. The kernel's log (dmesg) may say why.");
  }
  int status = 0;
  waitpid(child, &status, 0);
  if (const auto message = told.latest.getString("error"))
    return llvm::createStringError(*message);
  if (WIFSIGNALED(status))
    return llvm::createStringError(describe_crash(WTERMSIG(status), step, told.driver));
  if (llvm::json::Value* const result = told.latest.get("result"))
    return std::move(*result);
  return llvm::createStringError("it ended with status " + llvm::Twine(WEXITSTATUS(status)) +
                                 " while " + step + ".");
}

void serve_probe(llvm::function_ref<llvm::json::Value()> work) {
  const rlimit no_core_file{};
  setrlimit(RLIMIT_CORE, &no_core_file);
  // The first call loads a library, which a signal handler may not do.
  void* frame = nullptr;
  backtrace(&frame, 1);
  struct sigaction once{};
  once.sa_handler = send_stack;
  once.sa_flags = SA_RESETHAND;
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT})
    sigaction(signal, &once, nullptr);
  try {
    send("result", work());
  } catch (const std::exception& failure) {
    llvm::StringRef message = failure.what();
    message.consume_front("hcamp: ");
    send("error", printable(message));
  }
}

void begin_step(const char* what) { send("step", what); }

} // namespace hcamp::info
