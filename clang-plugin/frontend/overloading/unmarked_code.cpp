#include "frontend/overloading/unmarked_code.h"

#include "frontend/ast/declarations.h"
#include "frontend/syntax/tokens.h"

namespace hcamp::compiler {
namespace {

bool is_unmarked(const clang::FunctionDecl& function) {
  return !is_marked_amp(function) && !is_marked_cpu_only(function);
}

/// A template with a dependent base shows it only by `override` or `final`.
bool has_virtual_functions(const clang::CXXRecordDecl& record) {
  return record.isPolymorphic() ||
         (record.isCompleteDefinition() && record.isDependentContext() &&
          llvm::any_of(record.methods(), [](const clang::CXXMethodDecl* method) {
            return method->hasAttr<clang::OverrideAttr>() || method->hasAttr<clang::FinalAttr>();
          }));
}

class meaning_keeper final : public parser_hook {
public:
  meaning_keeper(clang::Sema& sema, bool is_amp) : parser_hook(sema), is_amp_(is_amp) {}

  void follow_parser(const clang::Token& token) override {
    if (token.is(clang::tok::eof))
      drop_deferred_errors();
    if (!is_amp_)
      return;
    if (latest_ != nullptr && !latest_->isUserProvided())
      settle_bodiless(*std::exchange(latest_, nullptr));
    // Whether the constexpr function that is being declared serves both sides.
    if (token.isOneOf(clang::tok::kw_constexpr, clang::tok::kw_consteval))
      language().CUDAHostDeviceConstexpr = !is_in_math_header(token);
    else if (language().CUDAHostDeviceConstexpr && may_declare_virtual(token))
      language().CUDAHostDeviceConstexpr = false;
  }

  void AddedVisibleDecl(const clang::DeclContext* /*scope*/,
                        const clang::Decl* declaration) override {
    if (const clang::FunctionDecl* const function = declaration->getAsFunction();
        function != nullptr && !llvm::isa<clang::CXXMethodDecl>(function))
      latest_ = const_cast<clang::FunctionDecl*>(function);
  }

  void CompletedTagDefinition(const clang::TagDecl* declaration) override {
    auto* const record =
        const_cast<clang::CXXRecordDecl*>(llvm::dyn_cast<clang::CXXRecordDecl>(declaration));
    if (record == nullptr || record->isInvalidDecl())
      return;
    if (is_amp_ && language().CPlusPlus20 && has_virtual_functions(*record))
      leave_to_host(*record);
    if (language().CUDAIsDevice && !language().HIPStdPar && !record->isDependentContext())
      prepare_defaulted_members(*record);
    if (record->getNumBases() > 0)
      hide_replaced_members(*record);
  }

  /// Clang would hold an explicit instantiation to the rules of kernels, though none uses it.
  void atTemplateBegin(const clang::Sema& /*sema*/, const synthesis& work) override {
    auto* const function = llvm::dyn_cast_or_null<clang::FunctionDecl>(work.Entity);
    if (language().CUDAIsDevice && work.Kind == synthesis::TemplateInstantiation &&
        function != nullptr && !is_marked_amp(*function) &&
        function->getTemplateSpecializationKind() == clang::TSK_ExplicitInstantiationDefinition)
      function->setTemplateSpecializationKind(clang::TSK_ImplicitInstantiation);
  }
  void atTemplateEnd(const clang::Sema& /*sema*/, const synthesis& work) override {
    if (work.Kind == synthesis::TemplateInstantiation &&
        llvm::isa<clang::FunctionDecl>(work.Entity))
      drop_deferred_errors();
  }

private:
  /// Unmarked code is judged later, and only if a kernel reaches it.
  void drop_deferred_errors() const {
    if (!language().CUDAIsDevice)
      return;
    auto& deferred = sema_.DeviceDeferredDiags;
    for (auto entry = deferred.begin(); entry != deferred.end(); ++entry)
      if (const clang::FunctionDecl* const function = entry->first;
          function->isUserProvided() && !function->isImplicit() && !is_marked_amp(*function))
        deferred.erase(entry);
  }

  /// Their overloads would win over those of fast_math and precise_math.
  bool is_in_math_header(const clang::Token& token) const {
    const clang::SourceManager& sources = sema_.getSourceManager();
    const llvm::StringRef file = sources.getFilename(sources.getExpansionLoc(token.getLocation()));
    return file.ends_with("/cmath") || file.ends_with("/std_abs.h");
  }

