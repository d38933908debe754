#include "frontend/msvc/rewrites.h"

#include <llvm/ADT/Sequence.h>

namespace hcamp::compiler::msvc {
namespace {

namespace tok = clang::tok;

/// The type of a template parameter in one spelling, or nothing if it is not plainly an integer.
std::string integer_type_of(const token_editor& file, const list_item& parameter) {
  const token_list& tokens = file.tokens;
  std::string words;
  for (const std::size_t at : llvm::seq(parameter.begin, start_of_default(tokens, parameter)))
    if (is_name(tokens[at], "size_t"))
      return "::size_t";
    else if (is_integer_word(tokens[at]))
      words += file.text_of(at, at + 1) + ' ';
    else if (!tokens[at].isOneOf(tok::identifier, tok::coloncolon, tok::kw_const))
      return "";
  return words == "unsigned int " ? "unsigned " : words;
}

/// Gives a parameter the type of those that it is deduced from, and casts its other uses back.
class parameter_retyper {
public:
  parameter_retyper(token_editor& file, const outline& declared, const declaration& entry,
                    const list_item& parameter)
      : file_(file), tokens_(file.tokens), outline_(declared), entry_(entry), parameter_(parameter),
        name_(start_of_default(tokens_, parameter) - 1) {}

  void run() {
    if (name_ <= parameter_.begin || tokens_[name_].isNot(tok::identifier) ||
        !tokens_[name_ - 1].isOneOf(tok::identifier, tok::kw_int, tok::kw_unsigned, tok::kw_long,
                                    tok::kw_short, tok::kw___int64))
      return;
    if (entry_.qualifier != 0)
      search(entry_.qualifier, entry_.name, /*counts_qualifiers=*/true);
    if (entry_.kind == declaration::record)
      search(entry_.name, end_of_name(tokens_, entry_.name), /*counts_qualifiers=*/false);
    else if (entry_.parameters != 0)
      search(entry_.parameters, closer_of(tokens_, entry_.parameters), /*counts_qualifiers=*/false);
    if (wanted_.empty() || !llvm::all_equal(wanted_) || wanted_.front().empty() ||
        wanted_.front() == integer_type_of(file_, parameter_))
      return;
    const std::string written = file_.text_of(parameter_.begin, name_);
    for (const std::size_t at : llvm::seq(name_ + 1, entry_.end))
      if (is_use(at) && !llvm::is_contained(deduced_, at)) {
        file_.insert(at, "((" + written + ")");
        file_.append(at, ")");
      }
    file_.remove(parameter_.begin, name_);
    file_.insert(name_, wanted_.front());
  }

private:
  bool is_use(std::size_t at) const {
    return are_alike(tokens_[at], tokens_[name_]) &&
           !tokens_[at - 1].isOneOf(tok::period, tok::arrow, tok::coloncolon);
  }

  void search(std::size_t begin, std::size_t end, bool counts_qualifiers) {
    for (const std::size_t at : llvm::seq(begin, end)) {
      // The length of an array is deduced as any integer.
      if (is_use(at) && tokens_[at - 1].is(tok::l_square) && tokens_[at + 1].is(tok::r_square))
        deduced_.push_back(at);
      if (tokens_[at].isNot(tok::identifier) || tokens_[at + 1].isNot(tok::less) ||
          (!counts_qualifiers && tokens_[end_of_name(tokens_, at)].is(tok::coloncolon)))
        continue;
      for (const auto& [position, argument] : llvm::enumerate(items_in(tokens_, at + 1)))
        if (argument.parts.size() == 1 && is_use(argument.begin)) {
          deduced_.push_back(argument.begin);
          wanted_.push_back(type_at(at, position));
        }
    }
  }

  /// Gives nothing unless the template at `name` is known beyond doubt.
  std::string type_at(std::size_t name, std::size_t position) const {
    std::vector<std::string> types;
    for (const declaration* version : outline_.class_templates_named(name)) {
      const std::vector<list_item> parameters = items_in(tokens_, version->begin + 1);
      if (tokens_[version->name + 1].isNot(tok::less))
        types.push_back(position < parameters.size() ? integer_type_of(file_, parameters[position])
                                                     : "");
    }
    return !types.empty() && llvm::all_equal(types) ? types.front() : "";
  }

  token_editor& file_;
  const token_list& tokens_;
  const outline& outline_;
  const declaration& entry_;
  const list_item& parameter_;
  std::size_t name_;
  std::vector<std::size_t> deduced_;
  std::vector<std::string> wanted_;
};

} // namespace

void remove_defaults(token_editor& file, std::size_t head) {
  const token_list& tokens = file.tokens;
  for (const list_item& parameter : items_in(tokens, head)) {
    const std::size_t equal = start_of_default(tokens, parameter);
    if (equal != parameter.end && tokens[parameter.end].is(tok::greatergreater))
      file.tokens[parameter.end].setKind(tok::greater);
    file.remove(equal, parameter.end);
  }
}

void rewrite_template_parameters(token_editor& file, const outline& declared) {
  const token_list& tokens = file.tokens;
  for (const std::size_t at : file.users) {
    if (tokens[at].isNot(tok::kw_template) || tokens[at + 1].isNot(tok::less) ||
        tokens[at - 1].isOneOf(tok::less, tok::comma))
      continue;
    const declaration entry = read_declaration(tokens, at);
    if (entry.name == 0)
      continue;
    for (const list_item& parameter : items_in(tokens, at + 1))
      parameter_retyper(file, declared, entry, parameter).run();
    const bool is_member = entry.qualifier != 0 && tokens[entry.qualifier + 1].is(tok::less);
    const bool is_specialisation =
        entry.kind == declaration::record && tokens[entry.name + 1].is(tok::less);
    if (is_member || is_specialisation)
      remove_defaults(file, at + 1);
  }
}

} // namespace hcamp::compiler::msvc
