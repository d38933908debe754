#include "targets/checked/shortcuts.h"

#include <llvm/IR/MDBuilder.h>

namespace hcamp::compiler::checker {
namespace {

constexpr std::uint64_t widest_shortcut = 32;

/// 0 if it is not constant, or too large.
unsigned size_of(const memory_access& access) {
  const auto* const bytes = llvm::dyn_cast<llvm::ConstantInt>(access.bytes);
  return bytes != nullptr && bytes->getZExtValue() <= widest_shortcut ? bytes->getZExtValue() : 0;
}

/// Writes a chain of tests, each of which goes on, is done, or needs the runtime.
class shortcut_builder : public llvm::IRBuilder<> {
public:
  explicit shortcut_builder(llvm::IRBuilder<>& outer) : IRBuilder(outer.getContext()) {
    llvm::BasicBlock* const start = outer.GetInsertBlock();
    const llvm::DebugLoc place = outer.getCurrentDebugLocation();
    done = start->splitBasicBlock(outer.GetInsertPoint());
    start->getTerminator()->eraseFromParent();
    ask = new_block();
    outer.SetInsertPoint(llvm::BranchInst::Create(done, ask));
    outer.SetCurrentDebugLocation(place);
    SetInsertPoint(start);
    SetCurrentDebugLocation(place);
  }

  llvm::BasicBlock* new_block() {
    return llvm::BasicBlock::Create(getContext(), "", done->getParent(), done);
  }

  void leave_if(llvm::Value* condition, llvm::BasicBlock* target) {
    llvm::BasicBlock* const next = new_block();
    CreateCondBr(condition, target, next,
                 target == ask ? llvm::MDBuilder(getContext()).createUnlikelyBranchWeights()
                               : nullptr);
    SetInsertPoint(next);
  }

  /// Volatile, since the optimiser is told that the runtime's functions write nothing.
  llvm::Value* read(llvm::Type* type, llvm::Value* base, llvm::Value* offset) {
    return CreateAlignedLoad(type, CreatePtrAdd(base, offset), llvm::Align(1), /*isVolatile=*/true);
  }

  llvm::Value* of_thread(std::size_t offset, llvm::Type* type = nullptr) {
    return CreateLoad(type != nullptr ? type : getInt64Ty(),
                      CreatePtrAdd(done->getParent()->getArg(1), getInt64(offset)));
  }

  llvm::BasicBlock* done;
  llvm::BasicBlock* ask;
};

class global_shortcut : shortcut_builder {
public:
  global_shortcut(llvm::IRBuilder<>& outer, const memory_access& access, std::uint32_t site)
      : shortcut_builder(outer), access_(access), site_(site), bytes_(size_of(access)),
        table_(of_thread(offsetof(hcamp_check_thread, shortcuts), getPtrTy())) {}

  void build(llvm::Value* base, bool keeps_records) {
    if (base != nullptr)
      leave_if(CreateICmpNE(base, field(offsetof(hcamp_check_shortcut, base))), ask);
    llvm::Value* nth = CreateSub(CreatePtrToInt(access_.address, getInt64Ty()),
                                 field(offsetof(hcamp_check_shortcut, begin)));
    // The rotation puts an access that is out of step out of range too.
    if (keeps_records)
      nth = CreateIntrinsic(getInt64Ty(), llvm::Intrinsic::fshr,
                            {nth, nth, getInt64(llvm::Log2_32(bytes_))});
    leave_if(CreateICmpUGE(nth, field(offsetof(hcamp_check_shortcut, count))), ask);
    if (keeps_records) {
      llvm::Value* const records = field(offsetof(hcamp_check_shortcut, records), getPtrTy());
      if (access_.kind == HCAMP_CHECK_WRITE)
        return note_write(CreateGEP(getInt64Ty(), records, nth));
      llvm::BasicBlock* const unwritten = new_block();
      leave_if(CreateIsNull(records), unwritten);
      note_read(CreateGEP(getInt64Ty(), records, nth));
      SetInsertPoint(unwritten);
    }
    require_sound_content();
    CreateBr(done);
  }

private:
  llvm::Value* field(std::size_t offset, llvm::Type* type = nullptr) {
    return read(type != nullptr ? type : getInt64Ty(), table_,
                getInt64(site_ * sizeof(hcamp_check_shortcut) + offset));
  }

  void require_sound_content() {
    if (access_.kind == HCAMP_CHECK_READ)
      leave_if(CreateIsNotNull(field(offsetof(hcamp_check_shortcut, is_undefined))), ask);
    const auto content = [&](std::size_t distance) {
      return read(getIntNTy(bytes_ * 8), access_.address, field(distance));
    };
    llvm::Value* const actual = content(offsetof(hcamp_check_shortcut, actual));
    leave_if(CreateICmpNE(actual, content(offsetof(hcamp_check_shortcut, expected))), ask);
  }

