#include "support/threads.h"

namespace hcamp::detail {

signal_shield::signal_shield() noexcept {
  sigset_t blocked;
  sigfillset(&blocked);
  pthread_sigmask(SIG_BLOCK, nullptr, &before_);
  for (const int fault : {SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP})
    sigdelset(&blocked, fault);
  // A profiler would charge the kernels' time to whichever thread took their samples.
  struct sigaction profiler{};
  if (sigaction(SIGPROF, nullptr, &profiler) == 0 && profiler.sa_handler != SIG_DFL &&
      sigismember(&before_, SIGPROF) == 0)
    sigdelset(&blocked, SIGPROF);
  pthread_sigmask(SIG_SETMASK, &blocked, nullptr);
}

signal_shield::~signal_shield() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

} // namespace hcamp::detail
