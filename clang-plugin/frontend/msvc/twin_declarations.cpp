#include "frontend/msvc/narrowed_file.h"

#include "frontend/msvc/outline.h"

#include <llvm/ADT/Sequence.h>

namespace hcamp::compiler::msvc {
namespace {

class twin_finder {
public:
  explicit twin_finder(const narrowed_file& file)
      : file_(file), outline_(file.tokens, file.preprocessor.getSourceManager()),
        is_twin_(file.tokens.size()) {
    for (const declaration* entry : outline_.users) {
      std::string scope;
      for (const std::size_t block : outline_.blocks_around(*entry))
        scope += file.text_of(outline_.entries[block].begin, outline_.entries[block].body);
      note(*entry, scope);
    }
  }

  bool is_in_twin(std::size_t at) const { return is_twin_[at]; }

private:
  /// `scope` is the same for all the blocks of a namespace.
  void note(const declaration& entry, const std::string& scope) {
    if (entry.kind == declaration::record)
      for (const declaration& inner : members_of(file_.tokens, entry))
        note(inner, std::to_string(entry.body));
    if (entry.kind != declaration::function &&
        file_.tokens[entry.begin].isNot(clang::tok::kw_template))
      return;
    const bool has_long = llvm::any_of(llvm::seq(entry.begin, entry.end),
                                       [&](std::size_t at) { return file_.was_long(at); });
    const auto [earlier, is_new] =
        has_long_.try_emplace(scope + file_.text_of(entry.begin, entry.end), has_long);
    if (!is_new && (has_long || earlier->second))
      std::fill(is_twin_.begin() + entry.begin, is_twin_.begin() + entry.end, true);
  }

  const narrowed_file& file_;
  const outline outline_;
  llvm::StringMap<bool> has_long_; ///< By a declaration's scope and text.
  std::vector<bool> is_twin_;
};

} // namespace

void drop_twin_declarations(narrowed_file& file) {
  token_list& tokens = file.tokens;
  const twin_finder finder(file);
  token_list kept;
  for (std::size_t at = 0; at < tokens.size(); ++at)
    if (!finder.is_in_twin(at))
      kept.push_back(tokens[at]);
  tokens = std::move(kept);
}

} // namespace hcamp::compiler::msvc
