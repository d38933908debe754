#include "targets/cpu/across/stretches.h"

#include "analysis/roots.h"
#include "ordering/resident_tiles.h"
#include "targets/cpu/across/active_threads.h"
#include "targets/cpu/across/interleaving.h"
#include "targets/cpu/finish/finish.h"

#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/IR/InstIterator.h>

#include <cmath>

namespace hcamp::compiler::cpu {
namespace {

constexpr double likely_levels = 8;

struct region_facts {
  std::set<std::uint64_t> objects;
  bool can_run_across = false;
  double cost_along_rows = 0;
  double cost_across = 0;
};

class stretch_planner {
public:
  stretch_planner(const region_set& regions, const scratch_layout& scratch,
                  const kernel_interface& interface, const instruction_set& processor)
      : regions_(regions), scratch_(scratch), interface_(interface), costs_(processor.costs),
        lanes_(processor.register_lanes), facts_(regions.regions.size()) {
    for (const auto& [number, followers] : llvm::enumerate(regions.followers))
      for (const unsigned next : followers)
        if (next <= number)
          cycles_[next] = number;
  }

  std::vector<stretch> run(llvm::ArrayRef<row_code> rows) {
    for (const auto& [region, facts] : llvm::zip(regions_.regions, facts_))
      if (!find_objects(*region, facts))
        return {};
    for (unsigned number = 1; number < facts_.size(); ++number)
      weigh(number, rows[number].plan);

    // The best stretches from each region on, and what they save.
    std::vector<std::pair<std::vector<stretch>, double>> best(facts_.size() + 1);
    for (unsigned first = facts_.size(); first-- > 0;) {
      best[first] = best[first + 1];
      for (unsigned last = first; last < facts_.size() && facts_[last].can_run_across; ++last)
        if (const stretch tried = stretch_of(first, last);
            saving_of(tried) + best[last + 1].second > best[first].second) {
          best[first] = {best[last + 1].first, saving_of(tried) + best[last + 1].second};
          best[first].first.push_back(tried);
        }
    }
    return best.front().first;
  }

private:
  /// Fails if an address might reach another region, where it would be that of the wrong tile.
  bool find_objects(const llvm::Function& region, region_facts& facts) const {
    const llvm::Argument* const memory = region.getArg(scratch_memory);
    for (const llvm::User* user : memory->users()) {
      llvm::APInt offset(64, 0);
      const auto* const address = llvm::dyn_cast<llvm::GetElementPtrInst>(user);
      if (address == nullptr ||
          !address->accumulateConstantOffset(region.getDataLayout(), offset) ||
          (offset != scratch_.bytes() && !scratch_.objects().contains(offset.getZExtValue())))
        return false;
      facts.objects.insert(offset.getZExtValue());
    }
    return !llvm::PointerMayBeCaptured(memory, true, true, region.getInstructionCount() * 4);
  }

  /// What a thread's accesses cost beyond one instruction each. Nothing if one is illegal.
  std::optional<double> cost_of_accesses(llvm::Function& region) const {
    const llvm::Value* const memory = region.getArg(scratch_memory);
    const auto is_own = [&](const llvm::Value* address) {
      return llvm::is_contained(roots_of(address), memory);
    };
    shape_map sources;
    for (const thread_parameter position : {tile_x, tile_y, tile_z})
      sources[region.getArg(position)] = shape::varying();
    for (const llvm::Instruction& step : llvm::instructions(region))
      if (const std::optional<kept_kind> kind = regions_.kind_read_by(step);
          kind ? kind == kept_kind::own
               : llvm::isa<llvm::LoadInst>(step) && is_own(step.getOperand(0)))
        sources[&step] = shape::varying();
    const control_flow flow(region);
    const shape_analysis shapes(flow, sources);

    double cost = 0;
    for (llvm::Instruction& step : llvm::instructions(region)) {
      if (!is_plain_access(step)) {
        if ((step.mayReadFromMemory() || step.mayHaveSideEffects()) && !is_prefetch(step) &&
            !llvm::isa<llvm::FenceInst>(step))
          return std::nullopt;
        continue;
      }
      const llvm::Value* const address = accessed_address(step);
      const double runs = std::pow(costs_.iterations, flow.loops().getLoopDepth(step.getParent()));
      if (!shapes.of(address).is_uniform() || (is_own(address) && access_bytes(step) < 4))
        cost += runs * lanes_ * (step.mayWriteToMemory() ? costs_.scatter : costs_.gather);
      if (!is_own(address))
        continue;
      if (roots_of(address).size() > 1 ||
          !can_interleave(llvm::getLoadStoreType(&step), llvm::getLoadStoreAlignment(&step),
                          region.getDataLayout()))
        return std::nullopt;
      cost += runs * costs_.interleaved_address;
    }
    return cost;
  }

  /// Dynamic tile memory is likely to hold a word or two for each thread.
  scratch_object size_of(std::uint64_t object) const {
    return object == scratch_.bytes() ? scratch_object{HCAMP_MAX_TILE_BYTES, 8}
                                      : scratch_.objects().at(object);
  }

  /// How often the loops that reach beyond these regions run them.
  double runs_of(unsigned first, unsigned last) const {
    return std::pow(likely_levels, llvm::count_if(cycles_, [&](const auto& cycle) {
                      return cycle.first <= last && cycle.second >= first &&
                             (cycle.first < first || cycle.second > last);
                    }));
  }

