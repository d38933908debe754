/// \file
/// Lets hc's unmarked functions call those that are only `[[hc]]`, as they may when a kernel
/// reaches them.
///
/// Clang takes an unmarked function for the host's, and hides the other side from it. So while it
/// works on one, the `[[hc]]` functions are lent to the host's side. One that shares its name with
/// a host function is never lent, or it could change the meaning of valid host code.
#pragma once

namespace clang {
class Sema;
class Token;
} // namespace clang

namespace hcamp::compiler {

class function_lender {
public:
  /// Call before the first declaration is parsed. Sema owns the lender.
  static function_lender& install_in(clang::Sema& sema);

  /// Call on each token.
  virtual void follow_parser(const clang::Token& token) = 0;

protected:
  ~function_lender() = default;
};

} // namespace hcamp::compiler
