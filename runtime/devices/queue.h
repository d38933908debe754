/// \file
/// The ordered queue behind an accelerator_view.
#pragma once

#include "devices/backlog.h"
#include "devices/kernel_logs.h"
#include "devices/milestone.h"
#include "devices/spare_blocks.h"
#include "devices/timeline.h"
#include "devices/verdict.h"

#include <functional>
#include <list>
#include <mutex>

namespace hcamp::detail {

/// Each includes those before it.
enum class launch_effects {
  tracked,   ///< It uses only data that the program must ask the runtime for.
  untracked, ///< It also prints, or uses memory whose address the program has.
  open_ended ///< It may wait for the host.
};

} // namespace hcamp::detail

struct hcamp_queue : hcamp::detail::counted<hcamp_queue> {
public:
  using milestone = hcamp::detail::milestone;

  enum class role {
    for_program,
    /// The runtime's own: it is not listed among a device's views, and gives no ticks.
    for_runtime
  };

  /// An auto-selection queue takes no work itself: it stands for the default queue of `dialect`.
  static hcamp::detail::queue_ref create(const hcamp_queue_info& info, role use = role::for_program,
                                         hcamp_dialect dialect = HCAMP_DIALECT_AMP);
  hcamp_queue(const hcamp_queue&) = delete;
  hcamp_queue& operator=(const hcamp_queue&) = delete;
  ~hcamp_queue();

  const hcamp_queue_info& info() const { return info_; }
  hcamp_device& device() const { return *info_.device; }
  hcamp::detail::kernel_logs& logs() { return logs_; }
  hcamp::detail::spare_blocks& spares() { return spares_; }
  bool is_listed() const { return role_ == role::for_program && info_.is_auto_selection == 0; }
  /// This queue or, for an auto-selection queue, the one that it stands for.
  hcamp::detail::queue_ref resolved();
  /// As resolved or, once the device has retired, the queue that stands in for it.
  hcamp::detail::queue_ref working_queue();

  milestone launch(hcamp::detail::backend::kernel& code, std::span<std::byte> arguments,
                   std::size_t grid_offset, const char* location,
                   hcamp::detail::launch_effects effects);
  milestone copy(std::span<const hcamp::detail::backend::transfer> transfers);
  /// The short cuts of backend::queue, which a trace does without.
  std::optional<milestone> upload_in_passing(const hcamp::detail::backend::transfer& what);
  bool download_behind(hcamp::detail::backend::ticket work,
                       const hcamp::detail::backend::transfer& what);
  /// Hands the device the launches that the back end has gathered.
  void flush();
  /// Runs the task on another thread, after earlier work and before later work.
  milestone run_on_host(std::function<void()> task);
  /// Puts later work behind work on other queues, without waiting. Fails if any of that does.
  milestone follow(std::span<const milestone> others);

  /// The back end's queue, which is made on first use.
  hcamp::detail::backend::queue& started();
  /// As started, once the back end has been given all the work so far.
  hcamp::detail::backend::queue& flushed();
  /// For work that cannot be kept until later, so this may wait for what a marker waits for.
  milestone submit_directly(
      const std::function<hcamp::detail::backend::ticket(hcamp::detail::backend::queue&)>& submit,
      const char* kernel_name = "another library's work");

  /// The end of the work submitted so far.
  milestone mark();
  void wait();
  /// Whether the work so far may not end until the host has done something, so that no call may
  /// wait for it unasked.
  bool may_wait_for_host();
  /// May count too much, but is 0 exactly if all work has finished.
  std::size_t unfinished_count();

private:
  friend hcamp::detail::backlog;
  friend milestone;
  friend hcamp_device;

  /// Null for work that is in no trace.
  using traced = std::shared_ptr<hcamp::detail::trace::event>;

  hcamp_queue(const hcamp_queue_info& info, role use, hcamp_dialect dialect);

  hcamp::detail::backend::ticket
  copy_each(hcamp::detail::backend::queue& target,
            std::span<const hcamp::detail::backend::transfer> transfers);
  void wait_for_ticket(hcamp::detail::backend::ticket work);
  /// Waits for what the back end has been given, whether or not that succeeds.
  void quiesce() noexcept;
  std::shared_ptr<hcamp::detail::work_timing> make_timing(const traced& label) const;
  template <typename Submit>
  hcamp::detail::backend::ticket
  submit_timed(Submit& submit, const std::shared_ptr<hcamp::detail::work_timing>& timing,
               const traced& label);
  template <typename Submit> milestone submit_now(const traced& label, Submit submit);
  template <typename Submit>
  milestone hold(hcamp::detail::held_work::kind what, const traced& label, Submit submit);
  template <typename Submit> milestone serialized(unsigned waits, Submit submit);

  hcamp_queue_info info_;
  role role_;
  hcamp_dialect dialect_;
  /// Made on first use, so that naming a GPU's view does not start the GPU.
  std::atomic<hcamp::detail::backend::queue*> backend_ = nullptr;
  std::mutex start_mutex_;
  /// The latest launch of a kernel that may wait for the host.
  std::atomic<hcamp::detail::backend::ticket> open_ended_launch_ = 0;
  /// Keeps other threads' work from between the two presses of a stopwatch.
  std::mutex timing_mutex_;
  hcamp::detail::trace::timeline timeline_{role_ == role::for_program ? "view" : "transfers"};
  hcamp::detail::kernel_logs logs_{*this};
  hcamp::detail::spare_blocks spares_{*this};
  hcamp::detail::backlog backlog_{*this};
  std::list<hcamp_queue*>::iterator place_in_device_;
};

struct hcamp_event : hcamp::detail::counted<hcamp_event> {
  explicit hcamp_event(hcamp::detail::milestone moment, const void* awaited = nullptr)
      : when(std::move(moment)), subject(awaited) {
    if (when.judgement)
      when.judgement->note_future(true);
  }
  hcamp_event(const hcamp_event&) = delete;
  hcamp_event& operator=(const hcamp_event&) = delete;
  ~hcamp_event() {
    if (when.judgement)
      when.judgement->note_future(false);
  }

  hcamp::detail::milestone when;
  const void* subject; ///< The queue or buffer whose failed launches a wait reports, if any.
  std::atomic<bool> is_awaited = false;
  std::mutex signal_mutex;
  std::shared_ptr<void> signal; ///< For hcamp_hsa_signal.
};
