#include "backends/hsa/context.h"

#include "support/error.h"

namespace hcamp::detail::hsa {

void context::check(hsa_status_t code, std::string_view action) const {
  if (code == HSA_STATUS_SUCCESS)
    return;
  require_working();
  throw error(code == HSA_STATUS_ERROR_OUT_OF_RESOURCES ? HCAMP_OUT_OF_MEMORY : HCAMP_FAILED,
              "cannot ", action, " on accelerator \"", path, "\": ", describe(code), ".");
}

void context::require_working() const {
  if (is_lost())
    throw error(HCAMP_DEVICE_LOST, fault_);
}

void context::lose(const std::string& reason) {
  std::call_once(has_fault_, [&] {
    fault_ = concat("accelerator \"", path, "\" is lost: ", reason,
                    " The other accelerators still work.");
    is_lost_.store(true, std::memory_order_release);
  });
}

void context::lose_to_kernel(const std::string& cause, const hsa_queue_t* ring,
                             std::string_view remedy) {
  const std::string suspects = signals_.suspects(ring);
  lose(suspects.empty() ? cause + "." : concat(cause, " in ", suspects, ". ", remedy));
}

void context::lose_to_copy() { lose("a copy has failed. The kernel's log (dmesg) may say why."); }

signal_ref context::take_signal(kernel_name kernel, const hsa_queue_t* ring) {
  require_working();
  signal_ref taken = signals_.take(std::move(kernel), ring);
  if (taken == nullptr)
    check(HSA_STATUS_ERROR_OUT_OF_RESOURCES, "create a signal");
  return taken;
}

bool context::is_done(hsa_signal_t work) {
  const hsa_signal_value_t state = driver().signal_load_scacquire(work);
  if (state < 0)
    lose_to_copy();
  require_working();
  return state == 0;
}

bool context::wait_for(hsa_signal_t work, std::chrono::milliseconds limit) {
  constexpr std::uint64_t naps_per_second = 50;
  const auto deadline = std::chrono::steady_clock::now() + limit;
  while (!is_done(work)) {
    if (std::chrono::steady_clock::now() >= deadline) {
      // What waits for a failed copy never starts.
      if (signals_.has_failed_copy())
        lose_to_copy();
      return is_done(work);
    }
    driver().signal_wait_scacquire(work, HSA_SIGNAL_CONDITION_LT, 1,
                                   ticks_per_second / naps_per_second, HSA_WAIT_STATE_BLOCKED);
  }
  return true;
}

void context::wait(hsa_signal_t work) {
  while (!wait_for(work, std::chrono::milliseconds(100))) {
  }
}

} // namespace hcamp::detail::hsa
