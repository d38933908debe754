#include "targets/cpu/across/tile_groups.h"

#include "analysis/roots.h"
#include "ir/llvm_passes.h"
#include "ir/passes.h"
#include "ir/remarks.h"
#include "targets/cpu/across/active_threads.h"
#include "targets/cpu/across/interleaving.h"
#include "targets/cpu/emit/counted_loop.h"
#include "targets/cpu/emit/thread_loops.h"
#include "targets/cpu/regions/steering.h"
#include "targets/cpu/widen/widen.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace hcamp::compiler::cpu {
namespace {

class group_builder : wide_builder {
public:
  group_builder(const region_set& regions, llvm::ArrayRef<row_code> rows,
                const scratch_layout& scratch, const kernel_interface& interface,
                const instruction_set& set)
      : wide_builder(regions.kept->getContext(), {}, set), regions_(regions), rows_(rows),
        scratch_(scratch), interface_(interface), model_(*regions.regions.front()),
        state_type_(llvm::StructType::get(regions.kept, getInt32Ty(), getInt32Ty(), getInt32Ty(),
                                          getInt32Ty())),
        state_offset_(scratch.bytes() + (scratch.has_dynamic_memory ? HCAMP_MAX_TILE_BYTES : 0)),
        state_bytes_(
            llvm::alignTo(model_.getDataLayout().getTypeAllocSize(state_type_), cache_line_bytes)),
        // With an odd number of cache lines between them, tiles do not compete for cache sets.
        group_{set.register_lanes, (state_offset_ + state_bytes_) | cache_line_bytes} {}

  llvm::Function* build(llvm::ArrayRef<stretch> stretches, image& result) {
    result.lanes = group_.lanes * HCAMP_MAX_TILE_THREADS;
    result.scratch_bytes = table_offset() + table_words * sizeof(int);
    run_passes(*model_.getParent(), "function(early-cse)");
    auto code = llvm::map_to_vector(stretches, [&](const stretch& each) { return for_lane(each); });
    run_passes(*model_.getParent(), "function(sroa,adce)");
    normalise_control_flow(*model_.getParent());
    for (llvm::Function*& function : code)
      function = widen(*function, {.group = {group_.lanes}}, processor);

    for (const stretch& each : stretches)
      add_meeting(each.first);
    const unsigned start = add_resumption();
    llvm::Function* const one_tile = build_entry(regions_, rows_, interface_, {}, processor);
    llvm::Function* const entry = open_like(*one_tile);
    run_box(*one_tile, start, stretches, code);
    CreateRetVoid();
    return entry;
  }

private:
  /// What a tile has behind its scratch memory.
  enum state_field : unsigned { kept_values, position, meets = position + HCAMP_AXES };
  static constexpr unsigned table_words = 1024;
  using triple = std::array<llvm::Value*, HCAMP_AXES>;

  std::uint64_t table_offset() const { return group_.lanes * group_.pitch; }
  llvm::Value* parameter(unsigned number) { return GetInsertBlock()->getParent()->getArg(number); }
  llvm::Value* at(llvm::Value* base, std::uint64_t offset) {
    return CreatePtrAdd(base, getInt64(offset));
  }
  llvm::Value* number_at(llvm::Value* address) { return CreateLoad(getInt32Ty(), address); }
  llvm::Value* state(llvm::Value* memory, unsigned field) {
    return CreateStructGEP(state_type_, at(memory, state_offset_), field);
  }
  void copy_kept(llvm::Value* from, llvm::Value* to) {
    CreateStore(CreateLoad(regions_.kept, from), to);
  }
  llvm::Value* in_grid(std::size_t offset, unsigned axis = 0) {
    return number_at(at(parameter(0), interface_.grid_offset + offset + axis * sizeof(int)));
  }
  llvm::Value* tile_side(unsigned axis) {
    return interface_.has_fixed_tile() || axis >= interface_.rank
               ? getInt32(std::max(1, interface_.tile[axis]))
               : in_grid(offsetof(hcamp_grid, tile), axis);
  }

  /// Gives the new number of the region whose place the function takes.
  unsigned displace(unsigned number, llvm::Function* function) {
    rows_.push_back(rows_[number]);
    rows_[number] = {};
    rows_[number].full = function;
    rows_[number].plan.runs_once = true;
    regions_.followers.push_back(regions_.followers[number]);
    regions_.followers[number] = {static_cast<unsigned>(rows_.size() - 1)};
    return rows_.size() - 1;
  }

