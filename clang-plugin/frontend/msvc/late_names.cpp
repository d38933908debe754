#include "frontend/msvc/class_members.h"
#include "frontend/msvc/rewrites.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/SetVector.h>

namespace hcamp::compiler::msvc {
namespace {

namespace tok = clang::tok;

using name_set = llvm::DenseSet<const clang::IdentifierInfo*>;

class hoister {
public:
  hoister(token_editor& file, const outline& declared)
      : file_(file), tokens_(file.tokens), outline_(declared), inherited_(tokens_, declared) {}

  void serve(const declaration& user) {
    for (const declaration* needed : later_names_in(user, user.end)) {
      pending_ = {&user};
      if (llvm::SetVector<const declaration*> steps; plan(*needed, user, steps))
        for (const declaration* step : steps)
          hoist(*step, user, /*is_whole=*/!is_class_template(*step));
      else if (needed->kind == declaration::record && needed->name < needed->body)
        hoist(*needed, user, /*is_whole=*/false);
    }
  }

private:
  /// The declarations after `place` that are the first of a name which `user` mentions.
  llvm::SetVector<const declaration*> later_names_in(const declaration& user, std::size_t place) {
    std::vector<std::size_t> uses;
    name_set own;
    collect(user, user.is_template, uses, own);
    llvm::SetVector<const declaration*> found;
    for (const std::size_t at : uses) {
      const declaration* const first = outline_.declarations_of(at).front();
      if (first->begin >= place && first != &user && !hoisted_.contains(first) &&
          !own.contains(tokens_[at].getIdentifierInfo()) && outline_.is_users(*first))
        found.insert(first);
    }
    return found;
  }

  /// Clang reads the bodies of a template's functions late enough.
  void collect(const declaration& entry, bool is_in_template, std::vector<std::size_t>& uses,
               name_set& own) {
    const bool is_class = entry.kind == declaration::record && entry.body != 0;
    const bool skips_body = is_class || (is_in_template && entry.kind == declaration::function);
    const std::size_t code = entry.bases != 0 && !is_class ? entry.bases : entry.body;
    for (const std::size_t at :
         llvm::seq(entry.begin, skips_body && code != 0 ? code : entry.end)) {
      if (outline_.declarations_of(at).empty() || is_member_of_object(at))
        continue;
      if (follows_type(tokens_, at) && !tokens_[at - 1].isOneOf(tok::star, tok::amp, tok::greater))
        own.insert(tokens_[at].getIdentifierInfo());
      else if (!follows_type(tokens_, at) || entry.kind != declaration::function)
        uses.push_back(at);
    }
    if (!is_class)
      return;
    for (const member_table& table : {own_members(tokens_, entry), inherited_.of(entry, true)})
      for (const auto& known : table)
        own.insert(known.first);
    for (const declaration& inner : members_of(tokens_, entry))
      collect(inner, is_in_template || inner.is_template, uses, own);
  }

  /// Also after the name of a class, unlike after that of a namespace.
  bool is_member_of_object(std::size_t at) const {
    if (tokens_[at - 1].isNot(tok::coloncolon))
      return tokens_[at - 1].isOneOf(tok::period, tok::arrow, tok::kw_template);
    return llvm::none_of(outline_.blocks_around(*outline_.declarations_of(at).front()),
                         [&](std::size_t block) {
                           return are_alike(tokens_[outline_.entries[block].name], tokens_[at - 2]);
                         });
  }

  bool can_move(const declaration& entry) const {
    const auto is_call = [&](std::size_t at) {
      return tokens_[at].is(tok::identifier) && tokens_[at + 1].is(tok::l_paren);
    };
    if (entry.kind == declaration::variable)
      return entry.is_constant && llvm::none_of(llvm::seq(entry.begin, entry.end), is_call);
    return entry.kind == declaration::alias || entry.kind == declaration::enumeration ||
           (entry.kind == declaration::record && entry.names.size() == 1);
  }

  /// Lists what must come before `user` along with `entry`. Gives false if some of it cannot.
  bool plan(const declaration& entry, const declaration& user,
            llvm::SetVector<const declaration*>& steps) {
    if (!can_move(entry) || !pending_.insert(&entry).second)
      return false;
    const declaration head{.begin = entry.begin, .end = entry.start};
    const bool is_possible =
        llvm::all_of(later_names_in(is_class_template(entry) ? head : entry, user.begin),
                     [&](const declaration* needed) { return plan(*needed, user, steps); });
    pending_.erase(&entry);
    steps.insert(&entry);
    return is_possible;
  }

  static bool is_class_template(const declaration& entry) {
    return entry.kind == declaration::record && entry.is_template;
  }

  /// Moves a declaration before `user`, or only announces a class there.
  void hoist(const declaration& entry, const declaration& user, bool is_whole) {
    if (!hoisted_.insert(&entry).second)
      return;
    change_namespace(user, entry, user.begin);
    file_.insert(user.begin, file_.edited(entry.begin, is_whole ? entry.end : entry.name + 1));
    if (is_whole) {
      file_.remove(entry.begin, entry.end);
    } else {
      file_.insert(user.begin, ";");
      if (entry.is_template)
        remove_defaults(file_, entry.begin + 1);
    }
    change_namespace(entry, user, user.begin);
  }

  void change_namespace(const declaration& from, const declaration& to, std::size_t place) {
    if (from.parent == to.parent)
      return;
    file_.insert(place, std::string(outline_.blocks_around(from).size(), '}'));
    for (const std::size_t block : outline_.blocks_around(to))
      file_.insert(place,
                   file_.text_of(outline_.entries[block].begin, outline_.entries[block].body + 1));
  }

  token_editor& file_;
  const token_list& tokens_;
  const outline& outline_;
  inherited_members inherited_;
  llvm::DenseSet<const declaration*> hoisted_;
  llvm::DenseSet<const declaration*> pending_;
};

} // namespace

void hoist_late_names(token_editor& file, const outline& declared) {
  hoister late(file, declared);
  for (const declaration* entry : declared.users)
    if (entry->kind == declaration::record && entry->is_template)
      late.serve(*entry);
}

} // namespace hcamp::compiler::msvc
