#include "targets/nvptx/plan/plan.h"

#include "ir/passes.h"
#include "ir/primitives.h"
#include "lowering/tile_memory.h"
#include "ordering/pauses.h"
#include "targets/nvptx/coarsening/block_tallies.h"
#include "targets/nvptx/coarsening/costs.h"
#include "targets/nvptx/coarsening/read_only_views.h"
#include "targets/nvptx/plan/survey.h"

#include <llvm/Analysis/PostDominators.h>
#include <llvm/Support/FormatVariadic.h>

#include <numeric>

namespace hcamp::compiler::nvptx {
namespace {

/// Whether every thread of every tile passes each of the program's barriers exactly once.
bool has_fixed_barriers(const access_analysis& kernel) {
  const llvm::PostDominatorTree after(kernel.function);
  return llvm::all_of(
      primitive::calls_of(*kernel.function.getParent(), primitive::barrier),
      [&](const llvm::CallInst* call) {
        return ordering::pause_of(*call) != ordering::pause::barrier ||
               (kernel.flow.loop_of(call->getParent()) == nullptr &&
                after.dominates(call->getParent(), &kernel.function.getEntryBlock()));
      });
}

/// Gives a block several small tiles. The threads of each must reach its barriers together.
void pack_tiles(mapping& plan, const access_analysis& kernel, const kernel_interface& interface) {
  llvm::Module& module = *kernel.function.getParent();
  const unsigned lanes = known_tile_threads(interface) / plan.count();
  const bool is_within_warp = lanes <= warp_threads;
  if (!is_enabled(pass::packed_tiles) || !llvm::isPowerOf2_32(lanes) ||
      primitive::first_call_of(module, primitive::dynamic_tile_memory) != nullptr ||
      !(is_within_warp || (lanes <= cost::largest_packed_tile && plan.count() > 1 &&
                           kernel.loops().empty() && has_fixed_barriers(kernel))))
    return;
  constexpr unsigned most_layers = 64;
  const unsigned padding = 4 * warp_threads * tile_variables(module).size();
  const unsigned room = cost::bytes_of_packed_block / (tile_bytes_of(module) + padding + 1);
  plan.lanes_of_tile = lanes;
  plan.tiles = std::min(
      {is_within_warp ? cost::threads_of_packed_block / lanes : cost::packed_tiles_of_warps,
       std::bit_floor(room | 1), most_layers});
}

class version_planner {
public:
  version_planner(const access_analysis& kernel, const kernel_interface& interface)
      : kernel_(kernel), interface_(interface), facts_(kernel, interface),
        tile_threads_(known_tile_threads(interface)),
        main_axis_(interface.rank > 1 && interface.tile[1] != 1 ? 1 : 0),
        tile_meets_as_one_(facts_.has_barrier &&
                           ordering::straying_at_pauses(kernel.function, kernel.flow) ==
                               divergence::none) {}

  std::vector<mapping> plan() {
    const mapping patch = patch_of_neighbours();
    const mapping spread = spread_threads();
    add(with_tallies(spread));
    // Those that assume more come first, since a first launch takes the earliest that serves it.
    for (const mapping& plan : {patch, tile_in_one_warp(), spread})
      if (plan.count() > 1)
        add(plan);
    if (patch.count() == 1 && spread.count() > 2 && facts_.shares_loads_in_loop[main_axis_])
      add(along_main_axis(2));
    add(single_threads());
    return std::move(versions_);
  }

private:
  void add(mapping plan) {
    if (interface_.is_tiled() && (tile_meets_as_one_ || !facts_.has_barrier) &&
        !facts_.resists_copying)
      pack_tiles(plan, kernel_, interface_);
    if (!is_enabled(pass::wide_accesses))
      plan.merges = merging::none;
    plan.unrolls_walks &= plan.merges == merging::all && is_enabled(pass::walks);
    plan.assumes_whole_tiles = interface_.is_tiled();
    const bool is_known = llvm::any_of(versions_, [&](const mapping& known) {
      return known.threads == plan.threads && known.runs_neighbours == plan.runs_neighbours &&
             known.tiles == plan.tiles && known.merges == plan.merges &&
             known.assumes_disjoint_views == plan.assumes_disjoint_views;
    });
    if (!plan.is_plain() && !is_known)
      versions_.push_back(plan);
  }

