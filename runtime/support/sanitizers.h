/// \file
/// What the runtime tells a program's sanitizers, which cannot see its code. Each function is null
/// unless the program has that sanitizer.
#pragma once

#include <cstddef>

extern "C" {
#pragma GCC visibility push(default)

[[gnu::weak]] void __sanitizer_start_switch_fiber(void** fake_stack, const void* bottom,
                                                  std::size_t bytes);
[[gnu::weak]] void __sanitizer_finish_switch_fiber(void* fake_stack, const void** old_bottom,
                                                   std::size_t* old_bytes);

[[gnu::weak]] void __tsan_acquire(void* address);
[[gnu::weak]] void __tsan_release(void* address);
[[gnu::weak]] void __tsan_func_entry(void* return_address);
[[gnu::weak]] void __tsan_func_exit();
[[gnu::weak]] void* __tsan_get_current_fiber();
[[gnu::weak]] void* __tsan_create_fiber(unsigned flags);
[[gnu::weak]] void __tsan_switch_to_fiber(void* fiber, unsigned flags);
[[gnu::weak]] void __tsan_set_fiber_name(void* fiber, const char* name);

#pragma GCC visibility pop
}

namespace hcamp::detail {

/// False if it does see the runtime, as in the runtime's own tests, whose races must not be hidden.
inline bool has_thread_sanitizer() {
  return !__has_feature(thread_sanitizer) && __tsan_acquire != nullptr;
}

/// What a thread did before it announces a release comes before what another does after it
/// announces an acquisition of the same address.
inline void announce_release(const void* address) {
  if (has_thread_sanitizer())
    __tsan_release(const_cast<void*>(address));
}

inline void announce_acquisition(const void* address) {
  if (has_thread_sanitizer())
    __tsan_acquire(const_cast<void*>(address));
}

} // namespace hcamp::detail
