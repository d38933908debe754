#include "frontend/rules/captures.h"

#include "frontend/ast/declarations.h"
#include "frontend/messages/diagnostics.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>

namespace hcamp::compiler {
namespace {

/// Keeps compile time and the argument block in bounds.
constexpr std::uint64_t most_object_bytes = std::uint64_t{1} << 20;

clang::SourceLocation place_of(const object_part& part, const launch_site& site) {
  if (part.capture != nullptr)
    return part.capture->getLocation();
  return part.field != nullptr ? part.field->getLocation() : site.location();
}

llvm::StringRef class_name_of(const object_part& part) {
  return part.type.getNonReferenceType()->getAsCXXRecordDecl()->getName();
}

/// The size of the elements of a view or an array, or else 0.
std::uint64_t element_bits(const object_part& part, const clang::ASTContext& context) {
  if (part.kind != part_kind::view && part.kind != part_kind::view_reference &&
      part.kind != part_kind::array_reference)
    return 0;
  const auto* const instance = llvm::cast<clang::ClassTemplateSpecializationDecl>(
      part.type.getNonReferenceType()->getAsCXXRecordDecl());
  return context.getTypeSize(instance->getTemplateArgs()[0].getAsType());
}

/// The outermost class of the standard library within `type` that holds the field, if any.
clang::QualType library_holder(clang::QualType type, const clang::FieldDecl& field,
                               clang::QualType holder = {}) {
  const clang::CXXRecordDecl* const record =
      type.getNonReferenceType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (record == nullptr || !record->isCompleteDefinition())
    return {};
  if (holder.isNull() && record->isInStdNamespace())
    holder = clang::QualType(record->getTypeForDecl(), 0);
  if (record == field.getParent())
    return holder;
  llvm::SmallVector<clang::QualType> parts;
  for (const clang::CXXBaseSpecifier& base : record->bases())
    parts.push_back(base.getType());
  for (const clang::FieldDecl* member : record->fields())
    if (!member->getType()->isReferenceType())
      parts.push_back(member->getType());
  for (const clang::QualType part : parts)
    if (const clang::QualType found = library_holder(part, field, holder); !found.isNull())
      return found;
  return {};
}

/// Without the standard library's private members.
llvm::StringRef users_name(const object_part& part) {
  return llvm::StringRef(part.name).split("._M_").first;
}

/// A use of `this` in a lambda: the member that it names, if any.
struct use_of_this {
  clang::SourceLocation place;
  const clang::ValueDecl* member;
};

void find_uses_of_this(const clang::Stmt* code, std::vector<use_of_this>& uses) {
  if (code == nullptr)
    return;
  const auto* const access = llvm::dyn_cast<clang::MemberExpr>(code);
  if (access != nullptr && llvm::isa<clang::CXXThisExpr>(access->getBase()->IgnoreParenImpCasts()))
    uses.push_back({access->getMemberLoc(), access->getMemberDecl()});
  else if (llvm::isa<clang::CXXThisExpr>(code))
    uses.push_back({code->getBeginLoc(), nullptr});
  else
    for (const clang::Stmt* child : code->children())
      find_uses_of_this(child, uses);
}

class capture_checker {
public:
  capture_checker(const launch_site& site, const options& settings, clang::ASTContext& context)
      : site_(site), settings_(settings), context_(context),
        diagnostics_(context.getDiagnostics()) {}

  void check(const object_part& part) {
    const bool is_indirect = part.kind == part_kind::pointer || part.kind == part_kind::reference;
    if (part.kind == part_kind::view_reference)
      refuse_view_reference(part);
    else if (part.kind == part_kind::array)
      refuse_array_value(part);
    else if (is_indirect && part.field == nullptr && part.capture && part.capture->capturesThis())
      check_this(part);
    else if (is_indirect)
      check_address(part);
    else if (part.kind == part_kind::plain && leads_to_view(part.type))
      error(part, "kernel captures '%0', a union with an array or array_view in it");
  }

private:
  clang::DiagnosticBuilder error(const object_part& part, llvm::StringRef format) {
    clang::DiagnosticBuilder message = report_error(diagnostics_, place_of(part, site_), format);
    message << users_name(part);
    return message;
  }

  void remedy(const object_part& part, llvm::StringRef format) {
    clang::SourceLocation declared = place_of(part, site_);
    if (part.field != nullptr &&
        !context_.getSourceManager().isInSystemHeader(part.field->getLocation()))
      declared = part.field->getLocation();
    else if (part.capture != nullptr && part.capture->capturesVariable())
      declared = part.capture->getCapturedVar()->getLocation();
    report_note(diagnostics_, declared, format) << users_name(part);
  }

