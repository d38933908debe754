#include "frontend/unmarked/single_marks.h"

#include "frontend/ast/declarations.h"
#include "frontend/syntax/scopes.h"

namespace hcamp::compiler {
namespace {

namespace tok = clang::tok;

enum class written_marks : std::uint8_t { none, kernels, both };

written_marks marks_of(const clang::FunctionDecl& function) {
  if (!is_marked_amp(function))
    return written_marks::none;
  return is_amp_only(function) ? written_marks::kernels : written_marks::both;
}

void set_marks(clang::FunctionDecl& function, written_marks marks) {
  clang::ASTContext& context = function.getASTContext();
  for (clang::FunctionDecl* declaration : function.redecls()) {
    declaration->dropAttrs<clang::CUDAHostAttr, clang::CUDADeviceAttr>();
    if (marks == written_marks::both)
      declaration->addAttr(clang::CUDAHostAttr::Create(context, function.getLocation()));
    if (marks != written_marks::none)
      declaration->addAttr(clang::CUDADeviceAttr::Create(context, function.getLocation()));
  }
}

struct function_head {
  std::size_t name = 0; ///< An identifier, or the keyword `operator`.
  std::size_t parameters = 0;
  written_marks marks = written_marks::none;
  bool is_friend = false;
};

/// Reads the declaration that starts at `at`. Gives none for a function of the host alone.
std::optional<function_head> read_head(const token_list& tokens, std::size_t at) {
  function_head head;
  bool has_host = false;
  bool has_device = false;
  for (int angles = 0; !tokens[at].isOneOf(tok::semi, tok::l_brace, tok::r_brace, tok::eof); ++at) {
    const clang::Token& token = tokens[at];
    has_host |= is_side_attribute(tokens, at, "host");
    has_device |= is_side_attribute(tokens, at, "device");
    head.is_friend |= token.is(tok::kw_friend);
    const bool is_operator = tokens[head.name].is(tok::kw_operator);
    if (head.parameters != 0 && token.is(tok::colon))
      break;
    if (head.parameters == 0 && !is_operator) {
      angles += int{token.is(tok::less)} - int{token.is(tok::greater)} -
                2 * int{token.is(tok::greatergreater)};
      if (angles == 0 && token.is(tok::equal))
        break;
      if (angles == 0 && token.isOneOf(tok::identifier, tok::kw_operator))
        head.name = at;
    }
    if (head.parameters == 0 && head.name != 0 && angles == 0 && token.is(tok::l_paren) &&
        (is_operator ? at > head.name + 1
                     : tokens[at - 1].isOneOf(tok::identifier, tok::greater, tok::greatergreater)))
      head.parameters = at;
    if (is_opener(token))
      at = std::min(closer_of(tokens, at), tokens.size() - 2);
  }
  if (head.parameters == 0 || (has_host && !has_device))
    return std::nullopt;
  if (has_device)
    head.marks = has_host ? written_marks::both : written_marks::kernels;
  return head;
}

class mark_spreader final : public parser_hook {
public:
  mark_spreader(clang::Sema& sema, const token_list& tokens) : parser_hook(sema), tokens_(tokens) {
    const std::vector<scope_kind> scopes = scopes_of(tokens);
    for (std::size_t at = 1; at + 1 < tokens.size(); ++at) {
      if (scopes[at] == scope_kind::other ||
          !tokens[at - 1].isOneOf(tok::semi, tok::l_brace, tok::r_brace) ||
          is_library(tokens[at].getLocation(), sema.getSourceManager()))
        continue;
      const std::optional<function_head> head = read_head(tokens, at);
      if (head && (scopes[at] == scope_kind::in_namespace || head->is_friend))
        heads_[tokens[closer_of(tokens, head->parameters)].getLocation()] = *head;
    }
  }

  void follow_parser(const clang::Token& token) override {
    if (has_left_declarator_)
      settle();
    // By the token after the parameters, the parser has entered the scope that the name has.
    if (closed_head_ != nullptr)
      lend_marks(*closed_head_);
    const auto head = token.is(tok::r_paren) ? heads_.find(token.getLocation()) : heads_.end();
    closed_head_ = head != heads_.end() ? &head->second : nullptr;
    has_left_declarator_ = token.isOneOf(tok::semi, tok::l_brace, tok::colon);
  }

private:
  struct loan {
    clang::FunctionDecl* function;
    written_marks own;
    const clang::FunctionDecl* latest; ///< Its last declaration so far.
  };