  /// A tile that is to meet the others stops here.
  void add_meeting(unsigned number) {
    const unsigned alone = displace(number, open_like(model_));
    llvm::Value* const memory = parameter(scratch_memory);
    const auto stop = [&] {
      copy_kept(parameter(kept_after), state(memory, kept_values));
      return getInt32(no_region);
    };
    CreateStore(choose(CreateIsNotNull(number_at(state(memory, meets))), stop,
                       [&] { return getInt32(alone); }),
                parameter(kept_after));
    CreateRetVoid();
  }

  /// Each call for a tile starts where its state says. Gives the number of the kernel's start.
  unsigned add_resumption() {
    const unsigned start = displace(0, open_like(model_));
    regions_.followers[0].append(exits_.begin(), exits_.end());
    llvm::Value* const kept = state(parameter(scratch_memory), kept_values);
    copy_kept(kept, parameter(kept_after));
    CreateStore(getInt32(no_region), kept);
    CreateRetVoid();
    return start;
  }

  /// Runs the stretch for tile number thread_x. `kept_before` has the values of the first tile,
  /// and `kept_after` is room for tables.
  llvm::Function* for_lane(const stretch& regions) {
    llvm::Function* const function = open_like(model_);
    llvm::Value* const memory = parameter(scratch_memory);
    llvm::SmallVector<llvm::Value*> arguments(llvm::make_pointer_range(function->args()));
    llvm::Value* const kept = arguments[kept_after] = new_variable(regions_.kept);
    arguments[kept_before] = new_variable(regions_.kept);
    arguments[active_lanes] = parameter(thread_x);
    arguments[thread_x] = arguments[thread_slot] = arguments[thread_y] = arguments[thread_z] =
        getInt32(0);
    for (unsigned axis = 0; axis < interface_.rank; ++axis)
      arguments[tile_x + axis] = number_at(state(memory, position + axis));
    const auto copy_field = [&](unsigned field, llvm::Value* from, llvm::Value* to) {
      CreateStore(CreateLoad(regions_.kept->getElementType(field),
                             CreateStructGEP(regions_.kept, from, field)),
                  CreateStructGEP(regions_.kept, to, field));
    };
    for (const auto& [field, kind] : llvm::enumerate(regions_.kinds))
      copy_field(field,
                 kind == kept_kind::own ? state(memory, kept_values) : parameter(kept_before),
                 kept);

    std::map<unsigned, llvm::BasicBlock*> starts;
    for (unsigned number = regions.first; number <= regions.last; ++number)
      starts[number] = new_block();
    llvm::BasicBlock* const finished = new_block();
    CreateBr(starts[regions.first]);
    for (const auto& [number, start] : starts) {
      SetInsertPoint(start);
      copy_kept(kept, arguments[kept_before]);
      run_region(number, arguments);
      llvm::SwitchInst* const dispatch = CreateSwitch(number_at(kept), finished);
      for (const unsigned next : regions_.followers[number])
        if (starts.contains(next))
          dispatch->addCase(getInt32(next), starts[next]);
        else
          exits_.insert(next);
    }
    SetInsertPoint(finished);
    for (unsigned field = 0; !regions.ends_kernel && field < regions_.kept->getNumElements();
         ++field)
      copy_field(field, kept, state(memory, kept_values));
    CreateRetVoid();

    group_.redirect(*function, parameter(thread_x));
    for (llvm::InlineFunctionInfo unused; llvm::CallInst * call : std::exchange(calls_, {}))
      llvm::InlineFunction(*call, unused);
    for (llvm::Instruction& step : llvm::make_early_inc_range(llvm::instructions(*function)))
      if (is_prefetch(step) || llvm::isa<llvm::NoAliasScopeDeclInst>(step))
        step.eraseFromParent();
    return function;
  }

