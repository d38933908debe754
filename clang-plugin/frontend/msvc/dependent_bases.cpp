#include "frontend/msvc/class_members.h"
#include "frontend/msvc/rewrites.h"

#include <set>

namespace hcamp::compiler::msvc {
namespace {

namespace tok = clang::tok;

/// Follows a declaration's tokens, and knows which names its parameters and locals hide.
class local_names {
public:
  local_names(const token_list& tokens, std::size_t end) : tokens_(tokens), end_(end) {}

  void pass(std::size_t at) {
    if (is_opener(tokens_[at]))
      open_.push_back(at);
    else if (is_closer(tokens_[at]) && !open_.empty())
      open_.pop_back();
  }

  bool is_outside_brackets() const { return open_.empty(); }

  /// Where tokens leave doubt, the answer is yes.
  bool hides(std::size_t at) {
    std::size_t& hidden_until = hidden_until_[tokens_[at].getIdentifierInfo()];
    if (at >= hidden_until && declares(at)) {
      const auto block = llvm::find_if(llvm::reverse(open_), [&](std::size_t opener) {
        return tokens_[opener].is(tok::l_brace) && !opens_enumeration(opener);
      });
      hidden_until = block != open_.rend() ? closer_of(tokens_, *block) : end_;
    }
    return at < hidden_until;
  }

private:
  bool opens_enumeration(std::size_t brace) const {
    return tokens_[brace - 1].is(tok::kw_enum) || tokens_[brace - 2].is(tok::kw_enum);
  }

  bool declares(std::size_t at) const {
    const clang::Token& before = tokens_[at - 1];
    if (follows_type(tokens_, at) || before.isOneOf(tok::kw_using, tok::kw_goto) ||
        (before.is(tok::coloncolon) && tokens_[at - 3].is(tok::kw_using)))
      return true;
    if (open_.empty())
      return false;
    const std::size_t opener = open_.back();
    const clang::Token& outside = tokens_[opener - 1];
    if (tokens_[opener].is(tok::l_square)) // A lambda's captures, and no subscript.
      return outside.isNot(tok::identifier) && !outside.isOneOf(tok::r_paren, tok::r_square) &&
             before.isOneOf(tok::l_square, tok::comma, tok::amp);
    if (opens_enumeration(opener))
      return before.isOneOf(tok::l_brace, tok::comma);
    // As in `int a, *name;`.
    return (tokens_[opener].is(tok::l_brace) || outside.is(tok::kw_for)) &&
           tokens_[at - (before.isOneOf(tok::star, tok::amp) ? 2 : 1)].is(tok::comma) &&
           tokens_[at + 1].isOneOf(tok::equal, tok::semi, tok::comma, tok::l_paren, tok::l_square,
                                   tok::l_brace);
  }

  const token_list& tokens_;
  std::size_t end_;
  std::vector<std::size_t> open_;
  llvm::DenseMap<const clang::IdentifierInfo*, std::size_t> hidden_until_;
};

class base_name_finder {
public:
  base_name_finder(token_editor& file, const outline& declared)
      : file_(file), tokens_(file.tokens), outline_(declared), inherited_(file.tokens, declared) {}

  void visit(const declaration& entry, bool is_in_template) {
    is_in_template |= entry.is_template;
    if (entry.kind == declaration::record && entry.name != 0)
      visit_class(entry, is_in_template);
    else if (entry.kind == declaration::function && entry.is_template && entry.qualifier != 0)
      visit_definition(entry);
  }

private:
  /// The inherited names that the class does not hide.
  member_table visible_in(const declaration& record) {
    member_table names = inherited_.of(record);
    if (names.empty())
      return names;
    for (const auto& own : own_members(tokens_, record))
      names.erase(own.first);
    names.erase(tokens_[record.name].getIdentifierInfo());
    for (std::size_t at = record.begin; at < record.start; ++at)
      if (tokens_[at].is(tok::identifier))
        names.erase(tokens_[at].getIdentifierInfo());
    return names;
  }

