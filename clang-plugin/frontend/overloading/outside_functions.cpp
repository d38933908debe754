#include "frontend/overloading/outside_functions.h"

#include "frontend/ast/declarations.h"

#include <clang/Sema/SemaCUDA.h>

namespace hcamp::compiler {
namespace {

class side_chooser final : public parser_hook {
public:
  side_chooser(clang::Sema& sema, const token_list& tokens, bool is_amp)
      : parser_hook(sema), usual_(current()) {
    constexpr std::size_t attribute_length = 6;
    const auto follows = [&](std::size_t at, llvm::StringRef side) {
      return at >= attribute_length && is_side_attribute(tokens, at - attribute_length, side);
    };
    for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
      if (tokens[at].is(clang::tok::kw_auto) && follows(at, "host"))
        note_trailing_type(tokens, at, target::Host);
      else if (tokens[at].is(clang::tok::kw_auto) && follows(at, "device") &&
               !follows(at - attribute_length, "host"))
        note_trailing_type(tokens, at, target::Device);
      else if (is_amp && tokens[at].is(clang::tok::kw_decltype) &&
               !is_library(tokens[at].getLocation(), sema.getSourceManager()))
        decltype_ends_[tokens[at + 1].getLocation()] =
            tokens[std::min(closer_of(tokens, at + 1) + 1, tokens.size() - 1)].getLocation();
    }
  }

  void follow_parser(const clang::Token& token) override {
    const clang::SourceLocation place = token.getLocation();
    if (decltype_end_.isValid()) {
      if (place != decltype_end_)
        return;
      decltype_end_ = {};
      apply(before_decltype_);
    }
    if (const auto change = trailing_types_.find(place); change != trailing_types_.end())
      sema_.CUDA().CurCUDATargetCtx.Target = change->second;
    if (const auto end = decltype_ends_.find(place);
        end != decltype_ends_.end() && sema_.CUDA().CurrentTarget() == target::HostDevice &&
        sema_.getCurFunctionDecl(/*AllowLambda=*/true) == nullptr) {
      decltype_end_ = end->second;
      enter_decltype();
    }
  }

  void atTemplateBegin(const clang::Sema& /*sema*/, const synthesis& work) override {
    rules next = interrupted_.emplace_back(current());
    const bool is_class = llvm::isa_and_nonnull<clang::CXXRecordDecl>(work.Entity);
    if (work.Kind == synthesis::TemplateInstantiation)
      next = usual_;
    next.mixes_sides = usual_.mixes_sides || is_class;
    apply(next);
  }
  void atTemplateEnd(const clang::Sema& /*sema*/, const synthesis& /*work*/) override {
    apply(interrupted_.pop_back_val());
  }

private:
  using target = clang::CUDAFunctionTarget;

  struct rules {
    target caller = target::HostDevice;
    bool is_kernel_pass = false;
    bool mixes_sides = false; ///< A host function is as good as one for both sides.
  };

  rules current() const {
    return {sema_.CUDA().CurCUDATargetCtx.Target, language().CUDAIsDevice != 0,
            language().HIPStdPar != 0};
  }

  void apply(const rules& next) const {
    sema_.CUDA().CurCUDATargetCtx.Target = next.caller;
    language().CUDAIsDevice = next.is_kernel_pass;
    language().HIPStdPar = next.mixes_sides;
  }

  void enter_decltype() {
    rules next = before_decltype_ = current();
    if (const auto* const around = llvm::cast_or_null<clang::FunctionDecl>(
            llvm::cast<clang::Decl>(sema_.CurContext)->getParentFunctionOrMethod()))
      next.caller = sema_.CUDA().IdentifyTarget(around);
    else
      next.is_kernel_pass = false;
    apply(next);
  }

  void note_trailing_type(const token_list& tokens, std::size_t at, target side) {
    namespace tok = clang::tok;
    for (; at < tokens.size(); ++at) {
      if (tokens[at].isOneOf(tok::l_brace, tok::semi, tok::eof)) {
        trailing_types_[tokens[at].getLocation()] = target::HostDevice;
        return;
      }
      if (tokens[at].is(tok::arrow))
        trailing_types_[tokens[at].getLocation()] = side;
      else if (is_opener(tokens[at]))
        at = closer_of(tokens, at);
    }
  }

  rules usual_;
  llvm::SmallVector<rules> interrupted_; ///< One for each instantiation that is under way.
  llvm::DenseMap<clang::SourceLocation, target> trailing_types_; ///< Their starts and ends.
  /// From the `(` to the token after the `)`, when the parser is done with the operand.
  llvm::DenseMap<clang::SourceLocation, clang::SourceLocation> decltype_ends_;
  clang::SourceLocation decltype_end_;
  rules before_decltype_;
};

} // namespace

std::unique_ptr<parser_hook> choose_sides_outside_functions(clang::Sema& sema,
                                                            const token_list& tokens,
                                                            const options& settings) {
  return std::make_unique<side_chooser>(sema, tokens, settings.is_amp);
}

} // namespace hcamp::compiler