  /// Whether the record is the only one, and of a plain access by this thread.
  llvm::Value* is_own(llvm::Value* record) {
    constexpr std::uint64_t compared = ~std::uint64_t{0} << HCAMP_RECORD_STAMP_SHIFT |
                                       HCAMP_CHECK_ATOMIC_READ | HCAMP_RECORD_HAS_OTHERS;
    return CreateICmpEQ(CreateAnd(record, compared), of_thread(offsetof(hcamp_check_thread, now)));
  }

  void record_if(llvm::Value* condition, llvm::Value* cell, std::uint64_t flags) {
    llvm::BasicBlock* const recording = new_block();
    leave_if(condition, recording);
    const InsertPointGuard guard(*this);
    SetInsertPoint(recording);
    CreateStore(CreateOr(of_thread(offsetof(hcamp_check_thread, now)),
                         std::uint64_t{site_} << HCAMP_RECORD_SITE_SHIFT | flags | access_.kind),
                cell, /*isVolatile=*/true);
    CreateBr(done);
  }

  void record_if_first(llvm::Value* record, llvm::Value* cell) {
    record_if(CreateICmpULT(record, of_thread(offsetof(hcamp_check_thread, launch_start))), cell,
              0);
  }

  void note_read(llvm::Value* cell) {
    llvm::Value* const record = read(getInt64Ty(), cell, getInt64(0));
    leave_if(is_own(record), done);
    require_sound_content();
    record_if_first(record, cell);
    // Another read stays, unless it is from an earlier round of this tile.
    constexpr std::uint64_t kind_bits = HCAMP_CHECK_ATOMIC_WRITE;
    leave_if(CreateIsNotNull(CreateAnd(record, kind_bits | HCAMP_RECORD_HAS_OTHERS)), ask);
    llvm::Value* const tile = of_thread(offsetof(hcamp_check_thread, tile_start));
    llvm::Value* const age = CreateSub(record, tile);
    leave_if(
        CreateICmpULT(age, CreateSub(of_thread(offsetof(hcamp_check_thread, round_start)), tile)),
        ask);
    CreateBr(done);
  }

  void note_write(llvm::Value* cell) {
    llvm::Value* const record = read(getInt64Ty(), cell, getInt64(0));
    // Only the runtime can tell whether a second write repeats the first.
    constexpr std::uint64_t write_bits = HCAMP_RECORD_IS_MIXED | std::uint64_t{HCAMP_CHECK_WRITE};
    llvm::Value* const may_repeat =
        CreateICmpEQ(CreateAnd(record, write_bits), getInt64(HCAMP_CHECK_WRITE));
    record_if(CreateAnd(is_own(record), CreateNot(may_repeat)), cell, HCAMP_RECORD_IS_MIXED);
    require_sound_content();
    record_if_first(record, cell);
    CreateBr(ask);
  }

  const memory_access& access_;
  std::uint32_t site_;
  unsigned bytes_;
  llvm::Value* table_;
};

} // namespace

std::uint32_t shortcut_flags(const memory_access& access) {
  const unsigned bytes = size_of(access);
  if (bytes == 0 || access.kind > HCAMP_CHECK_WRITE)
    return 0;
  if (llvm::isPowerOf2_32(bytes) && bytes <= sizeof(std::uint64_t))
    return HCAMP_CHECK_HAS_SHORTCUT | HCAMP_CHECK_KEEPS_RECORDS;
  return access.kind == HCAMP_CHECK_READ ? HCAMP_CHECK_HAS_SHORTCUT : 0;
}

void add_global_shortcut(llvm::IRBuilder<>& builder, const memory_access& access,
                         std::uint32_t flags, std::uint32_t site, llvm::Value* base) {
  global_shortcut(builder, access, site).build(base, (flags & HCAMP_CHECK_KEEPS_RECORDS) != 0);
}

void add_tile_shortcut(llvm::IRBuilder<>& builder, const memory_access& access,
                       llvm::Value* start) {
  const unsigned bytes = size_of(access);
  if (bytes == 0 || access.kind != HCAMP_CHECK_READ)
    return;
  shortcut_builder code(builder);
  llvm::Value* const distance = code.of_thread(offsetof(hcamp_check_thread, mark_distance));
  if (start != nullptr)
    code.leave_if(
        code.CreateICmpUGE(code.CreatePtrDiff(code.getInt8Ty(), access.address, start), distance),
        code.ask);
  llvm::Value* const quiet = code.of_thread(offsetof(hcamp_check_thread, quiet_marks));
  llvm::Value* const marks = code.CreatePtrAdd(access.address, distance);
  for (unsigned done = 0; done < bytes;) {
    const unsigned piece = std::min<unsigned>(llvm::bit_floor(bytes - done), sizeof(std::uint64_t));
    llvm::Type* const type = code.getIntNTy(piece * 8);
    llvm::Value* const found = code.read(type, marks, code.getInt64(done));
    code.leave_if(code.CreateICmpNE(found, code.CreateTrunc(quiet, type)), code.ask);
    done += piece;
  }
  code.CreateBr(code.done);
}

} // namespace hcamp::compiler::checker
