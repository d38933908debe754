#include "targets/nvptx/mapping_note.h"

#include <hcamp/ptx_mapping.h>

#include <llvm/Support/FormatVariadic.h>

#include <set>

namespace hcamp::compiler::nvptx {

void note_mapping(llvm::Module& module, const mapping& plan,
                  llvm::ArrayRef<requirement> requirements) {
  const unsigned flags = (plan.wavefronts != wavefront_layout::none ? HCAMP_PTX_WAVEFRONTS : 0) |
                         (plan.assumes_whole_tiles ? HCAMP_PTX_WHOLE_TILES : 0) |
                         (plan.assumes_disjoint_views ? HCAMP_PTX_DISJOINT_VIEWS : 0) |
                         (plan.is_safe_bet ? HCAMP_PTX_SAFE_BET : 0);
  const unsigned spacing = plan.runs_neighbours || plan.threads[0] == 1 ? 1 : warp_threads;
  if (!plan.is_plain())
    module.appendModuleInlineAsm(llvm::formatv(HCAMP_PTX_MAPPING "{0} {1} {2} {3} {4}",
                                               plan.threads[0], plan.threads[1], spacing,
                                               plan.tiles, flags)
                                     .str());
  for (const requirement& word : std::set(requirements.begin(), requirements.end()))
    module.appendModuleInlineAsm(
        llvm::formatv(HCAMP_PTX_REQUIRES "{0} {1} {2}", word.offset, word.mask, word.value).str());
}

} // namespace hcamp::compiler::nvptx
