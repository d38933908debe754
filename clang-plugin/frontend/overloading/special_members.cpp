#include "frontend/overloading/special_members.h"

#include "frontend/ast/declarations.h"
#include "frontend/overloading/unmarked_code.h"

#include <clang/Sema/Sema.h>
#include <llvm/Support/SaveAndRestore.h>

namespace hcamp::compiler {
namespace {

using member_kind = clang::CXXSpecialMemberKind;

bool has_amp_only_special_member(const clang::CXXRecordDecl* record) {
  return llvm::any_of(record->methods(), [](const clang::CXXMethodDecl* method) {
    return is_amp_only(*method) && (llvm::isa<clang::CXXConstructorDecl>(method) ||
                                    method->getOverloadedOperator() == clang::OO_Equal);
  });
}

/// The classes whose special members those of `record` call.
llvm::SmallVector<clang::CXXRecordDecl*> subobjects_of(const clang::CXXRecordDecl& record,
                                                       bool skips_initialised = false) {
  llvm::SmallVector<clang::CXXRecordDecl*> classes;
  for (const clang::CXXBaseSpecifier& base : record.bases())
    classes.push_back(base.getType()->getAsCXXRecordDecl());
  for (const clang::FieldDecl* field : record.fields())
    if (!skips_initialised || !field->hasInClassInitializer())
      classes.push_back(field->getType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl());
  llvm::erase_if(classes, [](const clang::CXXRecordDecl* inner) {
    return inner == nullptr || !inner->isCompleteDefinition() || inner->isInvalidDecl();
  });
  return classes;
}

/// Clang remembers the first answer to each of these questions, so both passes ask as the host.
void look_up_special_members(clang::Sema& sema, clang::CXXRecordDecl* record) {
  auto& language = const_cast<clang::LangOptions&>(sema.getLangOpts());
  const bool is_kernel_pass = language.CUDAIsDevice;
  language.CUDAIsDevice = false;
  sema.LookupDefaultConstructor(record);
  for (const unsigned qualifiers : {0U, unsigned{clang::Qualifiers::Const}}) {
    sema.LookupCopyingConstructor(record, qualifiers);
    sema.LookupMovingConstructor(record, qualifiers);
    sema.LookupCopyingAssignment(record, qualifiers, /*RValueThis=*/false, /*ThisQuals=*/0);
    sema.LookupMovingAssignment(record, qualifiers, /*RValueThis=*/false, /*ThisQuals=*/0);
  }
  language.CUDAIsDevice = is_kernel_pass;
}

class restriction_inference {
public:
  restriction_inference(clang::Sema& sema, const options& settings)
      : sema_(sema), settings_(settings) {}

  void settle(clang::CXXMethodDecl& member) const {
    const member_kind kind = sema_.getSpecialMember(&member);
    if (kind == member_kind::Invalid || kind == member_kind::Destructor || !member.isDefaulted() ||
        is_marked_amp(member) || is_marked_cpu_only(member))
      return;
    const auto is_served = [&](side where) {
      return llvm::all_of(
          subobjects_of(*member.getParent(), kind == member_kind::DefaultConstructor),
          [&](clang::CXXRecordDecl* inner) { return serves(*inner, member, where); });
    };
    const bool has_cpu = is_served(side::cpu);
    const bool has_amp = is_served(side::amp);
    if (!has_cpu && !has_amp)
      return;
    const bool had_conflict = member.hasAttr<clang::CUDAInvalidTargetAttr>();
    member.dropAttrs<clang::CUDAHostAttr, clang::CUDADeviceAttr, clang::CUDAInvalidTargetAttr>();
    if (has_cpu)
      member.addAttr(clang::CUDAHostAttr::CreateImplicit(sema_.Context));
    if (has_amp)
      member.addAttr(clang::CUDADeviceAttr::CreateImplicit(sema_.Context));
    if (had_conflict) {
      auto& language = const_cast<clang::LangOptions&>(sema_.getLangOpts());
      const llvm::SaveAndRestore with_sides(language);
      language.CUDA = false;
      member.setDeletedAsWritten(sema_.ShouldDeleteSpecialMember(&member, kind));
    }
  }

private:
  /// Whether `inner` has a member on that side for `outer` to call, or none on either.
  bool serves(clang::CXXRecordDecl& inner, const clang::CXXMethodDecl& outer, side where) const {
    sema_.ForceDeclarationOfImplicitMembers(&inner);
    bool has_candidate = false;
    for (const clang::CXXMethodDecl* candidate : inner.methods()) {
      if (candidate->isDeleted() || !can_stand_in(*candidate, outer))
        continue;
      has_candidate = true;
      if (runs_on(where, *candidate) ||
          (!settings_.is_amp && !is_marked_amp(*candidate) && !is_marked_cpu_only(*candidate)))
        return true;
    }
    return !has_candidate;
  }

  bool can_stand_in(const clang::CXXMethodDecl& inner, const clang::CXXMethodDecl& outer) const {
    const member_kind offered = sema_.getSpecialMember(&inner);
    const member_kind wanted = sema_.getSpecialMember(&outer);
    return offered == wanted ||
           (offered == member_kind::CopyConstructor && wanted == member_kind::MoveConstructor) ||
           (offered == member_kind::CopyAssignment && wanted == member_kind::MoveAssignment);
  }

  clang::Sema& sema_;
  const options& settings_;
};

} // namespace

void settle_special_members(clang::Sema& sema, clang::TagDecl& declaration,
                            const options& settings) {
  auto* const record = llvm::dyn_cast<clang::CXXRecordDecl>(&declaration);
  if (record == nullptr || record->isDependentContext() || record->isInvalidDecl())
    return;
  const clang::Sema::ContextRAII outside_functions(sema, record);
  if (llvm::any_of(subobjects_of(*record), has_amp_only_special_member)) {
    sema.ForceDeclarationOfImplicitMembers(record);
    const restriction_inference inference(sema, settings);
    for (clang::CXXMethodDecl* member : record->methods())
      inference.settle(*member);
  }
  if (has_amp_only_special_member(record))
    look_up_special_members(sema, record);
  if (settings.is_amp && sema.getLangOpts().CUDA)
    for (clang::Decl* member : record->decls())
      if (clang::FunctionDecl* const function = member->getAsFunction();
          function != nullptr && !function->isImplicit())
        settle_bodiless(*function);
}

} // namespace hcamp::compiler
