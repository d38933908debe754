#include "process/fork.h"

#include "process/interruption.h"
#include "process/shared_state.h"
#include "support/error.h"

#include <algorithm>
#include <array>
#include <thread>

#include <pthread.h>

namespace hcamp::detail {
namespace {

/// Long enough for ordinary kernels, and short enough for a program that only forks to exec.
constexpr std::chrono::seconds fork_patience{1};

/// Threads are spread over several counters, so that their launches share no cache line.
struct alignas(64) visitor_count {
  std::atomic<unsigned> inside = 0;
};

std::array<visitor_count, 32> visitor_counts;
std::atomic<unsigned> visitors_seen = 0;
std::atomic<unsigned> forks_under_way = 0;
bool is_stranded_child = false;

struct visitor {
  std::atomic<unsigned>* count = nullptr;
  unsigned depth = 0;
  bool is_inside_unguarded = false;
  bool forks_from_idle = false;
};

thread_local visitor this_visitor;

void nap() { std::this_thread::sleep_for(std::chrono::microseconds(100)); }

bool has_no_visitors() {
  return std::ranges::all_of(visitor_counts,
                             [](const visitor_count& count) { return count.inside == 0; });
}

bool has_no_work() {
  // Another thread may be forking as well, and must see that this one holds locks.
  const fork_guard inside(fork_guard::entry::at_once);
  return life_cycle::all(&life_cycle::can_fork);
}

void before_fork() {
  set_inside_runtime(true);
  ++forks_under_way;
  this_visitor.forks_from_idle = false;
  const auto deadline = std::chrono::steady_clock::now() + fork_patience;
  for (; !is_stranded_child && std::chrono::steady_clock::now() < deadline; nap())
    if (has_no_visitors() && has_no_work() && has_no_visitors()) {
      this_visitor.forks_from_idle = true;
      return;
    }
}

void in_parent() {
  --forks_under_way;
  set_inside_runtime(false);
}

void in_child() {
  forks_under_way = 0;
  set_inside_runtime(false);
  is_stranded_child = !this_visitor.forks_from_idle;
  // A thread may have been counted on its way to finding the door shut.
  if (!is_stranded_child)
    for (visitor_count& count : visitor_counts)
      count.inside = 0;
  life_cycle::enter_child_with_all();
}

[[gnu::constructor]] void watch_for_forks() { pthread_atfork(before_fork, in_parent, in_child); }

} // namespace

fork_guard::fork_guard(entry when) noexcept {
  visitor& self = this_visitor;
  if (self.depth++ != 0)
    return;
  if (self.count == nullptr) {
    self.count = &visitor_counts[visitors_seen++ % visitor_counts.size()].inside;
    watch_for_exit();
  }
  for (++*self.count; when == entry::after_any_fork && forks_under_way != 0; ++*self.count) {
    --*self.count;
    while (forks_under_way != 0)
      nap();
  }
}

fork_guard::~fork_guard() {
  visitor& self = this_visitor;
  if (--self.depth == 0)
    self.count->fetch_sub(1, std::memory_order_release);
}

void set_inside_runtime(bool is_inside) noexcept { this_visitor.is_inside_unguarded = is_inside; }

bool is_inside_runtime() noexcept {
  return this_visitor.depth != 0 || this_visitor.is_inside_unguarded;
}

bool is_stranded() noexcept { return is_stranded_child; }

void require_not_stranded() {
  if (is_stranded_child)
    throw error(HCAMP_FAILED, "this process was forked while its parent had work in flight, so it "
                              "cannot use any accelerator. Wait for all work before fork().");
}

} // namespace hcamp::detail
