/// \file
/// Builds IR on wide values, which hold one scalar value for each lane.
///
/// A scalar type widens to a vector; a structure, an array or a vector to a structure of its
/// widened parts. A null mask means that every lane is active.
#pragma once

#include "targets/cpu/isa/instruction_set.h"

#include <llvm/IR/IRBuilder.h>

namespace hcamp::compiler::cpu {

/// The threads that run side by side: a piece of each of some neighbouring rows, row after row.
struct lane_group {
  static constexpr unsigned most_threads = 128;

  unsigned lanes() const { return row_lanes * rows; }

  unsigned row_lanes = 1;
  unsigned rows = 1;
};

/// What the widened code knows of one scalar value.
struct lane_values {
  /// The value itself if it is uniform; that of lane 0, active or not, if it is linear. With
  /// several rows, a linear value has an array of each row's first lane.
  llvm::Value* first = nullptr;
  llvm::Value* wide = nullptr; ///< Null if the value is uniform.
  /// Whether `first` and the stride give every lane's value this time; null if they always do.
  /// They may not if the stride is a guess, or if an inactive lane 0 has overflowed.
  llvm::Value* stride_holds = nullptr;
};

using value_lookup = llvm::function_ref<lane_values(llvm::Value*)>;

class wide_builder : public llvm::IRBuilder<> {
public:
  wide_builder(llvm::LLVMContext& context, lane_group group, const instruction_set& set)
      : IRBuilder(context), lanes(group.lanes()), row_lanes(group.row_lanes), rows(group.rows),
        processor(set) {}

  llvm::Type* wide_type(llvm::Type* scalar);
  llvm::Value* broadcast(llvm::Value* scalar);
  llvm::Value* wide(const lane_values& value) {
    return value.wide ? value.wide : broadcast(value.first);
  }
  /// 0, step, 2 * step and so on.
  llvm::Constant* steps(llvm::Type* integer, std::int64_t step) const;
  llvm::Value* blend(llvm::Value* mask, llvm::Value* chosen, llvm::Value* otherwise);

  llvm::Value* slice(llvm::Value* vector, unsigned start, unsigned length);
  /// Joins the vectors that `make_piece` gives for every `length` lanes. It is told the first.
  llvm::Value* in_pieces(unsigned length, llvm::function_ref<llvm::Value*(unsigned)> make_piece);

  llvm::Type* first_type(llvm::Type* scalar) const;
  llvm::Value* first_of(const lane_values& value, unsigned row);
  /// Makes a linear value's lane_values::first.
  llvm::Value* for_each_row(llvm::function_ref<llvm::Value*(unsigned)> make_first);

  llvm::Value* mask_bits(llvm::Value* mask) { return CreateBitCast(mask, getIntNTy(lanes)); }
  llvm::Value* any(llvm::Value* mask) { return CreateIsNotNull(mask_bits(mask)); }
  llvm::Value* all(llvm::Value* mask) {
    return CreateICmpEQ(mask_bits(mask), llvm::Constant::getAllOnesValue(getIntNTy(lanes)));
  }

  /// The address if the mask has a lane. Otherwise one at which a value for each lane can be read.
  llvm::Value* unless_idle(llvm::Value* mask, llvm::Value* address);

  /// Starts a function beside the model, with that one's attributes and place in the source.
  llvm::Function* open_like(llvm::Function& model, llvm::FunctionType* type = nullptr);
  llvm::BasicBlock* new_block();
  llvm::AllocaInst* new_variable(llvm::Type* type);

  using emitter = llvm::function_ref<llvm::Value*()>;
  /// Emits an if-else whose first branch is the likely one. Gives the chosen branch's value.
  llvm::Value* choose(llvm::Value* condition, emitter likely, emitter unlikely, unsigned odds = 8);

  /// Metadata for a loop's back edge. A count of 1 keeps the loop rolled.
  llvm::MDNode* unrolling_by(unsigned count);

  /// Emits a loop that runs a copy of the instruction for each active lane, in order.
  llvm::Value* lane_by_lane(const llvm::Instruction& instruction,
                            llvm::ArrayRef<lane_values> operands, llvm::Value* mask);

  struct lane_input {
    llvm::Value* value; ///< Wide, or the same for all lanes.
    llvm::Type* scalar;
  };
  using lane_body = llvm::function_ref<void(llvm::Value* lane, llvm::ArrayRef<llvm::Value*> own)>;
  /// Emits a loop that runs `body` for each active lane's number and its values of the inputs.
  void for_each_lane_with(llvm::ArrayRef<lane_input> inputs, llvm::Value* mask, lane_body body);
  /// Each lane's own address, with no loop.
  llvm::SmallVector<llvm::Value*> split_addresses(llvm::Value* addresses);

  /// Tells the user, if the code that is being built is the usual way to run the instruction.
  void report_slow(const llvm::Instruction& instruction, const llvm::Twine& text) const;

  const unsigned lanes;
  const unsigned row_lanes;
  const unsigned rows;
  const instruction_set& processor;
  bool reports = false;
  bool is_at_border = false; ///< See widening.

private:
  using lane_reader = std::function<llvm::Value*(llvm::Value* lane)>;

  void for_each_lane(llvm::Value* mask, llvm::function_ref<void(llvm::Value*)> body);
  lane_reader spill_operand(llvm::Value* value, llvm::Type* scalar,
                            llvm::SmallVectorImpl<llvm::Value*>& memories);
  llvm::Value* spill(llvm::Value* wide_value, llvm::Type* scalar);
  llvm::Value* reload(llvm::Value* memory, llvm::Type* scalar);
  llvm::Value* read_lane(llvm::Value* memory, llvm::Type* scalar, llvm::Value* lane);
  void write_lane(llvm::Value* memory, llvm::Value* scalar, llvm::Value* lane);
};

} // namespace hcamp::compiler::cpu
