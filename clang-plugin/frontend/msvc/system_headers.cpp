#include "frontend/msvc/rewrites.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Regex.h>

namespace hcamp::compiler::msvc {
namespace {

/// glibc declares these unasked, and no inline code of the libraries calls the functions.
constexpr const char* names_free_on_windows =
    "^(u_?(char|short|int|long)|(key|id|timer|mode|pid|uid|register|ssize)_t|timeval|timezone|"
    "daylight|s?random|(init|set)state|[dejlmns]rand48|gamma|signgam|drem|finite|significand|"
    "basename|ffs|bcopy|bzero|select|gettimeofday|getsubopt|strsep|strcasestr|"
    "alarm|brk|crypt|fork|link|nice|optarg|optind|getopt|pause|pipe|truncate|usleep)$";

void free_names(token_editor& file, const outline& declared) {
  const token_list& tokens = file.tokens;
  const llvm::Regex is_free(names_free_on_windows);
  llvm::DenseSet<const clang::IdentifierInfo*> taken;
  for (const declaration* entry : declared.users) {
    if (entry->qualifier != 0 || !declared.is_global(*entry))
      continue;
    for (const std::size_t name :
         llvm::concat<const std::size_t>(entry->names, enumerators_of(tokens, *entry)))
      if (const clang::IdentifierInfo* const word = tokens[name].getIdentifierInfo();
          !declared.is_users(*declared.declarations_of(name).front()) &&
          is_free.match(word->getName()))
        taken.insert(word);
  }
  if (taken.empty())
    return;
  for (const std::size_t at : llvm::seq(tokens.size()))
    if (tokens[at].is(clang::tok::identifier) && taken.contains(tokens[at].getIdentifierInfo()) &&
        !llvm::binary_search(file.users, at))
      file.rename(at, "__glibc_" + file.text_of(at, at + 1));
}

/// The members go into the classes themselves, so that all code agrees on what an ifstream is.
void add_wide_file_names(token_editor& file, const outline& declared) {
  const std::pair<llvm::StringRef, const char*> streams[] = {
      {"basic_filebuf", "in"},
      {"basic_fstream", "in | ios_base::out"},
      {"basic_ifstream", "in"},
      {"basic_ofstream", "out"}};
  for (const declaration& entry : declared.entries)
    for (const auto& [stream, mode] : streams) {
      if (entry.kind != declaration::record || entry.body == 0 ||
          !is_name(file.tokens[entry.name], stream) || declared.is_users(entry))
        continue;
      const char* const head =
          "template <class _Name, ::hcamp::msvc::if_wide_text<_Name>* = nullptr>";
      const std::string parameters =
          llvm::formatv("(const _Name& __name, ios_base::openmode __mode = ios_base::{0})", mode);
      const char* const arguments = "(::hcamp::msvc::narrow(__name), __mode)";
      const bool is_buffer = stream == "basic_filebuf";
      std::string members =
          llvm::formatv("public: {0} {1} open{2} {{ return open{3}; }", head,
                        is_buffer ? "basic_filebuf*" : "void", parameters, arguments);
      if (!is_buffer)
        members +=
            llvm::formatv("{0} explicit {1}{2} : {1}{3} {{}", head, stream, parameters, arguments);
      file.insert(closer_of(file.tokens, entry.body), members);
    }
}

} // namespace

void adapt_system_headers(token_editor& file, const outline& declared) {
  free_names(file, declared);
  add_wide_file_names(file, declared);
}

} // namespace hcamp::compiler::msvc
