#include "api/status.h"

#include "process/deferred_errors.h"

#include <array>
#include <cstdio>

namespace {

// No destructor, so that it serves static destructors too.
thread_local std::array<char, 2048> last_message;

hcamp_status report(hcamp_status status, const char* message) {
  std::snprintf(last_message.data(), last_message.size(), "hcamp: %s", message);
  return status;
}

} // namespace

hcamp_status hcamp::detail::status_of_current_exception() noexcept {
  try {
    throw;
  } catch (const error& failure) {
    note_reported(failure);
    return report(failure.status(), failure.what());
  } catch (const std::bad_alloc&) {
    return report(HCAMP_OUT_OF_MEMORY, "the host is out of memory.");
  } catch (const std::exception& failure) {
    return report(HCAMP_FAILED, failure.what());
  }
}

hcamp_status hcamp::detail::refuse_interrupting_call() noexcept {
  return report(HCAMP_FAILED,
                "a signal handler has interrupted work on an accelerator, so neither the handler "
                "nor the exit() that it calls can use one. Set a flag in the handler, and exit "
                "from the program's own loop.");
}

const char* hcamp_last_error() { return last_message.data(); }
