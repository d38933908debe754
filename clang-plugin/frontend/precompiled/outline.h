/// \file
/// Lets both passes work on a file with a precompiled header without loading all that it declares.
///
/// The header's own code is checked when it is precompiled. It lists the declarations that a pass
/// must hear of even if the file never names them, and only those are loaded ahead.
#pragma once

#include "frontend/ast/survey.h"

#include <llvm/ADT/SetVector.h>

namespace clang {
class ASTConsumer;
class CompilerInstance;
} // namespace clang

namespace hcamp::compiler::precompiled {

/// Call once the header is parsed.
void write_outline(clang::CompilerInstance& compiler, const survey& code);

/// Tells the consumer and the context's listener of the listed declarations, as the parser did.
void replay_outline(clang::CompilerInstance& compiler, clang::ASTConsumer& consumer);

/// Keeps walks of the AST to what the file has added to the header.
class additions {
public:
  /// Call for each declaration that the consumer is handed.
  void note(clang::Decl& declaration);
  /// Call once the file is parsed. After an error walks see everything, for messages to name.
  void limit_walks(clang::CompilerInstance& compiler) const;

private:
  llvm::SetVector<clang::Decl*> from_header_; ///< Instances of its templates, and its definitions.
};

} // namespace hcamp::compiler::precompiled
