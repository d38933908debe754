/// \file
/// One kernel on its way from the front end, through the lowering, to the targets.
#pragma once

#include <hcamp/accumulators.h>
#include <hcamp/kernel_abi.h>
#include <hcamp/range_proof.h>

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Module.h>

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

/// The rows of a descriptor's tables, which are plain words.
template <class Row>
  requires llvm::is_one_of<Row, hcamp_accumulator, hcamp_range_claim, hcamp_range_step>::value
bool operator==(const Row& one, const Row& other) {
  return std::ranges::equal(std::as_bytes(std::span(&one, 1)), std::as_bytes(std::span(&other, 1)));
}

namespace hcamp::compiler {

/// An entry of the capture table. See hcamp_capture.
struct capture {
  bool operator==(const capture&) const = default;

  hcamp_capture_kind kind = HCAMP_CAPTURE_POINTER;
  std::uint32_t flags = 0;
  std::uint32_t offset = 0;
  std::uint32_t view_offset = 0;
  std::uint32_t rank = 0;
  std::uint32_t element_bytes = 0;
  std::string name;
};

/// A static variable of the host program. See hcamp_variable.
struct variable {
  bool operator==(const variable&) const = default;

  static constexpr llvm::StringLiteral symbol_prefix = "hcamp.variable.";

  std::string address_symbol; ///< Of a pointer to it, in the host's module.
  std::uint64_t bytes = 0;
  std::string name;
  std::uint32_t flags = 0;
  std::uint32_t offset = 0;
};

/// Where a part of the host's kernel object belongs in the kernel pass's.
struct byte_move {
  bool operator==(const byte_move&) const = default;

  std::uint64_t from;
  std::uint64_t to;
  std::uint64_t bytes;
};

/// See hcamp_range_proof.
struct range_proof {
  bool operator==(const range_proof&) const = default;

  std::vector<hcamp_range_step> steps;
  std::vector<hcamp_range_claim> claims;
};

/// What is known about a kernel beside its code.
struct kernel_interface {
  bool operator==(const kernel_interface&) const = default;

  bool is_tiled() const { return tile[0] != 0; }
  bool has_fixed_tile() const { return tile[0] > 0; }
  /// For an hc launch that writes its tile's sizes as constants: the same, if no tile is cut short.
  std::optional<kernel_interface> for_whole_tiles() const;
  unsigned most_tile_threads() const {
    if (is_in_wavefronts)
      return HCAMP_WAVEFRONT_THREADS;
    return has_fixed_tile() ? tile[0] * tile[1] * tile[2] : HCAMP_MAX_TILE_THREADS;
  }

  /// The captured array or view whose address the argument block holds at this offset, or null.
  const capture* view_at(std::optional<std::int64_t> offset) const;
  capture* view_at(std::optional<std::int64_t> offset) {
    return const_cast<capture*>(std::as_const(*this).view_at(offset));
  }

  std::string location;
  std::string descriptor_symbol; ///< The host function that gives the descriptor's address.
  std::string entry_symbol;      ///< In the kernel pass's module.
  unsigned rank = 1;
  std::array<int, HCAMP_AXES> tile{}; ///< As launch_site::tile gives it.
  bool borrows = false;
  // The library's own kernels make promises that save time in the compiler.
  bool has_all_barriers = false; ///< It does not count on hc's lanes running in step.
  bool is_for_cpus = false;      ///< A twin of another shape serves GPUs, so plain code will do.
  bool is_for_gpus = false;      ///< The other way round.
  std::uint32_t object_bytes = 0;
  std::uint32_t object_alignment = 1;
  std::uint32_t grid_offset = 0;
  std::uint32_t argument_bytes = 0;
  std::vector<capture> captures;
  /// Both are set only if the two passes lay the kernel object out differently.
  std::vector<byte_move> rearrangement;
  std::uint32_t rearranged_bytes = 0;

  // The lowering finds the rest.
  std::uint32_t tile_bytes = 0;
  bool has_one_tile_segment = false;
  bool exchanges_in_wavefronts = false;
  bool is_in_wavefronts = false; ///< The launch is untiled; `rank` and `tile` describe its grid.
  unsigned untiled_rank = 0;     ///< The rank that such a launch has.
  bool has_uneven_work = false;
  bool runs_in_strips = false;
  bool polls = false;
  bool prints = false;
  std::uint32_t log_offset = 0;
  std::string stop_reasons;
  std::vector<variable> variables;
  range_proof proof;
  bool is_fallback = false; ///< This version runs where another one's proof fails.
  unsigned range_tests = 0;
  std::uint32_t range_flag_offset = 0;
  std::uint32_t watchers = 0; ///< HCAMP_KERNEL_DEBUGGED or HCAMP_KERNEL_INSTRUMENTED.
  std::vector<hcamp_accumulator> accumulators; ///< The CPU target finds these.
};

/// A module with one defined function, `void (ptr arguments, ptr unused)`, that runs one thread.
/// It calls only intrinsics, the C math library and the primitives of primitives.h.
struct kernel_module {
  std::unique_ptr<llvm::Module> module;
  llvm::Function* body = nullptr;

  /// With the variables of its module, and no other function's body.
  static kernel_module copy_of(const llvm::Function& body);
  kernel_module clone() const { return copy_of(*body); }
};

/// One kernel, compiled for one target. See hcamp_image.
struct image {
  /// For a warning that there is no code.
  std::string gpus() const {
    return target == HCAMP_TARGET_AMDGPU
               ? "gfx" + llvm::utohexstr(amd_processor, /*LowerCase=*/true)
               : "NVIDIA GPUs";
  }

  hcamp_target target = HCAMP_TARGET_SCALAR;
  unsigned lanes = 1;
  unsigned amd_processor = 0; ///< 0x90a for gfx90a.
  std::uint64_t scratch_bytes = 0;
  std::uint64_t thread_scratch_bytes = 0; ///< The same in all of a kernel's images for the CPU.
  std::string entry;                      ///< The name of the function to call.
  std::unique_ptr<llvm::Module> code;     ///< CPU targets: to be linked into the host's module.
  std::string ptx;
  std::shared_ptr<const std::string> code_object; ///< AMD: holds other kernels too.
  std::string absence; ///< If there is no code: the reason and the remedy.
};

struct compiled_kernel {
  kernel_interface interface;
  std::vector<image> images;
  std::unique_ptr<compiled_kernel> fallback = nullptr; ///< Set if the interface has a proof.
  std::unique_ptr<compiled_kernel> for_cpu = nullptr;  ///< See hcamp_kernel.
};

} // namespace hcamp::compiler
