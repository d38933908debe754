#include "frontend/msvc/class_members.h"
#include "frontend/msvc/rewrites.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/Sequence.h>

namespace hcamp::compiler::msvc {
namespace {

namespace tok = clang::tok;

/// What each name of a member is used for, in all the classes of a file together.
class name_census {
public:
  name_census(const token_list& tokens, const outline& declared) : tokens_(tokens) {
    for (const declaration& entry : declared.entries)
      count(entry);
  }

  bool is_only_a_type(std::size_t at) const {
    const clang::IdentifierInfo* const name = tokens_[at].getIdentifierInfo();
    const bool may_be_function = !tokens_[at + 1].isOneOf(tok::greater, tok::greatergreater);
    return types_.contains(name) && !others_.contains(name) &&
           !(may_be_function && functions_.contains(name));
  }

private:
  void count(const declaration& scope) {
    if (scope.kind == declaration::enumeration && scope.body != 0)
      for (const list_item& item : items_in(tokens_, scope.body))
        if (tokens_[item.begin].is(tok::identifier))
          others_.insert(tokens_[item.begin].getIdentifierInfo());
    if (scope.kind != declaration::record)
      return;
    for (const declaration& entry : members_of(tokens_, scope)) {
      count(entry);
      for (const std::size_t name : entry.names) {
        const member::role_type role = role_of(tokens_, entry, name);
        if (role == member::unknown || entry.is_friend ||
            are_alike(tokens_[name], tokens_[scope.name]))
          continue;
        (entry.kind == declaration::function          ? functions_
         : role == member::type && !entry.is_template ? types_
                                                      : others_)
            .insert(tokens_[name].getIdentifierInfo());
      }
    }
  }

  const token_list& tokens_;
  llvm::DenseSet<const clang::IdentifierInfo*> types_, others_, functions_;
};

class typename_writer {
public:
  typename_writer(token_editor& file, const outline& declared)
      : file_(file), tokens_(file.tokens), outline_(declared) {}

  /// `typename` is right before any qualified name of a type, whether or not it is dependent.
  void visit(std::size_t first) {
    std::size_t last = first;
    while (tokens_[last].is(tok::identifier)) {
      const std::size_t next =
          tokens_[last + 1].is(tok::less) ? end_of_angles(tokens_, last + 1) : last + 1;
      if (next == 0 || tokens_[next].isNot(tok::coloncolon))
        break;
      last = next + 1;
    }
    if (last == first || tokens_[last].isNot(tok::identifier) || last + 3 >= tokens_.size() ||
        !(starts_declaration(first, last) || is_type_in_template(first, last)))
      return;
    file_.insert(first, "typename");
    if (last == first + 2 && asks_iterator(first)) {
      file_.insert(first, "::hcamp::msvc::as_class<");
      file_.append(first, ">");
    }
  }

private:
  /// `A<T>::b c` can only declare `c`.
  bool starts_declaration(std::size_t first, std::size_t last) const {
    const clang::Token& before = tokens_[first - 1];
    const bool starts_statement =
        before.isOneOf(tok::semi, tok::l_brace, tok::r_brace, tok::kw_const) ||
        tokens_[first - 2].is(tok::kw_for);
    const bool declares_reference =
        starts_statement && tokens_[last + 1].isOneOf(tok::amp, tok::star) &&
        tokens_[last + 2].is(tok::identifier) && tokens_[last + 3].isOneOf(tok::equal, tok::colon);
    return (starts_statement || before.isOneOf(tok::l_paren, tok::comma, tok::kw_typedef)) &&
           (tokens_[last + 1].is(tok::identifier) || declares_reference);
  }

  /// A cast, a template argument or a construction.
  bool is_type_in_template(std::size_t first, std::size_t last) {
    const clang::Token& before = tokens_[first - 1];
    const bool may_be_type = before.isOneOf(tok::less, tok::comma, tok::l_paren, tok::equal,
                                            tok::kw_return, tok::kw_new, tok::kw_const, tok::plus,
                                            tok::minus, tok::slash, tok::equalequal, tok::question);
    const declaration& holder = outline_.entry_at(first);
    if (!may_be_type || !holder.is_template || tokens_[last + 1].is(tok::less) ||
        !outline_.declarations_of(last - 2).empty() ||
        (before.is(tok::comma) && is_in_bases(holder, first)))
      return false;
    if (!census_)
      census_.emplace(tokens_, outline_);
    return census_->is_only_a_type(last);
  }

  /// Whether a base class or a member initialiser starts here, which takes no `typename`.
  bool is_in_bases(const declaration& entry, std::size_t at) const {
    if (entry.bases != 0 && entry.bases < at && at < entry.body)
      return llvm::is_contained(llvm::map_range(items_in(tokens_, entry.bases, entry.body),
                                                std::mem_fn(&list_item::begin)),
                                at);
    return entry.kind == declaration::record &&
           llvm::any_of(members_of(tokens_, entry), [&](const declaration& inner) {
             return inner.contains(at) && is_in_bases(inner, at);
           });
  }

  /// Every iterator of Visual C++'s was a class, so templates asked it for what a pointer lacks.
  bool asks_iterator(std::size_t name) const {
    const auto is_member = [&](llvm::StringRef word) { return is_name(tokens_[name + 2], word); };
    return llvm::any_of(std::array{"value_type", "difference_type", "reference"}, is_member) &&
           llvm::any_of(llvm::seq(outline_.entry_at(name).begin, name), [&](std::size_t at) {
             return are_alike(tokens_[at + 1], tokens_[name]) &&
                    tokens_[at].isOneOf(tok::kw_class, tok::kw_typename) &&
                    tokens_[at + 2].isOneOf(tok::comma, tok::greater);
           });
  }

  token_editor& file_;
  const token_list& tokens_;
  const outline& outline_;
  std::optional<name_census> census_;
};

} // namespace

void add_typenames(token_editor& file, const outline& declared) {
  typename_writer writer(file, declared);
  for (const std::size_t at : file.users)
    writer.visit(at);
}

} // namespace hcamp::compiler::msvc