  void weigh(unsigned number, const region_plan& plan) {
    llvm::Function& region = *regions_.regions[number];
    region_facts& facts = facts_[number];
    const std::optional<double> accesses = cost_of_accesses(region);
    facts.can_run_across = accesses && !plan.wavefronts;
    if (!facts.can_run_across || plan.runs_once)
      return;
    const active_threads active(region, regions_, interface_);
    threads_ = active.tile[0] * active.tile[1] * active.tile[2];
    const bool repeats =
        llvm::is_contained(regions_.followers[number], number) && cycles_.at(number) == number;
    const double runs = runs_of(number, number) * (repeats ? likely_levels : 1);
    const unsigned group = plan.block ? plan.block->lanes() : std::min(plan.lanes, active.tile[0]);
    const double busy = active.share(1);
    const double groups = active.share(group);
    double work = plan.cost.scalar;
    if (group > 1) {
      // Idle lanes take masks, and a load waits long for a masked store.
      const bool is_masked = 2 * busy <= groups && plan.bound.evaluate == nullptr;
      const auto irregular =
          llvm::ArrayRef(plan.cost.accesses).drop_front(llvm::to_underlying(movement::shuffled));
      const bool fits_registers = plan.unrolled_groups != 0 && runs == 1 &&
                                  llvm::all_of(irregular, std::logical_not()) &&
                                  llvm::all_of(facts.objects, [&](std::uint64_t object) {
                                    return size_of(object).bytes <= most_bytes_in_registers;
                                  });
      work = plan.cost.vector * lanes_ / std::min(group, lanes_) *
             (fits_registers ? 0.25
              : is_masked    ? 2
                             : 1);
      const region_analysis analysis(region);
      for (const access& each : analysis.accesses())
        if (each.along_row.is_guess &&
            active.breaks_stride(*each.address, each.along_row.stride, group))
          work += (each.writes() ? costs_.scatter : costs_.gather) / 2;
    }
    const double skipping = plan.bound.evaluate != nullptr ? 0 : costs_.loop_round / group;
    facts.cost_along_rows = runs * (work * groups + skipping);
    facts.cost_across =
        runs *
        (busy * (plan.cost.scalar * costs_.vector_instruction + *accesses) +
         costs_.loop_round * costs_.vector_instruction / std::min(lanes_, active.tile[0])) /
        lanes_;
  }

  stretch stretch_of(unsigned first, unsigned last) const {
    stretch result{.first = first, .last = last, .brought = {}, .returned = {}};
    const auto is_inside = [&](unsigned number) { return number >= first && number <= last; };
    const double visits = runs_of(first, last);
    bool comes_back = visits > 1;
    std::set<std::uint64_t> used, earlier, later;
    for (const auto& [number, facts] : llvm::enumerate(facts_)) {
      (number < first  ? earlier
       : number > last ? later
                       : used)
          .insert(facts.objects.begin(), facts.objects.end());
      for (const unsigned next : regions_.followers[number]) {
        result.ends_kernel &= !is_inside(number) || is_inside(next);
        // Tiles that enter in the middle stay apart until a loop takes them to the first region.
        comes_back |= !is_inside(number) && is_inside(next) && next != first &&
                      cycles_.contains(first) && runs_of(next, next) > 1;
      }
      result.cost_along_rows += is_inside(number) ? facts.cost_along_rows : 0;
      result.cost_across += is_inside(number) ? facts.cost_across : 0;
    }
    result.cost_across += visits * costs_.tile_meeting / threads_;
    for (const std::uint64_t object : used) {
      if (comes_back || earlier.contains(object))
        result.brought.insert(object);
      if (!result.ends_kernel && (comes_back || later.contains(object)))
        result.returned.insert(object);
      const double moves = result.brought.count(object) + result.returned.count(object);
      const scratch_object size = size_of(object);
      result.cost_across += visits * moves * costs_.transposed_word / lanes_ / 4 *
                            (size.thread_bytes != 0 ? size.thread_bytes : size.bytes / threads_);
    }
    return result;
  }

  static double saving_of(const stretch& tried) {
    // The tiles also share the cache, and a group may not be full.
    constexpr double margin = 1.3;
    return tried.cost_along_rows - margin * tried.cost_across;
  }

  const region_set& regions_;
  const scratch_layout& scratch_;
  const kernel_interface& interface_;
  const cost_table& costs_;
  const unsigned lanes_;
  double threads_ = 1;
  std::map<unsigned, unsigned> cycles_; ///< The last region of each loop, by its first.
  std::vector<region_facts> facts_;
};

} // namespace

std::vector<stretch> plan_stretches(const region_set& regions, llvm::ArrayRef<row_code> rows,
                                    const scratch_layout& scratch,
                                    const kernel_interface& interface,
                                    const instruction_set& processor) {
  constexpr std::uint64_t most_regions = 128, most_scratch_bytes = 64 * 1024;
  const llvm::Module& module = *regions.regions.front()->getParent();
  const auto can_keep = [&](llvm::Type* type) {
    return can_interleave(type, module.getDataLayout().getABITypeAlign(type),
                          module.getDataLayout());
  };
  // A tile that waits for another would never let the group's next tile start.
  if (!regions.tiles_stay_together || !processor.has_masked_access || !interface.is_tiled() ||
      interface.is_in_wavefronts || interface.polls || ordering::has_polls_across_tiles(module) ||
      rows.size() > most_regions || scratch.bytes() > most_scratch_bytes ||
      scratch.large_local_bytes != 0 || !llvm::all_of(regions.kept->elements(), can_keep))
    return {};
  return stretch_planner(regions, scratch, interface, processor).run(rows);
}

} // namespace hcamp::compiler::cpu