  /// The most threads along the axis, up to `wanted`, that divide a tile.
  unsigned within_tile(unsigned axis, unsigned wanted) const {
    if (axis >= interface_.rank)
      return 1;
    if (tile_threads_ != 0)
      return std::gcd(wanted, known_tile_size(interface_, axis));
    return interface_.is_tiled() ? std::min(wanted, cost::threads_without_sharing) : wanted;
  }

  bool fits(patch_size size, unsigned iterations) const {
    const thread_patch threads(kernel_, size);
    if (!threads.can_interleave())
      return false;
    const patch_costs costs(threads);
    return !costs.loops_alone && costs.instructions * iterations <= cost::largest_version &&
           costs.carried_values <= cost::most_carried_values;
  }

  /// Rows go first, since neighbours along x share their accesses.
  patch_size shrunk_to_fit(patch_size size, unsigned iterations = 1) const {
    if (facts_.resists_copying || !is_enabled(pass::interleave))
      return {1, 1};
    while (size[0] * size[1] > 1 && !fits(size, iterations))
      size[size[1] > 1 ? 1 : 0] /= 2;
    return size;
  }

  /// Fewer warps hide less, which only work that is shared or in flight together makes up for.
  bool is_safe_to_copy() const { return !facts_.rereads_own_data && !facts_.has_uneven_loop; }

  bool gains_from_threads_on(unsigned axis) const {
    return !facts_.has_loops || facts_.has_barrier || facts_.shares_loads_in_loop[axis];
  }

  mapping along_main_axis(unsigned wanted) const {
    patch_size size = {1, 1};
    size[main_axis_] = within_tile(main_axis_, wanted);
    mapping plan{.threads = shrunk_to_fit(size)};
    if (facts_.has_records && plan.count() > 1)
      plan.merges = merging::records;
    return plan;
  }

  /// Rows share most: what a matrix product or a stencil reads for one, it reads for the next.
  /// This version serves sections of any alignment, and views that overlap.
  mapping spread_threads() const {
    if (!gains_from_threads_on(main_axis_))
      return {};
    unsigned wanted = facts_.shares_loads_in_loop[main_axis_] ? cost::threads_with_sharing
                                                              : cost::threads_without_sharing;
    if (tile_threads_ != 0)
      wanted = std::clamp(std::bit_floor(tile_threads_ / warp_threads), 1U, wanted);
    mapping plan = along_main_axis(wanted);
    plan.is_safe_bet = is_safe_to_copy();
    return plan;
  }

  mapping with_all_assumptions(patch_size threads) const {
    return {.threads = threads,
            .merges = merging::all,
            .unrolls_walks = facts_.has_walks,
            .assumes_disjoint_views =
                facts_.loads_after_writes && is_enabled(pass::read_only_views)};
  }

  mapping patch_of_neighbours() const {
    if (facts_.widest_stream == 0 || !(gains_from_threads_on(0) || gains_from_threads_on(1)) ||
        (interface_.is_tiled() && tile_threads_ == 0))
      return {};
    // An odd stride, such as that of pixels of three bytes, takes several accesses.
    const unsigned columns = widest_access_bytes / llvm::MinAlign(facts_.widest_stream, 0);
    const unsigned most_columns = facts_.has_loops || facts_.widest_stream > 2
                                      ? cost::threads_without_sharing
                                      : cost::most_neighbours;
    const unsigned rows =
        facts_.shares_loads_in_loop[1] ? cost::rows_with_sharing : cost::rows_without_sharing;
    mapping plan = with_all_assumptions(
        shrunk_to_fit({within_tile(0, std::min(columns, most_columns)), within_tile(1, rows)},
                      facts_.has_walks ? cost::iterations_of_walk / 2 : 1));
    if (plan.threads[0] == 1)
      return {};
    plan.runs_neighbours = true;
    plan.is_safe_bet = !interface_.is_tiled() && is_safe_to_copy() &&
                       (facts_.has_loops ? interface_.rank > 1 && facts_.shares_loads_in_loop[1]
                                         : !facts_.scatters_stores);
    return plan;
  }