  /// Takes a row in pieces. Vector code finds the active threads of a piece and their offsets. Most
  /// of those threads then run a version that looks its offsets up, at row_slots, and has no tests
  /// left.
  void run_region(unsigned number, llvm::SmallVector<llvm::Value*> arguments) {
    llvm::ValueToValueMapTy twins;
    llvm::Function* const any = llvm::CloneFunction(regions_.regions[number], twins);
    std::vector<llvm::Value*> offsets = group_.redirect(*any, any->getArg(active_lanes));
    if (rows_[number].plan.runs_once)
      return calls_.push_back(CreateCall(any, arguments));
    const active_threads active(*any, regions_, interface_);
    const unsigned width = std::min<unsigned>(4 * group_.lanes, llvm::PowerOf2Ceil(active.tile[0]));
    llvm::erase_if(offsets, [&](llvm::Value* offset) { return !active.can_tabulate(*offset); });
    offsets.resize(std::min<std::size_t>(offsets.size(), table_words / width));
    const thread_guard outcomes = active.usual_outcomes();

    twins.clear();
    llvm::Function* const usual = llvm::CloneFunction(any, twins);
    const auto tests = llvm::map_to_vector(
        outcomes, [&](const auto& test) -> llvm::Value* { return twins.lookup(test.first); });
    for (const auto& [test, outcome] : llvm::zip(tests, outcomes))
      if (test != nullptr && llvm::isa<llvm::Instruction>(test))
        test->replaceAllUsesWith(getInt1(outcome.second));
    for (const auto& [row, offset] : llvm::enumerate(offsets)) {
      llvm::IRBuilder<> builder(&usual->front().front());
      llvm::Value* const table = builder.CreatePtrAdd(
          usual->getArg(scratch_memory), getInt64(table_offset() + row * width * sizeof(int)));
      twins[offset]->replaceAllUsesWith(builder.CreateLoad(
          getInt32Ty(),
          builder.CreateGEP(getInt32Ty(), table,
                            builder.CreateZExt(usual->getArg(row_slots), getInt64Ty()))));
    }

    llvm::Value* const zero = getInt32(0);
    const auto run_piece = [&](llvm::Value* x) {
      llvm::Value* const slot = CreateAdd(
          CreateMul(CreateAdd(CreateMul(arguments[thread_z], tile_side(1)), arguments[thread_y]),
                    tile_side(0)),
          x);
      active_threads::value_map copies;
      for (const auto& [from, to] : llvm::zip(any->args(), arguments))
        copies[&from] = to;
      for (const auto& [which, first] : {std::pair(thread_x, x), {thread_slot, slot}})
        copies[any->getArg(which)] =
            CreateAdd(CreateVectorSplat(width, first),
                      CreateStepVector(llvm::FixedVectorType::get(getInt32Ty(), width)));
      const auto bits_of = [&](llvm::Value* tests) {
        return CreateBitCast(tests, getIntNTy(width));
      };
      llvm::Value* const in_row =
          interface_.has_fixed_tile() && interface_.tile[0] % width == 0
              ? llvm::Constant::getAllOnesValue(getIntNTy(width))
              : bits_of(CreateICmpULT(copies[any->getArg(thread_x)],
                                      CreateVectorSplat(width, tile_side(0))));
      // Thread 0 runs in any case.
      llvm::Value* threads = CreateZExt(CreateIsNull(slot), getIntNTy(width));
      for (const thread_guard& tests : active.guards)
        threads =
            CreateOr(threads, CreateAnd(in_row, bits_of(active.passing(tests, *this, copies))));
      const auto run_each = [&](llvm::Value* bits, llvm::Function* version) {
        emit_loop_while(*this, CreateZExt(bits, getInt64Ty()), llvm::CmpInst::ICMP_NE, getInt64(0),
                        [&](llvm::Value* left) {
                          arguments[row_slots] = CreateTrunc(
                              CreateBinaryIntrinsic(llvm::Intrinsic::cttz, left, getTrue()),
                              getInt32Ty());
                          arguments[thread_x] = CreateNSWAdd(x, arguments[row_slots]);
                          arguments[thread_slot] = CreateNSWAdd(slot, arguments[row_slots]);
                          calls_.push_back(CreateCall(version, arguments));
                          return CreateAnd(left, CreateSub(left, getInt64(1)));
                        });
      };
      const auto run_all = [&] {
        for (const auto& [row, offset] : llvm::enumerate(offsets))
          CreateAlignedStore(active.spread(offset, *this, copies),
                             at(parameter(kept_after), row * width * sizeof(int)),
                             llvm::Align(sizeof(int)));
        llvm::Value* const as_usual = bits_of(active.passing(outcomes, *this, copies));
        run_each(CreateAnd(threads, as_usual), usual);
        if (!outcomes.empty())
          run_each(CreateAnd(threads, CreateNot(as_usual)), any);
        return nullptr;
      };
      choose(CreateIsNotNull(threads), run_all, [] { return nullptr; }, 1);
    };
    emit_loop(*this, zero, tile_side(2), 1, [&](llvm::Value* z) {
      emit_loop(*this, zero, tile_side(1), 1, [&](llvm::Value* y) {
        arguments[thread_z] = z;
        arguments[thread_y] = y;
        emit_loop(*this, zero, tile_side(0), width, run_piece);
      });
    });
  }

