/// \file
/// Calls `void main`, `wmain` and `DllMain` from the code that the plugin adds.
#pragma once

#include "utf8.h"

#include <cstdio>
#include <cstdlib>
#include <cwchar>
#include <vector>

namespace hcamp {
namespace msvc {

/// The arguments or the environment, in whichever form the entry point takes them.
class word_list {
public:
  explicit word_list(char** words) : words_(words) {}

  operator char**() const { return words_; }
  operator const char**() const { return const_cast<const char**>(words_); }
  operator const wchar_t**() const { return const_cast<const wchar_t**>(widened()); }
  operator wchar_t**() const { return widened(); }

private:
  /// The copies are never freed, since static destructors may read them.
  wchar_t** widened() const {
    static auto& lists = *new std::vector<std::vector<wchar_t*>>;
    lists.emplace_back();
    for (char** word = words_; *word != nullptr; ++word)
      lists.back().push_back(::wcsdup(widen(*word).c_str()));
    lists.back().push_back(nullptr);
    return lists.back().data();
  }

  char** words_;
};

template <class Result> Result call_entry(Result (*entry)(), int, char**, char**) {
  return entry();
}

template <class Result, class Count, class Words>
Result call_entry(Result (*entry)(Count, Words), int count, char** words, char**) {
  return entry(count, word_list(words));
}

template <class Result, class Count, class Words, class Variables>
Result call_entry(Result (*entry)(Count, Words, Variables), int count, char** words,
                  char** variables) {
  return entry(count, word_list(words), word_list(variables));
}

/// Tells a library's DllMain when the library is loaded and unloaded.
class library_entry {
public:
  using function = int(void* module, unsigned reason, void* reserved);

  explicit library_entry(function& entry) : entry_(entry) {
    if (entry_(this, /*DLL_PROCESS_ATTACH*/ 1, nullptr) == 0) {
      std::fputs("hcamp: a library's DllMain has returned FALSE, so it cannot be loaded.\n",
                 stderr);
      std::exit(EXIT_FAILURE);
    }
  }
  library_entry(const library_entry&) = delete;
  library_entry& operator=(const library_entry&) = delete;
  ~library_entry() { entry_(this, /*DLL_PROCESS_DETACH*/ 0, nullptr); }

private:
  function& entry_;
};

} // namespace msvc
} // namespace hcamp
