#include "targets/cpu/widen/column_access.h"

#include "analysis/index_pattern.h"
#include "targets/cpu/memory/prefetching.h"
#include "targets/cpu/thread/region_analysis.h"
#include "targets/cpu/widen/transposition.h"

namespace hcamp::compiler::cpu {
namespace {

constexpr llvm::StringLiteral column_mark = "hcamp.column";

value_list addresses_in_first_row(const wide_access& access, shape address) {
  wide_builder& builder = access.builder;
  value_list addresses;
  for (unsigned lane = 0; lane < builder.row_lanes; ++lane)
    addresses.push_back(is_exactly_linear(address)
                            ? builder.CreatePtrAdd(builder.first_of(access.address(), 0),
                                                   builder.getInt64(lane * address.stride))
                            : builder.CreateExtractElement(access.address().wide, lane));
  return addresses;
}

/// Guesses that the columns are evenly spaced.
void prefetch_next_columns(wide_builder& builder, llvm::ArrayRef<llvm::Value*> addresses) {
  llvm::Value* const width =
      builder.CreateMul(builder.CreatePtrDiff(builder.getInt8Ty(), addresses[1], addresses[0]),
                        builder.getInt64(addresses.size()));
  for (llvm::Value* address : addresses)
    prefetch_line(builder, builder.CreatePtrAdd(address, width));
}

} // namespace

bool is_column_access(llvm::Instruction& access, const shape_analysis& in_row,
                      const shape_analysis& in_column) {
  if (!is_plain_access(access) || !is_word(llvm::getLoadStoreType(&access)))
    return false;
  constexpr std::int64_t shortest_column = 8;
  const llvm::Value* const address = llvm::getLoadStorePointerOperand(&access);
  const std::int64_t bytes = access_bytes(access);
  return is_exactly_linear(in_column.of(address)) && in_column.of(address).stride == bytes &&
         (in_row.of(address).is_varying() ||
          std::abs(in_row.of(address).stride) >= shortest_column * bytes);
}

void mark_column_accesses(const region_analysis& analysis) {
  for (const access& each : analysis.accesses())
    if (is_column_access(*each.instruction, analysis.shapes, analysis.down_columns()))
      each.instruction->setMetadata(column_mark, llvm::MDNode::get(each.address->getContext(), {}));
}

bool can_move_by_columns(const wide_access& access) {
  return access.instruction.hasMetadata(column_mark) && access.mask == nullptr &&
         access.fields == 1 && fills_quads(access, access.builder.rows) &&
         fills_quads(access, access.builder.row_lanes);
}

llvm::Value* widen_by_columns(const wide_access& access, shape address) {
  wide_builder& builder = access.builder;
  const value_list addresses = addresses_in_first_row(access, address);
  if (may_be_global(llvm::getLoadStorePointerOperand(&access.instruction)))
    prefetch_next_columns(builder, addresses);
  if (access.is_load())
    return llvm::concatenateVectors(builder, load_transposed(access, addresses, builder.rows));
  value_list rows;
  for (unsigned lane = 0; lane < builder.lanes; lane += builder.row_lanes)
    rows.push_back(builder.slice(access.stored(), lane, builder.row_lanes));
  store_transposed(access, addresses, rows);
  return nullptr;
}

} // namespace hcamp::compiler::cpu