  std::vector<clang::FunctionDecl*> namesakes_of(const function_head& head,
                                                 clang::DeclContext& scope) const {
    const clang::IdentifierInfo* const word = tokens_[head.name].getIdentifierInfo();
    const bool is_operator = tokens_[head.name].is(tok::kw_operator);
    std::vector<clang::NamedDecl*> found;
    if (!is_operator)
      llvm::append_range(found, scope.lookup(word));
    std::string symbol;
    for (std::size_t at = head.name + 1; is_operator && at < head.parameters; ++at)
      symbol += sema_.getPreprocessor().getSpelling(tokens_[at]);
    clang::DeclarationNameTable& names = sema_.Context.DeclarationNames;
    for (int kind = clang::OO_None + 1; is_operator && kind < clang::NUM_OVERLOADED_OPERATORS;
         ++kind)
      if (const auto known = static_cast<clang::OverloadedOperatorKind>(kind);
          symbol == clang::getOperatorSpelling(known))
        llvm::append_range(found, scope.lookup(names.getCXXOperatorName(known)));
    if (const auto* const record = llvm::dyn_cast<clang::CXXRecordDecl>(&scope)) {
      if (is_operator && found.empty())
        found.assign(record->conversion_begin(), record->conversion_end());
      if (word == record->getIdentifier() && tokens_[head.name - 1].isNot(tok::tilde))
        llvm::append_range(
            found, scope.lookup(names.getCXXConstructorName(
                       sema_.Context.getCanonicalType(sema_.Context.getTypeDeclType(record)))));
    }
    std::vector<clang::FunctionDecl*> functions;
    for (clang::NamedDecl* declaration : found)
      if (clang::FunctionDecl* const function = declaration->getAsFunction();
          function != nullptr && function->isUserProvided() && !function->isImplicit() &&
          !is_marked_cpu_only(*function))
        functions.push_back(function);
    return functions;
  }

  void lend_marks(const function_head& head) {
    clang::DeclContext& scope = head.is_friend ? *sema_.CurContext->getEnclosingNamespaceContext()
                                               : *sema_.CurContext->getRedeclContext();
    if (scope.isFunctionOrMethod())
      return;
    const std::vector<clang::FunctionDecl*> namesakes = namesakes_of(head, scope);
    const bool may_be_overload = !scope.isRecord() || llvm::any_of(namesakes, [&](const auto* old) {
      return marks_of(*old) == head.marks;
    });
    lent_ = head.marks;
    for (clang::FunctionDecl* function : namesakes) {
      const written_marks own = marks_of(*function);
      if ((own == written_marks::none) == (lent_ == written_marks::none) ||
          (std::max(own, lent_) == written_marks::kernels && may_be_overload))
        continue;
      loans_.push_back({function, own, function->getMostRecentDecl()});
      for_instances(*function, [&](clang::FunctionDecl& instance) {
        if (marks_of(instance) == own)
          loans_.push_back({&instance, own, instance.getMostRecentDecl()});
      });
    }
    for (const loan& given : loans_)
      set_marks(*given.function, lent_);
  }

  /// A function that has been declared again keeps the marks that either declaration has.
  void settle() {
    for (const loan& given : loans_) {
      const bool is_redeclared = given.function->getMostRecentDecl() != given.latest;
      const written_marks marks = is_redeclared ? std::max(given.own, lent_) : given.own;
      set_marks(*given.function, marks);
      // The declaration may have specialised the template. Earlier instances have their own loans.
      for_instances(*given.function, [&](clang::FunctionDecl& instance) {
        if (marks_of(instance) == lent_)
          set_marks(instance,
                    instance.getPreviousDecl() != nullptr ? std::max(marks, lent_) : marks);
      });
    }
    loans_.clear();
  }

  static void for_instances(const clang::FunctionDecl& function,
                            llvm::function_ref<void(clang::FunctionDecl&)> visit) {
    if (const clang::FunctionTemplateDecl* const pattern = function.getDescribedFunctionTemplate())
      for (clang::FunctionDecl* instance : pattern->specializations())
        visit(*instance);
  }

  const token_list& tokens_;
  llvm::DenseMap<clang::SourceLocation, function_head> heads_; ///< By the `)` of the parameters.
  const function_head* closed_head_ = nullptr;
  bool has_left_declarator_ = false;
  std::vector<loan> loans_;
  written_marks lent_ = written_marks::none;
};

} // namespace

std::unique_ptr<parser_hook> spread_single_marks(clang::Sema& sema, const token_list& tokens) {
  return std::make_unique<mark_spreader>(sema, tokens);
}

} // namespace hcamp::compiler
