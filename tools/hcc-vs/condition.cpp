#include "condition.h"

#include "failure.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SaveAndRestore.h>
#include <llvm/Support/VersionTuple.h>

namespace hcamp::vs {
namespace {

bool is_word_letter(char letter) { return llvm::isAlnum(letter) || letter == '_' || letter == '.'; }

struct condition_reader {
  bool read_all() {
    const bool result = read_alternatives();
    if (!rest.trim().empty())
      throw bad_input("unexpected text '" + rest.trim() + "'");
    return result;
  }

  bool read_alternatives() {
    bool result = read_requirements();
    while (take_word("or")) {
      const llvm::SaveAndRestore only_parse(matters, matters && !result);
      result |= read_requirements();
    }
    return result;
  }

  bool read_requirements() {
    bool result = read_test();
    while (take_word("and")) {
      const llvm::SaveAndRestore only_parse(matters, matters && result);
      result &= read_test();
    }
    return result;
  }

  bool read_test() {
    if (take("!"))
      return !read_test();
    if (take("(")) {
      const bool result = read_alternatives();
      expect(")");
      return result;
    }
    if (take_word("Exists")) {
      const std::string name = read_argument();
      return !name.empty() && exists(locate(folder, name));
    }
    if (take_word("HasTrailingSlash")) {
      const std::string name = read_argument();
      return name.ends_with('/') || name.ends_with('\\');
    }
    const std::string left = read_value();
    for (const llvm::StringRef relation : {"==", "!=", "<=", ">=", "<", ">"})
      if (take(relation))
        return compare(left, relation, read_value());
    const std::string word = llvm::StringRef(left).lower();
    if (matters && !llvm::is_contained({"true", "on", "yes", "false", "off", "no"}, word))
      throw bad_input("'" + left + "' is neither true nor false");
    return llvm::is_contained({"true", "on", "yes"}, word);
  }

  bool compare(llvm::StringRef left, llvm::StringRef relation, llvm::StringRef right) const {
    llvm::VersionTuple a;
    llvm::VersionTuple b;
    const bool are_numbers = !a.tryParse(left) && !b.tryParse(right);
    const bool are_equal = are_numbers ? a == b : left.equals_insensitive(right);
    if (relation == "==" || relation == "!=")
      return are_equal == (relation == "==");
    if (matters && !are_numbers)
      throw bad_input("'" + left + "' and '" + right + "' are not both numbers");
    return are_equal ? relation.ends_with('=') : (a < b) == relation.starts_with('<');
  }

  std::string read_argument() {
    expect("(");
    std::string value = read_value();
    expect(")");
    return llvm::StringRef(value).trim().str();
  }

  std::string read_value() {
    rest = rest.ltrim();
    const bool is_quoted = rest.starts_with('\'');
    std::size_t length = rest.take_while(is_word_letter).size();
    if (is_quoted)
      length = length_of_group(rest);
    else if (rest.starts_with("$(") || rest.starts_with("%("))
      length = 1 + length_of_group(rest.drop_front());
    if (length == 0)
      throw bad_input("a value is missing before '" + rest + "'");
    const llvm::StringRef text = is_quoted ? rest.slice(1, length - 1) : rest.take_front(length);
    rest = rest.drop_front(length);
    return matters ? plain(expand(text, properties, metadata)) : "";
  }

  bool take(llvm::StringRef sign) {
    rest = rest.ltrim();
    return rest.consume_front_insensitive(sign);
  }
  bool take_word(llvm::StringRef word) {
    return rest.ltrim().take_while(is_word_letter).size() == word.size() && take(word);
  }
  void expect(llvm::StringRef sign) {
    if (!take(sign))
      throw bad_input("'" + sign + "' is missing before '" + rest + "'");
  }

  llvm::StringRef rest;
  const path& folder;
  const value_table& properties;
  const value_table* metadata;
  bool matters = true; ///< False once `and` or `or` has its answer.
};

} // namespace

bool holds(llvm::StringRef condition, const path& folder, const value_table& properties,
           const value_table* metadata) {
  return condition.trim().empty() ||
         condition_reader{condition, folder, properties, metadata}.read_all();
}

} // namespace hcamp::vs
