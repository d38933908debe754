/// \file
/// The one floating-point mode in which kernels run on the CPU.
#pragma once

#include <cstdint>

namespace hcamp::detail {

/// While it lives, its thread rounds to nearest, keeps subnormal numbers and traps nothing, in the
/// vector and the x87 unit. The thread then gets its own mode and flags back.
///
/// <cfenv> does the same in as much time as a whole brief launch takes, so this writes a register
/// only if it has to.
class kernel_float_mode {
public:
  kernel_float_mode() noexcept {
    if ((host_vector_ & ~vector_flags) != plain_vector)
      set_vector(plain_vector);
    if (host_x87_.control != plain_x87_control)
      asm volatile("fninit" ::: "memory");
  }
  kernel_float_mode(const kernel_float_mode&) = delete;
  kernel_float_mode& operator=(const kernel_float_mode&) = delete;

  ~kernel_float_mode() {
    if (vector() != host_vector_)
      set_vector(host_vector_);
    if (x87() != host_x87_)
      set_x87(host_x87_);
  }

private:
  static constexpr std::uint32_t vector_flags = 0x3f;
  static constexpr std::uint32_t plain_vector = 0x1f80;
  static constexpr std::uint16_t plain_x87_control = 0x37f;

  struct x87_state {
    bool operator==(const x87_state&) const = default;

    std::uint16_t control;
    std::uint16_t status;
  };

  static std::uint32_t vector() noexcept {
    std::uint32_t state = 0;
    asm volatile("stmxcsr %0" : "=m"(state)::"memory");
    return state;
  }

  static void set_vector(std::uint32_t state) noexcept {
    asm volatile("ldmxcsr %0" ::"m"(state) : "memory");
  }

  static x87_state x87() noexcept {
    std::uint16_t control = 0;
    std::uint16_t status = 0;
    asm volatile("fnstcw %0; fnstsw %1" : "=m"(control), "=a"(status)::"memory");
    return {control, status};
  }

  static void set_x87(x87_state state) noexcept {
    struct {
      std::uint32_t control, status, rest[5];
    } environment{};
    asm volatile("fnstenv %0" : "=m"(environment)::"memory");
    environment.control = state.control;
    environment.status = state.status;
    asm volatile("fldenv %0" ::"m"(environment) : "memory");
  }

  const std::uint32_t host_vector_ = vector();
  const x87_state host_x87_ = x87();
};

} // namespace hcamp::detail