  void visit_class(const declaration& record, bool is_in_template) {
    const member_table names = is_in_template ? visible_in(record) : member_table();
    for (const declaration& entry : members_of(tokens_, record))
      if (entry.kind == declaration::record)
        visit(entry, is_in_template);
      else if (!names.empty() && !entry.is_friend)
        qualify_all(entry, entry.begin, names, record, !entry.is_static);
  }

  void visit_definition(const declaration& function) {
    std::vector<const declaration*> classes = outline_.class_templates_named(function.qualifier);
    std::erase_if(classes, [](const declaration* record) { return record->body == 0; });
    if (classes.size() != 1 || classes.front()->bases == 0 || function.parameters == 0)
      return;
    const member_table own = own_members(tokens_, *classes.front());
    const auto declared = own.find(tokens_[function.name].getIdentifierInfo());
    qualify_all(function, function.parameters, visible_in(*classes.front()), *classes.front(),
                declared == own.end() || declared->second.role != member::shared_value);
  }

  void qualify_all(const declaration& entry, std::size_t from, const member_table& names,
                   const declaration& record, bool has_object) {
    const std::string scope = file_.text_of(record.name, record.name + 1) + "::";
    const bool is_function = entry.kind == declaration::function;
    const std::size_t code = entry.bases != 0 ? entry.bases : entry.body;
    local_names locals(tokens_, entry.end);
    for (std::size_t at = entry.begin; at < entry.end; locals.pass(at++)) {
      const auto found = tokens_[at].is(tok::identifier)
                             ? names.find(tokens_[at].getIdentifierInfo())
                             : names.end();
      if (found == names.end() || locals.hides(at) || at < from ||
          tokens_[at - 1].isOneOf(tok::period, tok::arrow, tok::coloncolon, tok::tilde,
                                  tok::kw_template, tok::kw_operator))
        continue;
      const bool is_in_code = is_function && code != 0 && at > code;
      qualify(at, found->second, scope, has_object && is_in_code,
              is_in_code && locals.is_outside_brackets());
    }
  }

  void qualify(std::size_t at, const member& found, const std::string& scope, bool has_object,
               bool is_initialiser) {
    const clang::Token& next = tokens_[at + 1];
    const char* const keyword = found.place.is_template && next.is(tok::less) ? "template" : "";
    const bool is_type = found.role == member::type ||
                         (found.role == member::base &&
                          (is_initialiser || next.is(tok::coloncolon)) && next.isNot(tok::less));
    if (found.place.is_private && !(is_type && open_to_heirs(found.place)))
      return;
    if (is_type) {
      const bool needs_typename = !is_initialiser && tokens_[at - 1].isNot(tok::kw_typename) &&
                                  tokens_[end_of_name(tokens_, at)].isNot(tok::coloncolon);
      file_.insert(at, (needs_typename ? "typename " : "") + scope + keyword);
    } else if (found.role == member::shared_value) {
      file_.insert(at, scope + keyword);
    } else if (found.role == member::instance_value && has_object) {
      file_.insert(at, std::string("this->") + keyword);
    }
  }

  /// Visual C++ did not check the access to such a type.
  bool open_to_heirs(const declaration& type) {
    if (type.kind != declaration::alias || !outline_.is_users(type))
      return false;
    if (opened_.insert(type.begin).second) {
      file_.insert(type.begin, "protected:");
      file_.append(type.end - 1, "private:");
    }
    return true;
  }

  token_editor& file_;
  const token_list& tokens_;
  const outline& outline_;
  inherited_members inherited_;
  std::set<std::size_t> opened_;
};

} // namespace

void qualify_inherited_names(token_editor& file, const outline& declared) {
  base_name_finder finder(file, declared);
  for (const declaration* entry : declared.users)
    finder.visit(*entry, /*is_in_template=*/false);
}

} // namespace hcamp::compiler::msvc
