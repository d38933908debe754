/// \file
/// ATL's objects that turn wide text into narrow text and back.
#pragma once
#pragma hcamp_ignore_user_macros

#include "detail/utf8.h"
#include "windows.h"

namespace hcamp {
namespace msvc {

inline void assign_text(std::string& target, const std::string& text) { target = text; }
inline void assign_text(std::wstring& target, const std::string& text) { target = widen(text); }

template <class Char> class converted_text {
public:
  template <class Other> converted_text(const Other* text, UINT /*code_page*/ = CP_UTF8) {
    assign_text(text_, narrow(text));
  }
  operator Char*() const { return &text_[0]; }

private:
  mutable std::basic_string<Char> text_;
};

} // namespace msvc
} // namespace hcamp

namespace ATL {
using CW2A = hcamp::msvc::converted_text<char>;
using CT2A = CW2A;
using CT2CA = CW2A;
using CA2W = hcamp::msvc::converted_text<wchar_t>;
using CT2W = CA2W;
using CA2T = hcamp::msvc::converted_text<TCHAR>;
using CW2T = CA2T;
} // namespace ATL

using namespace ATL;