  /// The edit of the capture list that captures the variable the other way.
  clang::FixItHint recapture(const object_part& part, bool by_reference) const {
    if (part.capture == nullptr || part.field != nullptr || !part.capture->capturesVariable() ||
        part.type->isArrayType() || part.name.back() == ']')
      return {};
    const std::string name = part.capture->getCapturedVar()->getNameAsString();
    const clang::SourceLocation start =
        part.capture->isExplicit() ? part.capture->getLocation() : part.closure->getLocation();
    if (start.isMacroID())
      return {};
    const clang::SourceManager& sources = context_.getSourceManager();
    const auto after = [&](clang::SourceLocation token) {
      return clang::Lexer::findNextToken(token, sources, context_.getLangOpts());
    };
    if (part.capture->isImplicit()) {
      const std::optional<clang::Token> default_mode = after(start);
      return default_mode ? clang::FixItHint::CreateInsertion(default_mode->getEndLoc(),
                                                              (by_reference ? ", &" : ", ") + name)
                          : clang::FixItHint();
    }
    // Naming a variable in the way that the default captures it is an error of its own.
    const bool repeats_default = !part.capture->getCapturedVar()->isInitCapture() &&
                                 part.closure->getLambdaCaptureDefault() ==
                                     (by_reference ? clang::LCD_ByRef : clang::LCD_ByCopy);
    if (by_reference && !repeats_default)
      return clang::FixItHint::CreateInsertion(start, "&");
    clang::SourceLocation comma;
    clang::SourceLocation ampersand;
    for (auto token = after(part.closure->getLocation()); token && token->getLocation() != start;
         token = after(token->getLocation())) {
      if (token->isOneOf(clang::tok::eof, clang::tok::r_square))
        return {};
      if (token->is(clang::tok::comma))
        comma = token->getLocation();
      ampersand = token->getLocation();
    }
    return repeats_default ? clang::FixItHint::CreateRemoval(clang::SourceRange(comma, start))
                           : clang::FixItHint::CreateReplacement({ampersand, start}, name);
  }

  void refuse_view_reference(const object_part& part) {
    if (settings_.is_permissive && diagnostics_.getIgnoreAllWarnings())
      return;
    report(diagnostics_,
           settings_.is_permissive ? clang::DiagnosticIDs::Warning : clang::DiagnosticIDs::Error,
           place_of(part, site_), "kernel captures %1 '%0' by reference")
        << part.name << class_name_of(part) << recapture(part, false);
    remedy(part,
           "'%0' lives on the host; capture it by value, since copies of a view share its data");
  }

  void refuse_array_value(const object_part& part) {
    error(part, "kernel captures %1 '%0' by value") << class_name_of(part) << recapture(part, true);
    remedy(part, "a copy of '%0' would hold other data; capture it by reference, or capture a view "
                 "of it");
  }

  void check_this(const object_part& part) {
    std::vector<use_of_this> uses;
    find_uses_of_this(part.closure->getLambdaCallOperator()->getBody(), uses);
    if (!settings_.is_amp) {
      // hc may follow `this`, but the runtime cannot find the views behind it.
      std::erase_if(uses, [&](const use_of_this& use) {
        const bool is_data = llvm::isa_and_nonnull<clang::FieldDecl>(use.member);
        return !leads_to_view(is_data ? use.member->getType() : part.type);
      });
      if (uses.empty())
        return;
    }
    const use_of_this first = uses.empty() ? use_of_this{place_of(part, site_), nullptr} : uses[0];
    if (first.member == nullptr) {
      report_error(diagnostics_, first.place, "kernel captures 'this', which points to the host");
      report_note(diagnostics_, first.place, "copy the members that it needs to local variables");
      return;
    }
    report_error(diagnostics_, first.place,
                 "kernel uses the member %0, which captures 'this', a pointer to the host")
        << first.member;
    report_note(diagnostics_, first.member->getLocation(),
                "%select{make %1 static, and pass it what it needs|copy %1 to a local variable "
                "(a reference, if it is an array) before the launch, and use that in the kernel}0")
        << llvm::isa<clang::FieldDecl>(first.member) << first.member;
  }

  /// The container, or other class of the standard library, that the part is in or refers to.
  clang::QualType library_class_of(const object_part& part) const {
    if (part.field != nullptr)
      return library_holder(part.capture != nullptr && part.capture->capturesVariable()
                                ? part.capture->getCapturedVar()->getType()
                                : site_.object_type(),
                            *part.field);
    const clang::CXXRecordDecl* const referred =
        part.type.getNonReferenceType()->getAsCXXRecordDecl();
    const bool is_container =
        referred != nullptr && referred->isInStdNamespace() &&
        !(referred->isCompleteDefinition() && referred->isTriviallyCopyable());
    return is_container ? context_.getRecordType(referred) : clang::QualType();
  }

