/// \file
/// One GPU's primary context, which CUDA libraries in the same process share.
#pragma once

#include "backends/cuda/driver.h"

#include <atomic>
#include <mutex>
#include <string_view>

namespace hcamp::detail::cuda {

class context {
public:
  /// `on_start` is called once the context exists, which is on first use.
  context(int handle, std::string path, void (*on_start)())
      : device_(handle), path_(std::move(path)), on_start_(on_start) {}

  /// Makes the context current on this thread, and puts back another GPU's afterwards.
  class scope {
  public:
    explicit scope(context& gpu);
    scope(const scope&) = delete;
    scope& operator=(const scope&) = delete;
    ~scope();

  private:
    context_handle displaced_ = nullptr;
  };

  /// Throws if the driver call failed. `action` completes "cannot ...".
  void check(result code, std::string_view action) {
    if (code != success)
      fail(code, action);
  }

  /// Throws for a launch that failed after its call had returned, when others counted on it.
  [[noreturn]] void lose_queue(result code);

  /// Remembers which kernel to blame for a fault. The text lives until forget().
  void note_launch(const std::string& location) {
    last_launched_.store(&location, std::memory_order_relaxed);
  }
  void forget(const std::string& location);

  /// Once a module has gone, the handles of its functions may come to mean others.
  void note_unloading() { ++unloadings_; }
  unsigned unloadings() const { return unloadings_; }

  int device() const { return device_; }
  context_handle started();

private:
  [[noreturn]] void fail(result code, std::string_view action);

  int device_;
  std::string path_;
  void (*on_start_)();
  std::once_flag has_started_;
  context_handle handle_ = nullptr;
  std::atomic<const std::string*> last_launched_ = nullptr;
  std::atomic<unsigned> unloadings_ = 0;
  std::mutex fault_mutex_;
  std::string fault_; ///< Every call after a fault fails, and repeats this.
};

} // namespace hcamp::detail::cuda
