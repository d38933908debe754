#include "frontend/msvc/outline.h"

#include "frontend/msvc/brackets.h"
#include "frontend/msvc/linux_code.h"

namespace hcamp::compiler::msvc {
namespace {

namespace tok = clang::tok;

class declaration_reader {
public:
  declaration_reader(const token_list& tokens, std::size_t begin) : tokens_(tokens), at_(begin) {
    result.begin = begin;
    while (is(tok::kw_template) && tokens_[at_ + 1].is(tok::less)) {
      result.is_template = true;
      at_ = end_of_name(tokens_, at_);
    }
    result.start = at_;
    // A pragma, or a label such as `public:`.
    if (tokens_[at_].isAnnotation() && tokens_[at_].isNot(tok::eof))
      ++at_;
    else if (tokens_[at_].isOneOf(tok::kw_public, tok::kw_protected, tok::kw_private) &&
             tokens_[at_ + 1].is(tok::colon))
      at_ += 2;
    else
      while (!is(tok::eof) && !is_closer(tokens_[at_]) && read_part()) {
      }
    result.end = std::max(at_, begin + 1);
  }

  declaration result;

private:
  bool is(tok::TokenKind kind) const { return tokens_[at_].is(kind); }

  void skip() {
    at_ =
        std::min((is_opener(tokens_[at_]) ? closer_of(tokens_, at_) : at_) + 1, tokens_.size() - 1);
  }

  /// Gives false after the last.
  bool read_part() {
    const clang::Token& token = tokens_[at_];
    if (token.is(tok::l_brace))
      return read_braces();
    if (token.is(tok::identifier) && reads_names())
      read_name();
    else if (token.is(tok::kw_operator) && reads_names())
      read_operator();
    else
      read_mark();
    return token.isNot(tok::semi);
  }

  bool reads_names() const { return !is_in_value_ && result.parameters == 0; }

  void read_mark() {
    switch (tokens_[at_].getKind()) {
    case tok::kw_namespace:
      if (at_ == result.start || tokens_[at_ - 1].isNot(tok::kw_using))
        key_ = declaration::block;
      else
        is_in_value_ = true;
      break;
    case tok::kw_class:
    case tok::kw_struct:
    case tok::kw_union:
      key_ = key_ == declaration::enumeration ? key_ : declaration::record;
      break;
    case tok::kw_enum:
      key_ = declaration::enumeration;
      break;
    case tok::kw_typedef:
    case tok::kw_using:
      declares_types_ = true;
      break;
    case tok::kw_static:
      result.is_static = true;
      break;
    case tok::kw_const:
    case tok::kw_constexpr:
      result.is_constant = true;
      break;
    case tok::kw_friend:
      result.is_friend = true;
      break;
    case tok::equal:
      is_in_value_ = true;
      break;
    case tok::comma:
      is_in_value_ = result.bases != 0 && result.body == 0;
      break;
    case tok::colon:
      if (!is_in_value_ && (key_ != declaration::other || result.parameters != 0))
        result.bases = at_;
      is_in_value_ = true;
      break;
    case tok::less:
      at_ = std::max(end_of_angles(tokens_, at_), at_ + 1) - 1;
      break;
    case tok::l_paren: // As in `void (*name)()`.
      if (const std::size_t last = closer_of(tokens_, at_) - 1;
          reads_names() && tokens_[last].is(tok::identifier) && tokens_[last - 1].is(tok::star))
        add_name(last, declaration::variable);
      break;
    default:
      break;
    }
    skip();
  }

  void read_name() {
    const std::size_t name = at_;
    at_ = end_of_name(tokens_, name);
    const bool ends_head = is(tok::l_brace) || is(tok::colon) || is_name(tokens_[at_], "final") ||
                           (is(tok::semi) && !has_type_name_);
    if (is(tok::coloncolon)) {
      qualifier_ = name;
      return;
    }
    if (key_ != declaration::other && result.body == 0 && ends_head) {
      add_name(name, key_);
      at_ += int{is(tok::identifier)};
    } else if (is(tok::l_paren) && tokens_[closer_of(tokens_, at_) + 1].isNot(tok::l_paren)) {
      add_name(name, declaration::function);
      result.parameters = at_;
    } else if (tokens_[at_].isOneOf(tok::semi, tok::comma, tok::equal, tok::l_square, tok::colon,
                                    tok::l_brace, tok::kw___attribute)) {
      add_name(name, declaration::variable);
    }
    has_type_name_ = true;
    qualifier_ = 0;
  }

