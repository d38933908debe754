#include "frontend/msvc/rewrites.h"

#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

namespace hcamp::compiler::msvc {
namespace {

namespace tok = clang::tok;

struct operand {
  std::size_t begin;
  std::size_t end; ///< Of its type.
  bool is_writable_reference;
};

/// An operator, or a constructor that copies.
struct operator_form {
  declaration place;
  std::string owner; ///< The class, if it is a member.
  std::string signature;
  std::vector<operand> operands;
};

class twin_writer {
public:
  explicit twin_writer(token_editor& file) : file_(file), tokens_(file.tokens) {}

  void collect(const declaration& entry, const declaration* record) {
    if (entry.kind == declaration::record)
      for (const declaration& inner : members_of(tokens_, entry))
        collect(inner, &entry);
    if (entry.kind != declaration::function || entry.parameters == 0 || entry.qualifier != 0)
      return;
    operator_form form{entry, {}, {}, operands_of(entry)};
    if (record != nullptr && !entry.is_friend)
      form.owner = file_.text_of(record->name, record->name + 1);
    const bool copies = record != nullptr &&
                        are_alike(tokens_[entry.name], tokens_[record->name]) &&
                        form.operands.size() == 1 && !entry.is_template &&
                        plain_type(form.operands[0]).starts_with(form.owner + ' ');
    if (form.operands.empty() || !(copies || is_operator_on_values(entry)))
      return;
    form.signature = form.owner + ' ' + file_.text_of(entry.name, entry.parameters);
    for (const operand& each : form.operands)
      form.signature += ',' + plain_type(each);
    if (llvm::none_of(form.operands, std::mem_fn(&operand::is_writable_reference)))
      served_.insert(form.signature);
    else
      forms_.push_back(form);
  }

  /// An operator may be declared again, or have an overload that takes temporaries.
  void write_all() {
    for (const operator_form& form : forms_)
      if (served_.insert(form.signature).second)
        for (unsigned temporaries = 1; temporaries < 1U << form.operands.size(); ++temporaries)
          write(form, temporaries);
  }

private:
  bool is_operator_on_values(const declaration& function) const {
    const clang::Token& sign = tokens_[function.name + 1];
    return tokens_[function.name].is(tok::kw_operator) &&
           tok::getPunctuatorSpelling(sign.getKind()) != nullptr &&
           !sign.isOneOf(tok::l_paren, tok::plusplus, tok::minusminus, tok::greatergreater) &&
           tokens_[function.end - 2].isNot(tok::kw_delete);
  }

  std::vector<operand> operands_of(const declaration& function) const {
    std::vector<operand> operands;
    for (const list_item& item : items_in(tokens_, function.parameters)) {
      if (item.parts.empty() || operands.size() == 2)
        return {};
      const std::size_t type_words = tokens_[item.begin].is(tok::kw_const) ? 2 : 1;
      const bool has_name = item.parts.size() > type_words &&
                            tokens_[item.end - 2].isNot(tok::coloncolon) &&
                            tokens_[item.end - 1].is(tok::identifier);
      const std::size_t end = item.end - int{has_name};
      const auto is_const = [&](std::size_t at) { return tokens_[at].is(tok::kw_const); };
      // For a template's own parameter, `T&&` would take more than temporaries.
      const auto is_type = [&](std::size_t at) {
        return end == item.begin + 2 && are_alike(tokens_[at], tokens_[item.begin]);
      };
      operands.push_back({item.begin, end,
                          tokens_[end - 1].is(tok::amp) && llvm::none_of(item.parts, is_const) &&
                              llvm::none_of(llvm::seq(function.begin, function.start), is_type) &&
                              !llvm::StringRef(file_.text_of(item.begin, end)).contains("stream")});
    }
    return operands;
  }

  /// The words of the type that tell overloads apart, each with a space after it.
  std::string plain_type(const operand& each) const {
    std::string words;
    for (const std::size_t at : llvm::seq(each.begin, each.end))
      if (tokens_[at].is(tok::less))
        break;
      else if (!tokens_[at].isOneOf(tok::kw_const, tok::amp, tok::ampamp))
        words += file_.text_of(at, at + 1) + ' ';
    return words;
  }

  /// The twin is a template, so it is no move constructor and costs nothing unless it is used.
  /// Each bit of `temporaries` stands for an operand.
  void write(const operator_form& form, unsigned temporaries) {
    const declaration& function = form.place;
    for (const auto& [position, each] : llvm::enumerate(form.operands))
      if ((temporaries >> position & 1) != 0 && !each.is_writable_reference)
        return;
    const auto copy = [&](std::size_t from, std::size_t to) {
      token_list part = file_.edited(from, to);
      std::erase_if(part, [](const clang::Token& token) {
        return token.isOneOf(tok::kw_virtual, tok::kw_extern, tok::kw_constexpr) ||
               is_name(token, "override") || is_name(token, "final");
      });
      file_.append(function.end - 1, part);
    };
    const auto add = [&](const std::string& code) { file_.append(function.end - 1, code); };
    add(function.is_template ? "" : "template <int = 0>");
    copy(function.begin, function.parameters + 1);
    std::vector<std::string> names;
    for (const auto& [position, each] : llvm::enumerate(form.operands)) {
      const bool is_temporary = (temporaries >> position & 1) != 0;
      names.push_back("__operand" + std::to_string(position));
      add(position == 0 ? "" : ",");
      copy(each.begin, each.end - int{is_temporary});
      add((is_temporary ? "&& " : "") + names.back());
    }
    const std::size_t closer = closer_of(tokens_, function.parameters);
    std::size_t tail = closer;
    while (!tokens_[tail].isOneOf(tok::l_brace, tok::colon, tok::equal, tok::semi, tok::eof))
      ++tail;
    copy(closer, tail);
    const std::string call =
        file_.text_of(function.name, function.parameters) + '(' + llvm::join(names, ",") + ')';
    if (tokens_[function.name].isNot(tok::kw_operator))
      add(':' + call + "{}");
    else if (function.is_friend && names.size() == 2) // A member of that name would hide it.
      add("{ return " + names[0] + file_.text_of(function.name + 1, function.parameters) +
          names[1] + "; }");
    else
      add("{ return " + call + "; }");
  }

  token_editor& file_;
  const token_list& tokens_;
  std::vector<operator_form> forms_;
  llvm::StringSet<> served_;
};

} // namespace

void add_operator_twins(token_editor& file, const outline& declared) {
  twin_writer writer(file);
  for (const declaration* entry : declared.users)
    writer.collect(*entry, nullptr);
  writer.write_all();
}

} // namespace hcamp::compiler::msvc
