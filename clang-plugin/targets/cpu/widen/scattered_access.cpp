#include "targets/cpu/widen/widen_memory.h"

#include "targets/cpu/widen/transposition.h"

namespace hcamp::compiler::cpu {
namespace {

class scattered_widener : wide_access {
public:
  scattered_widener(const wide_access& access, llvm::Value* addresses)
      : wide_access(access), addresses_(addresses) {}

  llvm::Value* widen() {
    if (fields == 1)
      return widen_by_period(*this, addresses_, [&] {
        return widen_by_window(*this, addresses_, [&] { return gather_or_scatter(); });
      });
    if (is_load() && builder.processor.has_masked_access &&
        (fields * bytes == 4 || fields * bytes == 8))
      return gather_records();
    builder.report_slow(instruction, llvm::Twine("this ") + instruction.getOpcodeName() + " of " +
                                         llvm::Twine(fields) +
                                         " neighbouring values runs lane by lane");
    if (!fills_quads(*this, fields) || mask != nullptr || builder.lanes < elements_in_register() ||
        builder.lanes > 2 * builder.processor.register_lanes)
      return through_buffer();
    return is_load() ? load_and_transpose() : transpose_and_store();
  }

private:
  llvm::Value* gather_or_scatter() {
    // Some processors take longer over a scatter than over a loop, unless that is hard to predict.
    const bool prefers_instruction =
        is_load() ? mask == nullptr || (has_masked_form() && bytes >= 4)
                  : mask != nullptr && builder.processor.has_mask_registers && bytes >= 4;
    if (!prefers_instruction)
      return lane_by_lane();
    builder.report_slow(
        instruction, llvm::Twine(is_load() ? "this load is a gather" : "this store is a scatter") +
                         ": neighbouring threads' elements are not known to be adjacent");
    if (!is_load())
      return builder.CreateMaskedScatter(stored(), addresses_, alignment, mask);
    return loaded([&](unsigned /*field*/) { return gather(element_type()); });
  }

  /// A gather takes as long without active lanes, so a wide group skips those registers.
  llvm::Value* gather(llvm::Type* element) {
    const unsigned width = builder.processor.register_lanes;
    const unsigned length =
        mask != nullptr && builder.processor.has_mask_registers && builder.lanes > 2 * width
            ? width
            : builder.lanes;
    llvm::Value* const zeros =
        llvm::Constant::getNullValue(llvm::FixedVectorType::get(element, length));
    return builder.in_pieces(length, [&](unsigned lane) {
      llvm::Value* const active = builder.slice(mask, lane, length);
      const auto read = [&]() -> llvm::Value* {
        return builder.CreateMaskedGather(zeros->getType(), piece_of(addresses_, lane, length),
                                          alignment, active, zeros);
      };
      return lane == 0
                 ? read()
                 : builder.choose(builder.CreateOrReduce(active), read, [&] { return zeros; });
    });
  }

  /// Keeps the base and the narrow index in sight, which the instruction takes as they are.
  llvm::Value* piece_of(llvm::Value* vector, unsigned lane, unsigned length) {
    if (!vector->getType()->isVectorTy() || length == builder.lanes)
      return vector;
    if (!llvm::isa<llvm::GetElementPtrInst, llvm::SExtInst, llvm::ZExtInst>(vector))
      return builder.slice(vector, lane, length);
    llvm::Instruction* const copy = llvm::cast<llvm::Instruction>(vector)->clone();
    copy->mutateType(llvm::FixedVectorType::get(vector->getType()->getScalarType(), length));
    for (llvm::Use& operand : copy->operands())
      operand.set(piece_of(operand, lane, length));
    return builder.Insert(copy);
  }

  /// A record of 4 or 8 bytes is one element of a gather.
  llvm::Value* gather_records() {
    builder.report_slow(instruction, "this load of neighbouring values is a gather");
    llvm::Value* const all = builder.CreateBitCast(gather(builder.getIntNTy(8 * bytes * fields)),
                                                   vector_type(builder.lanes * fields));
    return loaded([&](unsigned field) {
      return builder.CreateShuffleVector(all, llvm::createStrideMask(field, fields, builder.lanes));
    });
  }

  llvm::Value* through_buffer() {
    const auto step = static_cast<unsigned>(llvm::PowerOf2Ceil(fields));
    const unsigned length = std::min(elements_in_register(), builder.lanes);
    llvm::AllocaInst* const buffer =
        builder.new_variable(llvm::ArrayType::get(element_type(), builder.lanes * step));
    buffer->setAlignment(llvm::Align(cache_line_bytes));
    const auto record_of = [&](llvm::Value* lane) {
      return builder.CreateInBoundsGEP(llvm::ArrayType::get(element_type(), step), buffer, lane);
    };

    builder.CreateLifetimeStart(buffer);
    for (unsigned lane = 0; !is_load() && lane < builder.lanes; lane += length)
      store(stored_records(lane, length, step), record_of(builder.getInt64(lane)), nullptr);
    builder.for_each_lane_with({{addresses_, builder.getPtrTy()}}, mask,
                               [&](llvm::Value* lane, llvm::ArrayRef<llvm::Value*> own) {
                                 llvm::Value* const copy = record_of(lane);
                                 store(load(fields, is_load() ? own[0] : copy, nullptr),
                                       is_load() ? copy : own[0], nullptr);
                               });
    llvm::Value* const result = !is_load() ? nullptr : loaded([&](unsigned field) {
      return builder.in_pieces(length, [&](unsigned lane) {
        return builder.CreateShuffleVector(
            builder.CreateFreeze(load(length * step, record_of(builder.getInt64(lane)), nullptr)),
            llvm::createStrideMask(field, step, length));
      });
    });
    builder.CreateLifetimeEnd(buffer);
    return result;
  }

  llvm::Value* load_and_transpose() {
    const value_list vectors = load_transposed(*this, builder.split_addresses(addresses_), fields);
    return loaded([&](unsigned field) { return vectors[field]; });
  }

  llvm::Value* transpose_and_store() {
    value_list vectors;
    for (unsigned field = 0; field < fields; ++field)
      vectors.push_back(stored(field));
    store_transposed(*this, builder.split_addresses(addresses_), vectors);
    return nullptr;
  }

  llvm::Value* addresses_;
};

} // namespace

llvm::Value* widen_scattered(const wide_access& access, llvm::Value* addresses) {
  return scattered_widener(access, addresses).widen();
}

} // namespace hcamp::compiler::cpu
