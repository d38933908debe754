#include "targets/cpu/plan/plan.h"

#include "ir/passes.h"
#include "ordering/whole_wavefronts.h"
#include "targets/cpu/borders/interior.h"
#include "targets/cpu/memory/own_loops.h"
#include "targets/cpu/plan/memory_plan.h"
#include "targets/cpu/plan/vector_width.h"
#include "targets/cpu/regions/steering.h"
#include "targets/cpu/widen/predication.h"

namespace hcamp::compiler::cpu {
namespace {

unsigned likely_length(const kernel_interface& interface, unsigned axis) {
  constexpr unsigned usual_tile_side = 16;
  if (axis >= interface.rank)
    return 1;
  if (interface.has_fixed_tile())
    return interface.tile[axis];
  return interface.is_tiled() && interface.rank > 1 ? usual_tile_side : most_lanes;
}

class region_planner {
public:
  region_planner(region_analysis& analysis, region_role role, const kernel_interface& interface,
                 const instruction_set& processor)
      : analysis_(analysis), region_(analysis.function), role_(role), interface_(interface),
        processor_(processor) {}

  region_plan run() {
    if (needs_whole_wavefronts(region_)) {
      plan_.lanes = HCAMP_WAVEFRONT_THREADS;
      // The second version is left out where it would seldom run.
      const bool has_orderly_version = is_tuned() && !interface_.is_fallback;
      plan_.wavefronts = {has_orderly_version ? lanes_in_tile_row(interface_) : std::nullopt,
                          role_.shares_tile};
      if (is_tuned())
        choose_prefetches(analysis_, find_streams(analysis_));
      return plan_;
    }
    plan_.runs_once = role_.shares_tile && only_steers(region_);
    if (plan_.runs_once || processor_.target == HCAMP_TARGET_SCALAR)
      return plan_;
    choose_row();
    plan_.vectorises_loops =
        (interface_.is_for_cpus && !analysis_.loops().empty()) ||
        (suits_own_loops(analysis_) && plan_panel(analysis_, interface_).loads.empty());
    if (plan_.vectorises_loops) {
      plan_.reason_for_scalar = "its loop takes a vector of the thread's own elements at a time";
      return plan_;
    }
    if (is_tuned() && is_enabled(pass::interior))
      gains_ = gains_of_interior(analysis_);
    if (is_tuned() && plan_.bound.evaluate == nullptr &&
        (interface_.is_tiled() || !gains_.evens_loop))
      choose_blocks();
    if (!plan_.block && !interface_.is_tiled())
      choose_interior();
    plan_.cost = estimate_region(usual(), processor_);
    plan_.reason_for_scalar = reason_for_scalar();
    if (!plan_.reason_for_scalar.empty()) {
      plan_.block.reset();
      plan_.interior_length = nullptr;
      return plan_;
    }
    plan_.lanes = choose_lanes(usual(), analysis_, likely_row(), processor_);
    choose_unrolling();
    if (plan_.lanes == 1) {
      plan_.block.reset();
      return plan_;
    }
    plan_.has_full_groups =
        !role_.is_for_cut_tiles && (!plan_.block || !row_ || *row_ % plan_.block->row_lanes != 0);
    if (is_tuned()) {
      choose_narrow_rows();
      choose_borders();
      choose_memory_order();
    }
    if (role_.is_for_cut_tiles || (plan_.has_full_groups && plan_.unrolled_groups == 0 &&
                                   (has_rest() || plan_.block || plan_.inside)))
      plan_.rest_lanes = processor_.has_masked_access ? lanes_of_rest() : 1;
    return plan_;
  }

private:
  /// The baseline's code is for old machines, and is kept quick to compile.
  bool is_tuned() const { return processor_.has_masked_access && !role_.is_for_cut_tiles; }
  unsigned likely_row() const { return row_.value_or(likely_length(interface_, 0)); }
  bool has_rest() const { return !row_ || *row_ % plan_.lanes != 0; }

  /// One register, or as many as keep busy while its loops wait for their own results.
  unsigned lanes_of_rest() const {
    unsigned lanes = processor_.register_lanes;
    while (!plan_.inside && lanes < plan_.lanes && lanes * plan_.cost.vector < plan_.cost.latency)
      lanes *= 2;
    return std::min(lanes, plan_.lanes);
  }

