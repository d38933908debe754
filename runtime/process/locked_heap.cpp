#include "process/locked_heap.h"

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ctime>

#include <unistd.h>

namespace hcamp::detail {
namespace {

volatile std::sig_atomic_t exit_status = EXIT_FAILURE;

/// Interrupts its thread with the handler, unless it is destroyed within a second.
class thread_alarm {
public:
  explicit thread_alarm(void (*handler)(int)) noexcept {
    struct sigaction action{};
    action.sa_handler = handler;
    sigaction(SIGRTMAX, &action, &earlier_action_);
    sigset_t own;
    sigemptyset(&own);
    sigaddset(&own, SIGRTMAX);
    pthread_sigmask(SIG_UNBLOCK, &own, &earlier_mask_);

    sigevent event{};
    event.sigev_notify = SIGEV_THREAD_ID;
    event.sigev_signo = SIGRTMAX;
    event._sigev_un._tid = gettid();
    const itimerspec second{.it_interval = {}, .it_value = {.tv_sec = 1, .tv_nsec = 0}};
    has_timer_ = timer_create(CLOCK_MONOTONIC, &event, &timer_) == 0;
    if (has_timer_)
      timer_settime(timer_, 0, &second, nullptr);
  }
  thread_alarm(const thread_alarm&) = delete;
  thread_alarm& operator=(const thread_alarm&) = delete;

  ~thread_alarm() {
    if (has_timer_)
      timer_delete(timer_);
    pthread_sigmask(SIG_SETMASK, &earlier_mask_, nullptr);
    sigaction(SIGRTMAX, &earlier_action_, nullptr);
  }

private:
  struct sigaction earlier_action_{};
  sigset_t earlier_mask_{};
  timer_t timer_{};
  bool has_timer_ = false;
};

/// glibc's exit(), called again, goes on with the next handler.
void go_on_while_possible(int /*signal*/) {
  const thread_alarm end([](int) {
    std::fflush(nullptr);
    _exit(exit_status);
  });
  std::exit(exit_status);
}

void try_the_heap(int status, void* /*unused*/) {
  exit_status = status;
  const thread_alarm stuck(go_on_while_possible);
  // Smaller blocks come from the thread's own cache, with no lock.
  constexpr std::size_t bytes = 4096;
  void* const volatile block = std::malloc(bytes);
  std::free(block);
}

} // namespace

void end_exit_if_heap_is_locked() noexcept {
  // The newest handler runs first. Adding it may allocate.
  const thread_alarm stuck(go_on_while_possible);
  on_exit(try_the_heap, nullptr);
}

} // namespace hcamp::detail