  void run_box(llvm::Function& one_tile, unsigned start, llvm::ArrayRef<stretch> stretches,
               llvm::ArrayRef<llvm::Function*> code) {
    const auto in_box = [&](llvm::Value* box, std::size_t offset, unsigned axis) {
      return at(box, offset + axis * sizeof(int));
    };
    triple begin{}, size{};
    llvm::Value* count = getInt64(1);
    llvm::Value* const threads = CreateMul(CreateMul(tile_side(0), tile_side(1)), tile_side(2));
    for (unsigned axis = 0; axis < interface_.rank; ++axis) {
      begin[axis] = number_at(in_box(parameter(1), offsetof(hcamp_box, begin), axis));
      size[axis] =
          CreateSub(number_at(in_box(parameter(1), offsetof(hcamp_box, end), axis)), begin[axis]);
      count = CreateMul(count, CreateZExt(size[axis], getInt64Ty()));
    }
    emit_loop(*this, getInt64(0), count, group_.lanes, [&](llvm::Value* first) {
      llvm::Value* const tiles =
          CreateTrunc(CreateBinaryIntrinsic(llvm::Intrinsic::umin, CreateSub(count, first),
                                            getInt64(group_.lanes)),
                      getInt32Ty());
      const auto for_each_tile = [&](auto body) {
        emit_loop(*this, getInt32(0), tiles, 1, [&](llvm::Value* tile) {
          llvm::Value* const number = CreateZExt(tile, getInt64Ty());
          body(CreateAdd(first, number),
               CreatePtrAdd(parameter(2), CreateMul(number, getInt64(group_.pitch))));
        });
      };
      llvm::Value* const do_meet = new_variable(getInt32Ty());
      CreateStore(CreateZExt(CreateICmpUGE(tiles, getInt32(fewest_tiles(stretches))), getInt32Ty()),
                  do_meet);
      for_each_tile([&](llvm::Value* rest, llvm::Value* memory) {
        CreateStore(getInt32(start), state(memory, kept_values));
        for (unsigned axis = 0; axis < interface_.rank; ++axis) {
          llvm::Value* const length = CreateZExt(size[axis], getInt64Ty());
          llvm::Value* const place = CreateAdd(
              begin[axis], CreateTrunc(axis + 1 < interface_.rank ? CreateURem(rest, length) : rest,
                                       getInt32Ty()));
          rest = CreateUDiv(rest, length);
          CreateStore(place, state(memory, position + axis));
          llvm::Value* const is_whole =
              CreateICmpULE(CreateMul(CreateAdd(place, getInt32(1)), tile_side(axis)),
                            in_grid(offsetof(hcamp_grid, extent), axis));
          if (!interface_.has_fixed_tile())
            CreateStore(CreateSelect(is_whole, number_at(do_meet), getInt32(0)), do_meet);
        }
      });

      llvm::BasicBlock* const apart = new_block();
      llvm::BasicBlock* const finished = new_block();
      CreateBr(apart);
      SetInsertPoint(apart);
      for_each_tile([&](llvm::Value* /*number*/, llvm::Value* memory) {
        llvm::Value* const box = new_variable(llvm::ArrayType::get(getInt32Ty(), 2 * HCAMP_AXES));
        for (unsigned axis = 0; axis < interface_.rank; ++axis) {
          llvm::Value* const place = number_at(state(memory, position + axis));
          CreateStore(place, in_box(box, offsetof(hcamp_box, begin), axis));
          CreateStore(CreateNSWAdd(place, getInt32(1)),
                      in_box(box, offsetof(hcamp_box, end), axis));
        }
        CreateStore(number_at(do_meet), state(memory, meets));
        CreateCall(&one_tile, {parameter(0), box, memory});
      });
      auto* const dispatch = CreateSwitch(number_at(state(parameter(2), kept_values)), finished);
      for (const auto& [each, function] : llvm::zip(stretches, code)) {
        SetInsertPoint(new_block());
        dispatch->addCase(getInt32(each.first), GetInsertBlock());
        run_together(each, *function, tiles, threads);
        CreateBr(each.ends_kernel ? finished : apart);
      }
      SetInsertPoint(finished);
    });
  }