  void check_address(const object_part& part) {
    const bool is_reference = part.kind == part_kind::reference;
    const bool is_function = part.type->getPointeeType()->isFunctionType();
    if (const clang::QualType holder = library_class_of(part);
        !holder.isNull() && (is_function || (settings_.is_amp && !leads_to_view(part.type)))) {
      error(part, "kernel captures '%0', a %1, which %select{keeps its data on the host|calls "
                  "through a pointer}2")
          << quoted_name(holder, context_) << is_function;
      remedy(part, is_function ? "capture a lambda or a functor itself; declare '%0' with 'auto' "
                                 "or a template parameter"
                               : "make an array_view of the data of '%0' before the launch, and "
                                 "use that in the kernel");
    } else if (is_function) {
      error(part, "kernel %select{captures '%0',|is}1 a pointer to a function")
          << part.name.empty();
      remedy(part, "a kernel cannot call through a pointer; use a lambda or a functor");
    } else if (leads_to_view(part.type)) {
      error(part,
            "kernel reaches an array or array_view through the %select{pointer|reference}1 '%0'")
          << is_reference;
      remedy(part, "capture each view by value and each array by a reference of its own");
    } else if (settings_.is_amp && is_reference) {
      error(part, "kernel captures '%0' by reference") << recapture(part, false);
      remedy(part, "C++ AMP captures only arrays by reference; capture '%0' by value, or wrap it "
                   "in an array_view");
    } else if (settings_.is_amp) {
      error(part, "kernel captures the pointer '%0'");
      remedy(part, "C++ AMP cannot capture pointers; wrap the data in an array_view, or compile "
                   "with -hc");
    }
  }

  const launch_site& site_;
  const options& settings_;
  clang::ASTContext& context_;
  clang::DiagnosticsEngine& diagnostics_;
};

} // namespace

void check_captures(const launch_site& site, const object_layout& layout, const options& settings,
                    clang::ASTContext& context, capture_complaints& given) {
  const auto name_of_most = [&](auto measure) {
    const auto found = std::ranges::max_element(layout.parts, {}, measure);
    return found != layout.parts.end() ? users_name(*found) : "";
  };
  if (layout.bytes > most_object_bytes)
    report_error(context.getDiagnostics(), site.location(),
                 "kernel captures %0 bytes, but the limit is %1; put large data, such as '%2', in "
                 "an array_view")
        << layout.bytes << most_object_bytes << name_of_most(&object_part::bytes);
  if (context.getTypeAlignInChars(site.object_type()).getQuantity() > HCAMP_BLOCK_ALIGNMENT)
    report_error(context.getDiagnostics(), site.location(),
                 "kernel captures a value aligned to more than %0 bytes; put '%1' in an array_view")
        << int{HCAMP_BLOCK_ALIGNMENT}
        << name_of_most([&](const object_part& part) { return context.getTypeAlign(part.type); });

  capture_checker checker(site, settings, context);
  // One complaint for each capture, however many of its members are at fault.
  const clang::LambdaCapture* refused = nullptr;
  for (const object_part& part : layout.parts) {
    const std::pair complaint(place_of(part, site), part.kind);
    if ((part.capture != nullptr && part.capture == refused) || given.contains(complaint))
      continue;
    const clang::DiagnosticErrorTrap trap(context.getDiagnostics());
    checker.check(part);
    if (trap.hasErrorOccurred())
      refused = part.capture;
    if (trap.hasErrorOccurred() || part.kind == part_kind::view_reference)
      given.insert(complaint);
  }
}

void match_captures(const object_layout& host, const clang::ASTContext& host_context,
                    const launch_site& site, kernel_interface& kernel) {
  const clang::ASTContext& context = site.entry().getASTContext();
  const object_layout layout = lay_out(site.object_type(), context);
  llvm::StringMap<const object_part*> host_parts;
  for (const object_part& part : host.parts)
    host_parts[part.key] = &part;

  std::vector<byte_move> moves;
  for (const object_part& part : layout.parts) {
    const object_part* const twin = host_parts.lookup(part.key);
    if (twin != nullptr && twin->bytes == part.bytes &&
        identity_of(twin->type, host_context) == identity_of(part.type, context) &&
        element_bits(*twin, host_context) == element_bits(part, context)) {
      moves.push_back({twin->offset, part.offset, part.bytes});
      continue;
    }
    report_error(context.getDiagnostics(), place_of(part, site),
                 "kernel captures '%0' %select{only|with another type}1 where __HCC_ACCELERATOR__ "
                 "is defined; it must capture it alike in host code")
        << part.name << (twin != nullptr);
  }
  if (layout.bytes > host.bytes ||
      llvm::any_of(moves, [](const byte_move& move) { return move.from != move.to; })) {
    kernel.rearrangement = std::move(moves);
    kernel.rearranged_bytes = static_cast<std::uint32_t>(layout.bytes);
  }
}

} // namespace hcamp::compiler
