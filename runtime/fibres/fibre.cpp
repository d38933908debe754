#include "fibres/fibre.h"

#include "support/sanitizers.h"

#include <new>

namespace hcamp::detail::fibres {
namespace {

/// Otherwise a switch would order all that the two threads do.
constexpr unsigned without_order = 1;

/// What exchange_stacks leaves on a stack.
struct saved_registers {
  void* r15;
  void* r14;
  void* r13;
  void* r12;
  void (*rbx)(fibre*);
  void* rbp;
  void (*return_address)();
};

/// It ends with a jump, since the processor would predict a return to the other stack's caller.
[[gnu::naked]] void exchange_stacks(void** /*stack_pointer*/, fibre* /*self*/) {
  asm("push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
      "mov (%rdi), %rax; mov %rsp, (%rdi); mov %rax, %rsp\n"
      "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp; pop %rax; jmp *%rax");
}

/// A backtrace ends here.
[[gnu::naked]] void start_fibre() {
  asm(".cfi_undefined %rip\n"
      "mov %rsi, %rdi; call *%rbx; ud2");
}

} // namespace

fibre::fibre(const hcamp_debug_code& code, const void* arguments, std::span<std::byte> stack,
             void* identity)
    : hcamp_debug_thread{}, code_(code), arguments_(arguments), stack_(stack.data()),
      stack_bytes_(stack.size()),
      suspended_at_(new(stack.last(sizeof(saved_registers)).data()) saved_registers{
          nullptr, nullptr, nullptr, nullptr, run_for_ever, nullptr, start_fibre}),
      identity_(identity) {}

void fibre::run_for_ever(fibre* self) {
  for (;;) {
    self->code_.run(self->arguments_, self);
    self->pause_ = idle;
    exchange_stacks(&self->suspended_at_, self);
  }
}

void fibre::suspend(std::uint32_t pause) {
  pause_ = pause;
  if (identity_ == nullptr)
    return exchange_stacks(&suspended_at_, this);
  // Threads that share an identity would show each other's calls in their backtraces.
  __tsan_func_exit();
  exchange_stacks(&suspended_at_, this);
  __tsan_func_entry(reinterpret_cast<char*>(run_for_ever) + 1);
}

void fibre::resume() {
  if (identity_ == nullptr && __sanitizer_start_switch_fiber == nullptr)
    return exchange_stacks(&suspended_at_, this);
  resume_with_sanitizer();
}

[[gnu::noinline]] void fibre::resume_with_sanitizer() {
  if (identity_ != nullptr) {
    void* const caller = __tsan_get_current_fiber();
    __tsan_switch_to_fiber(identity_, without_order);
    exchange_stacks(&suspended_at_, this);
    return __tsan_switch_to_fiber(caller, without_order);
  }
  // All fibres share the worker's store of locals, since making one takes long.
  void* fake_stack = nullptr;
  const void* callers_stack = nullptr;
  std::size_t callers_bytes = 0;
  __sanitizer_start_switch_fiber(&fake_stack, stack_, stack_bytes_);
  __sanitizer_finish_switch_fiber(fake_stack, &callers_stack, &callers_bytes);
  exchange_stacks(&suspended_at_, this);
  __sanitizer_start_switch_fiber(&fake_stack, callers_stack, callers_bytes);
  __sanitizer_finish_switch_fiber(fake_stack, nullptr, nullptr);
}

void fibre::announce(void (*event)(void*), void* address) const {
  void* const caller = __tsan_get_current_fiber();
  __tsan_switch_to_fiber(identity_, without_order);
  event(address);
  __tsan_switch_to_fiber(caller, without_order);
}

} // namespace hcamp::detail::fibres

void hcamp_debug_pause(hcamp_debug_thread* thread, uint32_t pause) {
  static_cast<hcamp::detail::fibres::fibre*>(thread)->suspend(pause);
}