  region_analysis& usual() const { return plan_.inside ? *plan_.inside : analysis_; }
  /// Other than that of `(x + k) % n`, which is far more often a wrap at a long row's end.
  bool has_patterns() const {
    return llvm::any_of(analysis_.accesses(), [&](const access& each) {
      return each.pattern && (interface_.is_tiled() || each.pattern->in_block == nullptr ||
                              each.pattern->is_exchange() ||
                              llvm::isa<llvm::Argument>(each.pattern->counters.front()));
    });
  }

  void choose_row() {
    if (interface_.is_tiled() && is_enabled(pass::row_bounds))
      plan_.bound = find_row_bound(region_);
    // A row of one register gains nothing from a bound that it must compute first.
    if (!plan_.bound.constant && interface_.rank > 1 &&
        likely_length(interface_, 0) <= processor_.register_lanes)
      plan_.bound = {};
    if (interface_.has_fixed_tile() && (plan_.bound.evaluate == nullptr || plan_.bound.constant))
      row_ = std::clamp<unsigned>(plan_.bound.constant.value_or(interface_.tile[0]), 1,
                                  interface_.tile[0]);
  }

  void choose_blocks() {
    panel_plan panel = plan_panel(analysis_, interface_);
    plan_.block = choose_block(analysis_, likely_row(), likely_length(interface_, 1),
                               !panel.loads.empty(), processor_);
    if (plan_.block)
      plan_.panel = std::move(panel);
  }

  llvm::StringRef reason_for_scalar() const {
    // Vector code also streams and prefetches, which the estimate leaves out.
    constexpr double margin = 1.3;
    if (!is_enabled(pass::scalar_regions) || !plan_.panel.loads.empty())
      return "";
    if (llvm::any_of(analysis_.accesses(), [](const access& each) {
          return llvm::isa<llvm::AtomicCmpXchgInst>(each.instruction) && each.loop != nullptr &&
                 each.loop->isInnermost() && !each.along_row.is_linear();
        }))
      return "side by side, threads would make each other repeat a compare-and-exchange";
    const bool runs_down_columns = plan_.block && plan_.block->rows == 1;
    if (!runs_down_columns && plan_.cost.vector > margin * plan_.cost.scalar)
      return "side by side, threads would mostly move their elements one by one";
    return "";
  }

  /// Without a loop, guards on the thread's place fold away, and tile memory may stay in registers.
  void choose_unrolling() {
    constexpr unsigned most_instructions = 512;
    if (!is_tuned() || has_rest() || (plan_.block && plan_.lanes > 1) ||
        !is_enabled(pass::unrolled_rows))
      return;
    // Each group would compute such a pattern's permutations anew.
    const auto is_costly = [&](const access& each) {
      return each.pattern && (each.pattern->in_block == nullptr ||
                              has_mixed_lanes(*each.instruction->getParent(), analysis_.shapes));
    };
    const unsigned groups = likely_row() / plan_.lanes;
    if (groups == 1 ||
        (groups * region_.getInstructionCount() <= most_instructions && analysis_.loops().empty() &&
         llvm::none_of(analysis_.accesses(), is_costly)))
      plan_.unrolled_groups = groups;
    if (const unsigned rows = likely_length(interface_, 1);
        role_.shares_tile && analysis_.loops().empty() &&
        rows * plan_.unrolled_groups * region_.getInstructionCount() <= most_instructions)
      plan_.unrolled_rows = plan_.unrolled_groups != 0 ? rows : 0;
  }

  void choose_narrow_rows() {
    constexpr double longest = 7;
    if (!interface_.is_tiled() && interface_.rank > 1 && analysis_.loops().empty() &&
        is_enabled(pass::narrow_rows))
      plan_.longest_narrow_row = static_cast<unsigned>(
          std::min(longest, processor_.costs.partial_row / plan_.cost.scalar));
  }

  void choose_prefetches(region_analysis& analysis, const stream_list& streams) {
    for (const access* stream : streams)
      plan_.stream.swept_bytes += stream->along_row.stride;
    if (is_enabled(pass::prefetching))
      plan_.prefetches = plan_prefetches(analysis, streams, plan_, interface_);
  }

