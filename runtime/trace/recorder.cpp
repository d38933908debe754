#include "trace/recorder.h"

#include "process/shared_state.h"
#include "support/error.h"
#include "support/settings.h"
#include "trace/chrome_file.h"
#include "trace/summary.h"
#include "trace/waste.h"

#include <boost/algorithm/string/replace.hpp>

#include <algorithm>
#include <mutex>
#include <optional>

#include <unistd.h>

namespace hcamp::detail::trace {
namespace {

/// Above every thread id that Linux gives.
constexpr long first_queue_id = 10'000'000;

struct recorder final : life_cycle {
  /// The trace is the parent's.
  in_child enter_child() noexcept override {
    is_recording = false;
    return in_child::is_kept;
  }

  void close() noexcept override {
    if (!is_recording.exchange(false))
      return;
    const std::lock_guard lock(mutex);
    ignoring_errors([this] {
      if (file)
        file->finish();
      file.reset();
      if (!totals)
        return;
      const std::string text = totals->text(backend::now() - started_at) + waste_hints();
      if (summary_file)
        summary_file->append(text);
      else
        std::fputs(text.c_str(), stderr);
    });
  }

  void record(track& place, event& finished) {
    // A device's clock is tied to the host's only so closely.
    finished.time.begin = std::max({finished.time.begin, place.busy_until, started_at});
    place.busy_until = finished.time.end = std::max(finished.time.end, finished.time.begin);
    if (file)
      file->add(place, finished);
    if (totals)
      totals->add(finished);
  }

  const std::uint64_t started_at = backend::now();
  std::mutex mutex;
  std::optional<chrome_file> file;
  std::optional<summary> totals;
  std::optional<output_file> summary_file;
  long queues_seen = 0;
};

/// The processes of one job share their environment, so "%p" stands for the process id.
std::string own_path(std::string_view pattern) {
  return boost::replace_all_copy(std::string(pattern), "%p", std::to_string(getpid()));
}

} // namespace

void start() {
  constexpr unsigned summary_bit = 1;
  constexpr unsigned file_bit = 2;
  std::string_view trace_path = variable("HCAMP_TRACE");
  std::string_view summary_path;
  unsigned wanted = trace_path == "summary" ? summary_bit : file_bit;
  if (trace_path.empty()) {
    wanted = number_in_variable("HCC_PROFILE").value_or(0) & (summary_bit | file_bit);
    (wanted == summary_bit ? summary_path : trace_path) = variable("HCC_PROFILE_FILE");
  }
  if (wanted == 0)
    return;

  auto& state = shared<recorder>();
  if ((wanted & file_bit) != 0)
    state.file.emplace(own_path(trace_path.empty() ? "hcamp-trace.json" : trace_path),
                       state.started_at);
  if ((wanted & summary_bit) != 0)
    state.totals.emplace();
  if (!summary_path.empty())
    state.summary_file.emplace(own_path(summary_path));
  is_recording = true;
}

void record_on_queue(track& queue, const char* kind, event finished) {
  if (!is_on())
    return;
  auto& state = shared<recorder>();
  const std::lock_guard lock(state.mutex);
  if (queue.id == 0) {
    queue.id = first_queue_id + ++state.queues_seen;
    if (state.file)
      state.file->name(queue, concat(finished.accelerator, " ", kind, " ", state.queues_seen));
  }
  state.record(queue, finished);
}

void record_on_thread(event finished) {
  static thread_local track thread;
  auto& state = shared<recorder>();
  const std::lock_guard lock(state.mutex);
  if (thread.id == 0) {
    thread.id = gettid();
    if (state.file)
      state.file->name(thread, thread.id == getpid() ? "main thread" : "host thread");
  }
  state.record(thread, finished);
}

} // namespace hcamp::detail::trace
