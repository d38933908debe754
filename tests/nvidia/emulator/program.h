/// \file
/// A module of PTX, decoded.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace ptx {

using word = std::uint64_t;

/// What a GPU would refuse or fault on, or what is not emulated.
struct fault : std::runtime_error {
  using runtime_error::runtime_error;
};

// clang-format off
#define PTX_OPERATIONS(X)                                                                          \
  X(abs) X(activemask) X(add) X(addc) X(atom) X(bar) X(barrier) X(bfe) X(bfi) X(bra) X(brev)       \
  X(call) X(clz) X(copysign) X(cos) X(cvt) X(cvta) X(div) X(ex2) X(exit) X(fma) X(isspacep) X(ld)  \
  X(lg2) X(mad) X(madc) X(max) X(membar) X(min) X(mov) X(mul) X(neg) X(popc) X(prmt) X(rcp) X(red) \
  X(rem) X(ret) X(rsqrt) X(selp) X(setp) X(shf) X(shfl) X(shl) X(shr) X(sin) X(sqrt) X(st) X(sub)  \
  X(subc) X(tex) X(vote)
#define PTX_MODIFIERS(X)                                                                           \
  X(lo) X(hi) X(wide) X(cc) X(sat) X(ftz) X(rz) X(rm) X(rp) X(rni) X(rzi) X(rmi) X(rpi) X(l) X(r)  \
  X(wrap) X(clamp) X(global) X(shared) X(local) X(param) X(eq) X(ne) X(lt) X(le) X(gt) X(ge)       \
  X(equ) X(neu) X(ltu) X(leu) X(gtu) X(geu) X(num) X(nan) X(add) X(min) X(max) X(inc) X(dec)       \
  X(exch) X(cas) X(warp) X(red) X(popc) X(up) X(down) X(bfly) X(idx) X(all) X(any) X(uni) X(ballot)
#define PTX_ENUMERATOR(name) name,
enum class operation { PTX_OPERATIONS(PTX_ENUMERATOR) bit_and, bit_or, bit_xor, bit_not };
enum class modifier { PTX_MODIFIERS(PTX_ENUMERATOR) bit_and, bit_or, bit_xor };
// clang-format on

struct data_type {
  char kind = 'b'; ///< b, u, s or f. A predicate is b1.
  unsigned bits = 64;

  /// A register keeps whatever was written beyond its width, so every read cuts it.
  word of(word value) const {
    const unsigned spare = 64 - bits;
    return kind == 's' ? word(std::int64_t(value << spare) >> spare) : value << spare >> spare;
  }
};

/// The registers that a thread starts with. Those of x, y and z follow each other.
enum preset : unsigned {
  zero,
  sink,
  parameter_base,
  shared_base,
  dynamic_shared_base,
  local_base,
  lane_id,
  clock_ticks,
  thread_id,
  block_size = thread_id + 3,
  block_id = block_size + 3,
  grid_size = block_id + 3,
  first_declared = grid_size + 3
};

/// A register plus a number, which covers constants, variables and addresses.
struct operand {
  unsigned reg = zero;
  word offset = 0;
};

struct instruction {
  bool has(modifier which) const { return (modifiers >> static_cast<int>(which) & 1) != 0; }

  operation what = operation::mov;
  word modifiers = 0;
  data_type type;
  data_type source_type;
  unsigned guard = zero;
  bool skips_if = true;
  /// A vector's elements are operands of their own.
  std::vector<operand> operands;
  /// How many of those stand first in braces, or as `value|predicate`.
  unsigned results = 1;
  std::size_t target = 0;
  std::string text;
};

struct entry {
  const struct program* owner = nullptr;
  std::size_t start = 0;
  word parameter_bytes = 0;
  word most_threads = 1024;
};

/// No function is recursive, so all have their registers and locals side by side.
struct program {
  explicit program(std::string_view text);
  program(const program&) = delete;

  std::vector<instruction> code;
  std::map<std::string, entry> entries;
  std::deque<std::vector<std::byte>> globals;
  unsigned registers = first_declared;
  word local_bytes = 0;
  word shared_bytes = 0;
  word alignment = 64; ///< Enough for every variable.
};

} // namespace ptx