  void choose_memory_order() {
    const stream_list streams = find_streams(usual());
    if (!plan_.block && plan_.lanes >= processor_.register_lanes &&
        likely_row() >= (row_ ? 2 * plan_.lanes : 0) &&
        (role_.shares_tile || region_.getArg(thread_slot)->use_empty()) &&
        is_enabled(pass::turn_taking))
      plan_.turns = plan_turns(usual(), streams);
    if (!plan_.block && !interface_.is_tiled() && !has_patterns() && is_enabled(pass::streaming))
      plan_.stream = plan_streaming(usual());
    choose_prefetches(usual(), streams);
    if (plan_.has_border_groups && plan_.turns == nullptr && is_enabled(pass::prefetching))
      plan_.border_prefetches =
          plan_prefetches(analysis_, find_streams(analysis_), plan_, interface_);
  }

  void choose_interior() {
    const bool has_masks = llvm::any_of(analysis_.flow.order(), [&](const llvm::BasicBlock* block) {
      return analysis_.shapes.diverges(block);
    });
    // A test around a loop is too rare to be worth another version.
    const bool solves_test =
        analysis_.loops().empty() ? gains_.solves_test : gains_.solves_test_in_loop;
    // A pattern serves long pieces as well as short ones.
    if ((!gains_.solves_index && !(has_masks && solves_test)) ||
        (gains_.solves_only_bits && has_patterns()))
      return;
    const interior made = make_interior(region_);
    plan_.interior_length = made.length;
    plan_.has_bands = !interface_.is_tiled() && interface_.rank > 1 &&
                      made.length->getArg(thread_y)->use_empty() && is_enabled(pass::bands);
    plan_.inside = std::make_shared<region_analysis>(*made.code);
  }

  void choose_borders() {
    const bool is_unrolled = plan_.unrolled_groups != 0;
    // In a tile's short row or an index pattern most groups are on a border, and mask registers are
    // cheap to test. An unrolled row is inside as a whole or not at all, which must differ between
    // tiles to pay.
    if (interface_.is_tiled() && !plan_.block && likely_row() >= 4 * plan_.lanes &&
        !has_patterns() &&
        (is_unrolled ? gains_.differs_between_tiles
                     : !processor_.has_mask_registers || gains_.borders >= 4))
      choose_interior();
    if (!plan_.inside)
      return;
    // One register at a time, as in a rest, would leave a loop waiting for its own results.
    const bool has_loops = !analysis_.loops().empty();
    plan_.has_border_groups = is_unrolled || has_loops || has_patterns();
    // A pattern holds only in aligned groups.
    plan_.border_lanes =
        has_patterns() ? plan_.lanes : std::min(plan_.lanes, processor_.register_lanes);
    plan_.has_inner_rest = has_loops && !is_unrolled && plan_.lanes > 2 * plan_.border_lanes;
  }

  region_analysis& analysis_;
  llvm::Function& region_;
  const region_role role_;
  const kernel_interface& interface_;
  const instruction_set& processor_;
  std::optional<unsigned> row_; ///< Its length, if that is fixed.
  interior_gains gains_;
  region_plan plan_;
};

} // namespace

panel_plan plan_panel(const region_analysis& analysis, const kernel_interface& interface) {
  return !interface.is_tiled() && interface.rank > 1 && !interface.is_fallback &&
                 is_enabled(pass::panels)
             ? find_shared_loads(analysis, interface)
             : panel_plan();
}

region_plan plan_region(region_analysis& analysis, region_role role,
                        const kernel_interface& interface, const instruction_set& processor) {
  return region_planner(analysis, role, interface, processor).run();
}

kernel_plan plan_kernel(region_analysis& analysis, const kernel_interface& interface) {
  kernel_plan plan;
  plan.has_panel = !plan_panel(analysis, interface).loads.empty();
  // A shorter row is not worth a prefetch.
  constexpr unsigned floats_in_line = cache_line_bytes / sizeof(float);
  if (interface.rank > 1 && likely_length(interface, 0) >= floats_in_line &&
      is_enabled(pass::prefetching))
    plan.prefetches = plan_prefetches_across_barriers(analysis);
  return plan;
}

} // namespace hcamp::compiler::cpu
