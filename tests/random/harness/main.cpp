/// \file
/// Checks generated kernels on every accelerator against the model.
#include "random/harness/trial.h"

#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstring>

namespace {

using namespace random_kernels;

/// Formatted beforehand, since a signal handler may not.
char current_run[128] = "before the first kernel";

void name_the_culprit(int signal) {
  const char* const outcome = signal == SIGALRM ? ": did not finish\n" : ": crashed\n";
  for (const char* text : {static_cast<const char*>(current_run), outcome})
    if (write(STDOUT_FILENO, text, std::strlen(text)) < 0)
      break;
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

trial try_out(const kernel& which, u64 seed, const std::wstring& place) {
  // A miscompiled loop may never end.
  constexpr unsigned most_seconds = 120;
  std::snprintf(current_run, sizeof current_run, "seed %llu, kernel %llu (%s), on %ls", 0ULL + seed,
                0ULL + which.number, which.kind, place.c_str());
  trial test(seed, which.number, place);
  alarm(most_seconds);
  which.run(test);
  alarm(0);
  return test;
}

} // namespace

int main() {
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGALRM})
    std::signal(signal, name_the_culprit);
  const program model = on_model::describe(), real = on_accelerators::describe();
  int passed = 0;
  int failed = 0;
  for (std::size_t number = 0; number < real.kernels.size(); ++number) {
    const trial expected = try_out(model.kernels.at(number), real.seed, L"the model");
    bool agrees = !real.accelerators.empty();
    for (const std::wstring& path : real.accelerators) {
      const std::string difference =
          try_out(real.kernels[number], real.seed, path).difference_from(expected);
      if (!difference.empty()) {
        std::printf("%s: %s\n", current_run, difference.c_str());
        std::fflush(stdout);
        agrees = false;
      }
    }
    ++(agrees ? passed : failed);
  }
  std::printf("%d passed, %d failed\n", passed, failed);
  return failed == 0 && passed > 0 ? 0 : 1;
}