  /// Within the parameters of a definition outside its class, the parser is in that class too.
  bool may_declare_virtual(const clang::Token& token) const {
    const auto* const scope = llvm::dyn_cast<clang::CXXRecordDecl>(sema_.CurContext);
    return language().CPlusPlus20 && scope != nullptr && scope->hasDefinition() &&
           (is_name(token, "override") || is_name(token, "final") ||
            (token.is(clang::tok::r_paren) && has_virtual_functions(*scope)));
  }

  /// Kernels cannot use a class with virtual functions anyway.
  void leave_to_host(clang::CXXRecordDecl& record) const {
    for (clang::Decl* member : record.decls()) {
      auto* const method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(member->getAsFunction());
      if (method == nullptr || !method->isUserProvided() || !is_unmarked(*method) ||
          !method->hasAttr<clang::CUDADeviceAttr>())
        continue;
      method->dropAttrs<clang::CUDAHostAttr, clang::CUDADeviceAttr>();
      if (method == member && method->isInstance() && method->size_overridden_methods() == 0 &&
          !llvm::isa<clang::CXXConstructorDecl>(method))
        sema_.AddOverriddenMethods(&record, method);
    }
  }

  /// Clang is about to choose what they call, and would pass over the host's functions. It
  /// remembers its choices of special members, so these are made now with both sides alike.
  void prepare_defaulted_members(clang::CXXRecordDecl& record) const {
    language().HIPStdPar = true;
    for (clang::CXXMethodDecl* member : llvm::to_vector(record.methods())) {
      if (!member->isExplicitlyDefaulted() || member->isInvalidDecl() || !is_unmarked(*member))
        continue;
      const clang::CXXSpecialMemberKind kind = sema_.getSpecialMember(member);
      if (kind == clang::CXXSpecialMemberKind::Invalid)
        settle_bodiless(*member);
      else if (kind != clang::CXXSpecialMemberKind::Destructor)
        sema_.ShouldDeleteSpecialMember(member, kind);
    }
    language().HIPStdPar = false;
  }

  /// Removes what a using-declaration brings in, if the class has its own of that signature.
  void hide_replaced_members(clang::CXXRecordDecl& record) const {
    llvm::SmallVector<clang::UsingShadowDecl*> replaced;
    for (clang::Decl* member : record.decls())
      if (auto* const brought = llvm::dyn_cast<clang::UsingShadowDecl>(member);
          brought != nullptr && !llvm::isa<clang::ConstructorUsingShadowDecl>(brought) &&
          is_replaced(*brought))
        replaced.push_back(brought);
    clang::Scope* const scope = sema_.getCurScope();
    for (clang::UsingShadowDecl* brought : replaced)
      sema_.HideUsingShadowDecl(scope != nullptr && scope->isDeclScope(brought) ? scope : nullptr,
                                brought);
  }

  bool is_replaced(clang::UsingShadowDecl& brought) const {
    clang::FunctionDecl* const inherited = brought.getTargetDecl()->getAsFunction();
    return inherited != nullptr && is_unmarked(*inherited) &&
           llvm::any_of(brought.getDeclContext()->lookup(brought.getDeclName()),
                        [&](clang::Decl* member) {
                          clang::FunctionDecl* const own = member->getAsFunction();
                          return own != nullptr && is_unmarked(*own) &&
                                 !sema_.IsOverload(own, inherited, /*UseMemberUsingDeclRules=*/true,
                                                   /*ConsiderCudaAttrs=*/false);
                        });
  }

  bool is_amp_;
  clang::FunctionDecl* latest_ = nullptr;
};

} // namespace

std::unique_ptr<parser_hook> keep_unmarked_meaning(clang::Sema& sema, const options& settings) {
  return std::make_unique<meaning_keeper>(sema, settings.is_amp);
}

// With implicit attributes, Clang weighs it against a host function by the usual rules.
void settle_bodiless(clang::FunctionDecl& function) {
  if (!function.isUserProvided() && !function.hasAttr<clang::CUDAHostAttr>() &&
      !function.hasAttr<clang::CUDADeviceAttr>())
    open_to_both_sides(function);
}

} // namespace hcamp::compiler