  /// A group costs the same however many of its lanes have a tile.
  unsigned fewest_tiles(llvm::ArrayRef<stretch> stretches) const {
    double share = 0;
    for (const stretch& each : stretches)
      share = std::max(share, each.cost_across / each.cost_along_rows);
    return static_cast<unsigned>(share * group_.lanes) + 1;
  }

  void run_together(const stretch& regions, llvm::Function& code, llvm::Value* tiles,
                    llvm::Value* threads) {
    llvm::Value* const memory = parameter(2);
    const auto transpose = [&](const std::set<std::uint64_t>& objects, llvm::Value* count) {
      group_.transpose(*this, at(memory, state_offset_), getInt32(state_bytes_), count);
      for (const std::uint64_t offset : objects) {
        const auto object = scratch_.objects().find(offset);
        llvm::Value* const bytes =
            object == scratch_.objects().end()
                ? CreateAdd(in_grid(offsetof(hcamp_grid, dynamic_tile_bytes)),
                            getInt32(interface_.has_one_tile_segment ? interface_.tile_bytes : 0))
            : object->second.thread_bytes != 0
                ? CreateMul(threads, getInt32(object->second.thread_bytes))
                : getInt32(object->second.bytes);
        group_.transpose(*this, at(memory, offset), bytes, count);
      }
    };
    llvm::SmallVector<llvm::Value*> arguments(thread_parameter_count, getInt32(0));
    arguments[argument_block] = parameter(0);
    arguments[scratch_memory] = memory;
    arguments[kept_before] = new_variable(regions_.kept);
    arguments[kept_after] = at(memory, table_offset());
    copy_kept(state(memory, kept_values), arguments[kept_before]);
    transpose(regions.brought, tiles);
    CreateCall(&code, arguments);
    if (!regions.ends_kernel)
      transpose(regions.returned, getInt32(group_.lanes));
  }

  region_set regions_;
  std::vector<row_code> rows_;
  const scratch_layout& scratch_;
  const kernel_interface& interface_;
  llvm::Function& model_;
  llvm::StructType* const state_type_;
  const std::uint64_t state_offset_;
  const std::uint64_t state_bytes_;
  const interleaving group_;
  std::vector<llvm::CallInst*> calls_; ///< Yet to be inlined.
  std::set<unsigned> exits_;           ///< The regions that follow a stretch.
};

} // namespace

llvm::Function* build_entry_for_groups(const region_set& regions, llvm::ArrayRef<row_code> rows,
                                       const scratch_layout& scratch,
                                       const kernel_interface& interface,
                                       const instruction_set& processor, bool reports,
                                       image& result) {
  const std::vector<stretch> stretches =
      plan_stretches(regions, rows, scratch, interface, processor);
  for (const stretch& each : llvm::reverse(stretches)) {
    const llvm::Function& first = *regions.regions[each.first];
    if (is_printed(pass::plan))
      llvm::errs() << llvm::formatv("; {0} to {1} run across tiles: {2} a thread along rows, {3} "
                                    "across\n",
                                    first.getName(), regions.regions[each.last]->getName(),
                                    each.cost_along_rows, each.cost_across);
    if (reports)
      remark_on(first, true, verdict::passed,
                "from here, the kernel runs the same thread of " +
                    llvm::Twine(processor.register_lanes) +
                    " tiles at a time, if it has enough tiles");
  }
  return stretches.empty()
             ? nullptr
             : group_builder(regions, rows, scratch, interface, processor).build(stretches, result);
}

} // namespace hcamp::compiler::cpu
