#include "targets/cpu/emit/cut_tiles.h"

#include "ir/llvm_passes.h"
#include "targets/cpu/emit/counted_loop.h"

#include <llvm/Linker/Linker.h>

namespace hcamp::compiler::cpu {

void add_cut_tiles(image& whole, image cut, const kernel_interface& interface,
                   const instruction_set& processor) {
  whole.scratch_bytes = std::max(whole.scratch_bytes, cut.scratch_bytes);
  const std::string cut_name = cut.entry + ".cut";
  cut.code->getFunction(cut.entry)->setName(cut_name);
  llvm::Linker::linkModules(*whole.code, std::move(cut.code));
  llvm::Function& for_whole = *whole.code->getFunction(whole.entry);
  llvm::Function& for_cut = *whole.code->getFunction(cut_name);

  wide_builder builder(for_whole.getContext(), {}, processor);
  llvm::Function* const entry = builder.open_like(for_whole);
  entry->takeName(&for_whole);
  llvm::Type* const number = builder.getInt32Ty();
  llvm::Value* const box =
      builder.new_variable(llvm::ArrayType::get(number, sizeof(hcamp_box) / sizeof(std::int32_t)));
  builder.CreateMemCpy(box, {}, entry->getArg(1), {}, sizeof(hcamp_box));
  const auto run = [&](llvm::Function& part) {
    part.setLinkage(llvm::GlobalValue::InternalLinkage);
    part.addFnAttr(llvm::Attribute::AlwaysInline);
    return builder.CreateCall(&part, {entry->getArg(0), box, entry->getArg(2)});
  };
  emit_loop(builder, builder.getInt32(0),
            builder.getInt32(std::min<unsigned>(interface.rank, HCAMP_AXES)), 1,
            [&](llvm::Value* axis) {
              const auto field = [&](llvm::Value* base, std::size_t offset) {
                return builder.CreateGEP(
                    number, builder.CreatePtrAdd(base, builder.getInt64(offset)), axis);
              };
              const auto in_grid = [&](std::size_t offset) {
                return builder.CreateLoad(number,
                                          field(entry->getArg(0), interface.grid_offset + offset));
              };
              llvm::Value* const begin = field(box, offsetof(hcamp_box, begin));
              llvm::Value* const end = field(box, offsetof(hcamp_box, end));
              llvm::Value* const extent = in_grid(offsetof(hcamp_grid, extent));
              llvm::Value* const whole_tiles =
                  builder.CreateUDiv(extent, in_grid(offsetof(hcamp_grid, tile)));
              builder.choose(
                  builder.CreateICmpULE(builder.CreateLoad(number, end), whole_tiles),
                  [] { return nullptr; },
                  [&] {
                    llvm::Value* const first = builder.CreateLoad(number, begin);
                    builder.CreateStore(whole_tiles, begin);
                    run(for_cut);
                    builder.CreateStore(first, begin);
                    return builder.CreateStore(whole_tiles, end);
                  });
            });
  run(for_whole);
  builder.CreateRetVoid();
  run_passes(*entry->getParent(), "always-inline,globaldce");
}

} // namespace hcamp::compiler::cpu