  mapping tile_in_one_warp() const {
    const unsigned count = tile_threads_ / warp_threads;
    if (!tile_meets_as_one_ || !llvm::isPowerOf2_32(tile_threads_) || count < 2 ||
        count > cost::most_threads)
      return {};
    const unsigned rows = within_tile(1, count);
    const patch_size size = {within_tile(0, count / rows), rows};
    if (shrunk_to_fit(size) != size)
      return {};
    return {.threads = size,
            .merges = facts_.has_records ? merging::records : merging::none,
            .is_safe_bet = is_safe_to_copy() && count <= cost::threads_with_sharing};
  }

  /// An untiled launch has no other use for shared memory.
  mapping with_tallies(mapping plan) const {
    if (interface_.is_tiled() || !is_enabled(pass::block_tallies) ||
        !writes_only_views(kernel_, interface_))
      return {};
    plan.tallies = find_tallies(kernel_.function, interface_);
    if (plan.tallies.empty())
      return {};
    // A thread with a loop has enough to collect by itself.
    plan.tiles = facts_.has_loops ? 1 : cost::rounds_of_block;
    plan.assumes_disjoint_views = true;
    plan.is_safe_bet = plan.is_safe_bet || plan.count() == 1;
    return plan;
  }

  mapping single_threads() const {
    const bool gains = facts_.has_records || facts_.has_walks ||
                       (facts_.loads_after_writes && (facts_.has_loops || versions_.size() == 1));
    mapping plan = gains ? with_all_assumptions({1, 1}) : mapping{};
    plan.unrolls_long_loops = true;
    plan.is_safe_bet = true;
    return plan;
  }

  const access_analysis& kernel_;
  const kernel_interface& interface_;
  const survey facts_;
  unsigned tile_threads_;
  unsigned main_axis_;
  bool tile_meets_as_one_;
  std::vector<mapping> versions_ = {{.unrolls_long_loops = true}};
};

} // namespace

std::vector<mapping> plan_versions(const access_analysis& kernel,
                                   const kernel_interface& interface) {
  return version_planner(kernel, interface).plan();
}

mapping plan_wavefronts(const access_analysis& kernel, const kernel_interface& interface,
                        wavefront_layout layout) {
  mapping plan{.threads = {2, 1}, .wavefronts = layout, .is_safe_bet = true};
  plan.assumes_whole_tiles = layout == wavefront_layout::whole;
  if (layout == wavefront_layout::whole && is_enabled(pass::wide_accesses) &&
      survey(kernel, interface).has_records)
    plan.merges = merging::records;
  // Only a version that checks the tile's size can count on it.
  if (interface.is_in_wavefronts || plan.assumes_whole_tiles)
    pack_tiles(plan, kernel, interface);
  return plan;
}

std::string describe(const mapping& plan, const kernel_interface& interface) {
  std::string text;
  if (plan.wavefronts != wavefront_layout::none)
    text = plan.assumes_whole_tiles ? "a warp runs a whole wavefront" : "a warp runs a wavefront";
  else if (plan.count() == 1)
    text = "a hardware thread runs one thread";
  else if (interface.rank == 1)
    text = llvm::formatv("a hardware thread runs {0} {1}", plan.count(),
                         plan.runs_neighbours ? "neighbours" : "threads");
  else
    text = llvm::formatv("a hardware thread runs {0} by {1} {2}", plan.threads[1], plan.threads[0],
                         plan.runs_neighbours ? "neighbours" : "threads");
  if (plan.lanes_of_tile != 0)
    text += llvm::formatv(" and a block {0} tiles{1}", plan.tiles,
                          plan.lanes_of_tile <= warp_threads ? ", each within a warp" : "");
  if (!plan.tallies.empty())
    text += " and a block collects its atomic updates";
  if (plan.merges != merging::none)
    text += plan.merges == merging::records ? ", with wide accesses to records"
            : plan.unrolls_walks            ? ", with wide accesses, along its loop too"
                                            : ", with wide accesses";
  if (plan.uses_texture_unit)
    text += ", with the texture unit";
  if (plan.assumes_disjoint_views)
    text += ", for views that do not overlap";
  return text;
}

} // namespace hcamp::compiler::nvptx
