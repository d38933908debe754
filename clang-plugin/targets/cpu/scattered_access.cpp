#include "targets/cpu/scattered_access.h"

namespace hcamp::compiler::cpu {
namespace {

/// Shuffles are cheapest within a quad.
constexpr unsigned quad_bytes = 16;

class scattered_widener : wide_access {
public:
  scattered_widener(const wide_access& access, llvm::Value* addresses)
      : wide_access(access), addresses_(addresses) {}

  llvm::Value* widen() {
    if (fields == 1)
      return gather_or_scatter();
    const bool fills_quads = (bytes == 4 || bytes == 8) && fields * bytes % quad_bytes == 0;
    return is_load() && fills_quads && mask == nullptr && builder.lanes >= elements_in_register() &&
                   builder.lanes <= 2 * builder.processor.register_lanes
               ? load_and_transpose()
               : through_buffer();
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
    return loaded([&](unsigned /*field*/) {
      llvm::Type* const vector = vector_type(builder.lanes);
      return builder.CreateMaskedGather(vector, addresses_, alignment, mask,
                                        llvm::Constant::getNullValue(vector));
    });
  }

  llvm::Value* through_buffer() {
    builder.report_slow(instruction, llvm::Twine("this ") + instruction.getOpcodeName() + " of " +
                                         llvm::Twine(fields) +
                                         " neighbouring values runs lane by lane");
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

  /// Fills each quad of some registers from one lane's record, and transposes within the quads.
  llvm::Value* load_and_transpose() {
    builder.report_slow(instruction, "this load of " + llvm::Twine(fields) +
                                         " neighbouring values runs lane by lane");
    const unsigned side = quad_bytes / bytes;
    const unsigned length = elements_in_register();
    const llvm::SmallVector<llvm::Value*> own = builder.split_addresses(addresses_);
    // By field, and then by register.
    std::vector<llvm::SmallVector<llvm::Value*>> columns(fields);
    for (unsigned first_lane = 0; first_lane < builder.lanes; first_lane += length)
      for (unsigned first_field = 0; first_field < fields; first_field += side) {
        llvm::SmallVector<llvm::Value*, 4> rows;
        for (unsigned row = 0; row < side; ++row) {
          llvm::SmallVector<llvm::Value*, 4> quads;
          for (unsigned lane = first_lane + row; lane < first_lane + length; lane += side)
            quads.push_back(
                load(side, builder.CreatePtrAdd(own[lane], builder.getInt64(first_field * bytes)),
                     nullptr));
          rows.push_back(quads.size() > 1 ? llvm::concatenateVectors(builder, quads) : quads[0]);
        }
        for (unsigned done = 1; done < side; done *= 2)
          rows = interleave_halves(rows);
        for (unsigned row = 0; row < side; ++row)
          columns[first_field + row].push_back(rows[row]);
      }
    return loaded([&](unsigned field) {
      return builder.in_pieces(length,
                               [&](unsigned lane) { return columns[field][lane / length]; });
    });
  }

  /// One round of a transposition: mixes each row of the upper half with one of the lower.
  llvm::SmallVector<llvm::Value*, 4> interleave_halves(llvm::ArrayRef<llvm::Value*> rows) {
    const unsigned side = rows.size();
    const unsigned length = elements_in_register();
    llvm::SmallVector<llvm::Value*, 4> mixed;
    for (unsigned row = 0; row < side; ++row) {
      llvm::SmallVector<int> picks;
      for (unsigned place = 0; place < length; ++place)
        picks.push_back(static_cast<int>(place % 2 * length + place / side * side +
                                         row % 2 * side / 2 + place % side / 2));
      mixed.push_back(builder.CreateShuffleVector(rows[row / 2], rows[row / 2 + side / 2], picks));
    }
    return mixed;
  }

  llvm::Value* addresses_;
};

} // namespace

llvm::Value* widen_scattered(const wide_access& access, llvm::Value* addresses) {
  return scattered_widener(access, addresses).widen();
}

} // namespace hcamp::compiler::cpu