  void read_operator() {
    result.name = at_;
    result.qualifier = qualifier_;
    result.kind = declaration::function;
    for (skip(), skip(); !tokens_[at_].isOneOf(tok::l_paren, tok::semi, tok::eof);)
      skip();
    result.parameters = is(tok::l_paren) ? at_ : 0;
  }

  void add_name(std::size_t name, declaration::kind_type kind) {
    if (result.names.empty()) {
      result.name = name;
      result.qualifier = qualifier_;
      if (result.body == 0)
        result.kind = declares_types_ && kind != key_ ? declaration::alias : kind;
    }
    result.names.push_back(name);
  }

  bool read_braces() {
    const clang::Token& before = tokens_[at_ == 0 ? 0 : at_ - 1];
    const bool is_function = result.parameters != 0;
    const bool is_block = key_ == declaration::block || before.is(tok::string_literal);
    const bool is_body =
        is_function
            ? result.bases == 0 || is_closer(before) || before.is(tok::ellipsis)
            : is_block || (key_ != declaration::other && (!is_in_value_ || result.bases != 0));
    if (is_body && result.body == 0) {
      result.body = at_;
      is_in_value_ = false;
      if (!is_function)
        result.kind = is_block ? declaration::block : key_;
    }
    skip();
    return !is_body || !(is_function || is_block);
  }

