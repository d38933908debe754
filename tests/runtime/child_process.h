/// \file
/// Runs a function as a whole program would run: with its own environment, start and exit.
#pragma once

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <map>
#include <stdexcept>
#include <string>

#include <sys/wait.h>
#include <unistd.h>

namespace runtime_test {

inline int generation = 0;

/// A child's child would be blamed for the memory of threads that stayed behind.
extern "C" [[gnu::used]] inline int __lsan_is_turned_off() { return generation > 1; }

using environment = std::map<std::string, std::string>;

/// Gives what the child printed, then the text of an exception that ended it, then any status but
/// 0.
inline std::string output_of(const environment& variables, const std::function<void()>& program) {
  int ends[2];
  std::fflush(nullptr);
  const pid_t child = pipe(ends) == 0 ? fork() : -1;
  if (child < 0)
    throw std::runtime_error("cannot start a process");
  if (child == 0) {
    // Boost.Test's handlers would go on with the remaining tests.
    for (const int signal : {SIGABRT, SIGALRM, SIGBUS, SIGFPE, SIGILL, SIGSEGV})
      std::signal(signal, SIG_DFL);
    ++generation;
    alarm(120);
    dup2(ends[1], STDOUT_FILENO);
    dup2(ends[1], STDERR_FILENO);
    for (const auto& [name, value] : variables)
      setenv(name.c_str(), value.c_str(), 1);
    try {
      program();
    } catch (const std::exception& failure) {
      std::printf("threw: %s", failure.what());
    }
    std::exit(0);
  }
  close(ends[1]);
  std::string output;
  char part[4096];
  for (ssize_t bytes = 0; (bytes = read(ends[0], part, sizeof part)) > 0;)
    output.append(part, bytes);
  close(ends[0]);
  int status = 0;
  waitpid(child, &status, 0);
  return status == 0 ? output : output + "status " + std::to_string(status);
}

} // namespace runtime_test
