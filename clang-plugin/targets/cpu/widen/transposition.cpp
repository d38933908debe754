#include "targets/cpu/widen/transposition.h"

#include "analysis/index_pattern.h"
#include "targets/cpu/memory/prefetching.h"
#include "targets/cpu/thread/region_analysis.h"

namespace hcamp::compiler::cpu {
namespace {

constexpr unsigned quad_bytes = 16;

/// Works on one register's lanes and one quad's elements at a time.
class transposer : wide_access {
public:
  transposer(const wide_access& access, llvm::ArrayRef<llvm::Value*> addresses)
      : wide_access(access), addresses_(addresses), side_(quad_bytes / bytes),
        length_(std::min<unsigned>(elements_in_register(), addresses.size())) {}

  value_list load_all(unsigned count) {
    std::vector<value_list> registers(count);
    for (unsigned lane = 0; lane < addresses_.size(); lane += length_)
      for (unsigned element = 0; element < count; element += side_) {
        value_list square;
        for (unsigned row = 0; row < side_; ++row) {
          value_list quads;
          for (unsigned place = 0; place < length_; place += side_)
            quads.push_back(load(side_, address_of(lane + place + row, element), nullptr));
          square.push_back(joined(quads));
        }
        for (const auto& [row, vector] : llvm::enumerate(transposed(square)))
          registers[element + row].push_back(vector);
      }
    value_list vectors;
    for (const value_list& parts : registers)
      vectors.push_back(joined(parts));
    return vectors;
  }

  void store_all(llvm::ArrayRef<llvm::Value*> vectors) {
    for (unsigned lane = 0; lane < addresses_.size(); lane += length_) {
      value_list squares;
      for (unsigned element = 0; element < vectors.size(); element += side_) {
        value_list square;
        for (llvm::Value* vector : vectors.slice(element, side_))
          square.push_back(builder.slice(vector, lane, length_));
        squares.append(transposed(square));
      }
      // Lane by lane, since the cache may not hold a line for each at once.
      for (unsigned place = 0; place < length_; ++place)
        for (unsigned element = 0; element < vectors.size(); element += side_)
          store(builder.slice(squares[element + place % side_], place / side_ * side_, side_),
                address_of(lane + place, element), nullptr);
    }
  }

private:
  llvm::Value* address_of(unsigned lane, std::uint64_t element) {
    return builder.CreatePtrAdd(addresses_[lane], builder.getInt64(element * bytes));
  }

  llvm::Value* joined(llvm::ArrayRef<llvm::Value*> parts) {
    return parts.size() > 1 ? llvm::concatenateVectors(builder, parts) : parts.front();
  }

  value_list transposed(value_list square) {
    for (unsigned done = 1; done < side_; done *= 2)
      square = interleave_halves(square);
    return square;
  }

  /// One round of a transposition: mixes each row of the upper half with one of the lower.
  value_list interleave_halves(llvm::ArrayRef<llvm::Value*> rows) {
    value_list mixed;
    for (unsigned row = 0; row < side_; ++row) {
      llvm::SmallVector<int> picks;
      for (unsigned place = 0; place < length_; ++place)
        picks.push_back(static_cast<int>(place % 2 * length_ + place / side_ * side_ +
                                         row % 2 * side_ / 2 + place % side_ / 2));
      mixed.push_back(builder.CreateShuffleVector(rows[row / 2], rows[row / 2 + side_ / 2], picks));
    }
    return mixed;
  }

  llvm::ArrayRef<llvm::Value*> addresses_;
  unsigned side_;
  unsigned length_;
};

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

bool fills_quads(const wide_access& access, unsigned count) {
  return (access.bytes == 4 || access.bytes == 8) && count * access.bytes % quad_bytes == 0;
}

value_list load_transposed(const wide_access& access, llvm::ArrayRef<llvm::Value*> addresses,
                           unsigned count) {
  return transposer(access, addresses).load_all(count);
}

void store_transposed(const wide_access& access, llvm::ArrayRef<llvm::Value*> addresses,
                      llvm::ArrayRef<llvm::Value*> vectors) {
  transposer(access, addresses).store_all(vectors);
}

void mark_column_accesses(const region_analysis& analysis) {
  for (const access& each : analysis.accesses())
    if (analysis.is_transposed(each))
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