  const token_list& tokens_;
  std::size_t at_;
  declaration::kind_type key_ = declaration::other; ///< What a keyword such as `class` announces.
  std::size_t qualifier_ = 0;
  bool declares_types_ = false;
  bool has_type_name_ = false;
  bool is_in_value_ = false; ///< In an initialiser or a list of bases.
};

std::vector<declaration> declarations_between(const token_list& tokens, std::size_t at,
                                              std::size_t end, bool is_private) {
  std::vector<declaration> found;
  for (; at < end; at = found.back().end) {
    if (tokens[at].isOneOf(tok::kw_public, tok::kw_protected, tok::kw_private))
      is_private = tokens[at].is(tok::kw_private);
    found.push_back(read_declaration(tokens, at));
    found.back().is_private = is_private;
  }
  return found;
}

} // namespace

declaration read_declaration(const token_list& tokens, std::size_t begin) {
  return declaration_reader(tokens, begin).result;
}

std::vector<declaration> members_of(const token_list& tokens, const declaration& scope) {
  if (scope.body == 0)
    return {};
  return declarations_between(tokens, scope.body + 1, closer_of(tokens, scope.body),
                              tokens[scope.start].is(tok::kw_class));
}

std::vector<std::size_t> enumerators_of(const token_list& tokens, const declaration& enumeration) {
  std::vector<std::size_t> names;
  if (enumeration.kind == declaration::enumeration && enumeration.body != 0 &&
      !tokens[enumeration.start + 1].isOneOf(tok::kw_class, tok::kw_struct))
    for (const list_item& item : items_in(tokens, enumeration.body))
      if (tokens[item.begin].is(tok::identifier))
        names.push_back(item.begin);
  return names;
}

bool follows_type(const token_list& tokens, std::size_t at) {
  const auto ends_type = [](const clang::Token& token) {
    return token.isOneOf(tok::identifier, tok::greater, tok::greatergreater, tok::kw_auto,
                         tok::kw_bool, tok::kw_char, tok::kw_double, tok::kw_float, tok::kw_int,
                         tok::kw___int64, tok::kw_long, tok::kw_short, tok::kw_unsigned,
                         tok::kw_void, tok::kw_wchar_t, tok::kw_class, tok::kw_struct,
                         tok::kw_typename, tok::kw_enum, tok::kw_union);
  };
  std::size_t last = at - 1;
  while (last > 0 && tokens[last].isOneOf(tok::star, tok::amp, tok::ampamp, tok::kw_const))
    --last;
  return ends_type(tokens[last]) &&
         tokens[at + 1].isOneOf(tok::equal, tok::semi, tok::comma, tok::colon, tok::l_paren,
                                tok::r_paren, tok::l_square, tok::l_brace, tok::greater);
}

outline::outline(const token_list& tokens, const clang::SourceManager& sources)
    : entries{{.kind = declaration::block, .end = tokens.size()}}, tokens_(tokens),
      sources_(sources) {
  add_members(0);
  for (const declaration& entry : entries) {
    const bool is_using = tokens[entry.start].is(tok::kw_using);
    if (entry.qualifier == 0 || is_using)
      for (const std::size_t name : entry.names)
        by_name_[tokens[name].getIdentifierInfo()].push_back(&entry);
    for (const std::size_t name : enumerators_of(tokens, entry))
      by_name_[tokens[name].getIdentifierInfo()].push_back(&entry);
    if (entry.kind == declaration::block || !is_users(entry))
      continue;
    users.push_back(&entry);
    if (is_using)
      usings_.push_back(entry.start);
  }
}

void outline::add_members(std::size_t block) {
  for (declaration& member : block == 0
                                 ? declarations_between(tokens_, 0, tokens_.size() - 1, false)
                                 : members_of(tokens_, entries[block])) {
    member.parent = block;
    entries.push_back(member);
    if (member.kind == declaration::block)
      add_members(entries.size() - 1);
  }
}

bool outline::is_users(const declaration& entry) const {
  return !is_in_linux_library(tokens_[entry.end - 1].getLocation(), sources_);
}

const declaration& outline::entry_at(std::size_t at) const {
  return *std::prev(
      llvm::partition_point(entries, [&](const declaration& entry) { return entry.begin <= at; }));
}

std::vector<std::size_t> outline::blocks_around(const declaration& entry) const {
  std::vector<std::size_t> blocks;
  for (std::size_t block = entry.parent; block != 0; block = entries[block].parent)
    blocks.insert(blocks.begin(), block);
  return blocks;
}

bool outline::is_global(const declaration& entry) const {
  return llvm::all_of(blocks_around(entry),
                      [&](std::size_t block) { return entries[block].name == 0; });
}

llvm::ArrayRef<const declaration*> outline::declarations_of(std::size_t at) const {
  const auto found = tokens_[at].is(tok::identifier)
                         ? by_name_.find(tokens_[at].getIdentifierInfo())
                         : by_name_.end();
  return found != by_name_.end() ? llvm::ArrayRef(found->second) : std::nullopt;
}

std::vector<const declaration*> outline::class_templates_named(std::size_t at) const {
  std::vector<const declaration*> found;
  for (const declaration* entry : declarations_of(at))
    if (entry->kind == declaration::record && entry->is_template && is_reachable(*entry, at))
      found.push_back(entry);
  return found;
}

/// Letter case is ignored, since `concurrency` is another name of `Concurrency`.
bool outline::is_reachable(const declaration& entry, std::size_t use) const {
  std::size_t home = entry.parent;
  while (home != 0 && (entries[home].name == 0 || tokens_[entries[home].start].is(tok::kw_inline)))
    home = entries[home].parent;
  const auto names_home = [&](std::size_t at) {
    return home != 0 && tokens_[at].is(tok::identifier) &&
           tokens_[at].getIdentifierInfo()->getName().equals_insensitive(
               tokens_[entries[home].name].getIdentifierInfo()->getName());
  };
  if (tokens_[use - 1].is(tok::coloncolon) && tokens_[use - 2].is(tok::identifier))
    return names_home(use - 2);
  const auto brings_in = [&](std::size_t keyword) {
    const std::size_t last = read_declaration(tokens_, keyword).end - 2;
    return names_home(last) ||
           (names_home(last - 2) &&
            is_name(tokens_[last], tokens_[use].getIdentifierInfo()->getName()));
  };
  return home == 0 || llvm::any_of(usings_, brings_in) ||
         llvm::any_of(blocks_around(entry_at(use)),
                      [&](std::size_t block) { return names_home(entries[block].name); });
}

} // namespace hcamp::compiler::msvc
