#include "backends/cuda/context.h"

#include "support/error.h"
#include "support/threads.h"

namespace hcamp::detail::cuda {
namespace {

/// Errors that a running kernel causes, after which the context is unusable.
bool is_fault(result code) {
  constexpr result contained_error = 226;
  constexpr result illegal_address = 700;
  constexpr result launch_timeout = 702;
  constexpr result device_assertion = 710;
  constexpr result stack_error = 714;
  constexpr result launch_failed = 719;
  return code == contained_error || code == illegal_address || code == launch_timeout ||
         code == device_assertion || (code >= stack_error && code <= launch_failed);
}

} // namespace

context::scope::scope(context& gpu) {
  context_handle wanted = gpu.started();
  context_handle current = nullptr;
  driver().current_context(&current);
  if (current != wanted) {
    gpu.check(driver().set_context(wanted), "select the GPU");
    displaced_ = current;
  }
}

context::scope::~scope() {
  if (displaced_ != nullptr)
    driver().set_context(displaced_);
}

context_handle context::started() {
  std::call_once(has_started_, [this] {
    const signal_shield for_drivers_threads;
    check(driver().retain_primary_context(&handle_, device_), "start the GPU");
    on_start_();
  });
  return handle_;
}

void context::forget(const std::string& location) {
  const std::lock_guard lock(fault_mutex_);
  const std::string* expected = &location;
  last_launched_.compare_exchange_strong(expected, nullptr);
}

void context::lose_queue(result code) {
  if (is_fault(code))
    fail(code, "launch a kernel");
  throw error(HCAMP_DEVICE_LOST, "an accelerator_view of \"", path_,
              "\" is dead, because a launch that it had gathered could not start: ", describe(code),
              ". Create another view, with queuing_mode_immediate to find the launch.");
}

void context::fail(result code, std::string_view action) {
  if (!is_fault(code))
    throw error(code == out_of_memory ? HCAMP_OUT_OF_MEMORY : HCAMP_FAILED, "cannot ", action,
                " on accelerator \"", path_, "\": ", describe(code), ".");
  const std::lock_guard lock(fault_mutex_);
  if (fault_.empty()) {
    const std::string* const kernel = last_launched_.load();
    fault_ = concat("accelerator \"", path_, "\" is lost: ", describe(code), " in ",
                    kernel != nullptr ? concat("the kernel at ", *kernel, " or one just before it")
                                      : "a kernel",
                    ". Check its indices and pointers. The other accelerators still work.");
  }
  throw error(HCAMP_DEVICE_LOST, fault_);
}

} // namespace hcamp::detail::cuda
