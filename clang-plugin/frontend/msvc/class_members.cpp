#include "frontend/msvc/class_members.h"

#include "frontend/msvc/brackets.h"

namespace hcamp::compiler::msvc {
namespace {

namespace tok = clang::tok;

/// The `B` of `public A::B<T>`.
std::size_t name_of_base(const token_list& tokens, const list_item& base) {
  const auto parts = llvm::reverse(base.parts);
  const auto last =
      llvm::find_if(parts, [&](std::size_t at) { return tokens[at].is(tok::identifier); });
  return last != parts.end() ? *last : 0;
}

} // namespace

member::role_type role_of(const token_list& tokens, const declaration& entry, std::size_t name) {
  if (tokens[entry.start].is(tok::kw_using) && entry.qualifier != 0)
    return tokens[entry.start + 1].is(tok::kw_typename) ? member::type : member::unknown;
  // In `struct { ... } name;` the name is a variable's.
  const bool defines_type =
      entry.kind == declaration::record || entry.kind == declaration::enumeration;
  if (entry.kind == declaration::alias || tokens[entry.start].is(tok::kw_typedef) ||
      (defines_type && (entry.body == 0 || name < entry.body)))
    return member::type;
  return entry.is_static ? member::shared_value : member::instance_value;
}

member_table own_members(const token_list& tokens, const declaration& record) {
  member_table table;
  for (const declaration& entry : members_of(tokens, record)) {
    if (entry.is_friend)
      continue;
    for (const std::size_t name : entry.names) {
      const member found{role_of(tokens, entry, name), entry};
      member& known = table.try_emplace(tokens[name].getIdentifierInfo(), found).first->second;
      known.role = std::max(known.role, found.role);
      known.place.is_template |= entry.is_template;
      known.place.is_private &= entry.is_private;
    }
    for (const std::size_t name : enumerators_of(tokens, entry))
      table.try_emplace(tokens[name].getIdentifierInfo(), member{member::shared_value, entry});
    // The members of a union without a name are the class's.
    if (entry.kind == declaration::record && entry.names.empty())
      for (const auto& inner : own_members(tokens, entry))
        table.insert(inner);
  }
  return table;
}

member_table inherited_members::of(const declaration& record, bool counts_plain_bases) {
  member_table result;
  if (record.bases == 0 || record.body == 0)
    return result;
  for (const list_item& base : items_in(tokens_, record.bases, record.body)) {
    const std::size_t name = name_of_base(tokens_, base);
    std::vector<const declaration*> versions;
    if (name != 0 && tokens_[name + 1].is(tok::less))
      versions = file_.class_templates_named(name);
    else if (name != 0 && counts_plain_bases)
      versions = file_.declarations_of(name).vec();
    std::erase_if(versions, [](const declaration* version) {
      return version->kind != declaration::record || version->body == 0;
    });
    if (versions.empty())
      continue;
    for (const auto& entry : all_of(*versions.front()))
      if (llvm::all_of(versions, [&](const declaration* other) {
            return all_of(*other).contains(entry.first);
          }))
        result.insert(entry);
  }
  return result;
}

const member_table& inherited_members::all_of(const declaration& record) {
  // A template may derive from another instance of itself.
  const auto [known, is_new] = known_.try_emplace(&record);
  if (is_new) {
    member_table table = own_members(tokens_, record);
    if (record.name != 0)
      table.insert_or_assign(tokens_[record.name].getIdentifierInfo(), member{member::base, {}});
    for (const auto& entry : of(record, /*counts_plain_bases=*/true))
      table.insert(entry);
    known->second = std::move(table);
  }
  return known->second;
}

} // namespace hcamp::compiler::msvc
