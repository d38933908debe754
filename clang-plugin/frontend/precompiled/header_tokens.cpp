#include "frontend/precompiled/header_tokens.h"

#include "frontend/precompiled/attachments.h"
#include "frontend/syntax/scopes.h"

#include <clang/Sema/Sema.h>
#include <llvm/Support/DataExtractor.h>
#include <llvm/Support/EndianStream.h>

namespace hcamp::compiler::precompiled {
namespace {

namespace tok = clang::tok;

constexpr llvm::StringLiteral libc_function = "index";

bool may_be_swizzle(llvm::StringRef name) {
  return name.size() > 1 && name.size() <= 4 &&
         (name.find_first_not_of("xyzw") == name.npos ||
          name.find_first_not_of("rgba") == name.npos);
}

/// The names of system headers become the members of one class, which comes first.
token_list tokens_worth_keeping(const token_list& tokens, const clang::SourceManager& sources,
                                bool keeps_all) {
  const auto plain = [](tok::TokenKind kind) { return make_token(kind, {}); };
  token_list kept = {plain(tok::kw_struct), plain(tok::l_brace)};
  token_list code;
  llvm::DenseSet<std::pair<const clang::IdentifierInfo*, clang::FileID>> listed;
  for (const auto& [token, scope] : llvm::zip(tokens, scopes_of(tokens))) {
    if (token.isAnnotation() || token.is(tok::eof))
      continue;
    const bool is_system = sources.isInSystemHeader(token.getLocation());
    if (keeps_all || !is_system)
      code.push_back(token);
    if (is_system && token.is(tok::identifier) &&
        (is_name(token, libc_function) ||
         (scope == scope_kind::in_class && may_be_swizzle(token.getIdentifierInfo()->getName()))) &&
        listed
            .insert({token.getIdentifierInfo(),
                     sources.getFileID(sources.getExpansionLoc(token.getLocation()))})
            .second)
      kept.insert(kept.end(), {token, plain(tok::semi)});
  }
  kept.insert(kept.end(), {plain(tok::r_brace), plain(tok::semi)});
  llvm::append_range(kept, code);
  return kept;
}

/// Loading moves all of a header's places by the same distance, so they count from the attachment.
token_list read_tokens(const attachment& kept, clang::Preprocessor& preprocessor) {
  const llvm::DataExtractor in(kept.bytes, /*IsLittleEndian=*/true, /*AddressSize=*/0);
  token_list tokens;
  for (std::uint64_t at = 0; in.isValidOffset(at);) {
    const auto kind = static_cast<tok::TokenKind>(in.getU16(&at));
    clang::Token& token =
        tokens.emplace_back(make_token(kind, clang::SourceLocation::getFromRawEncoding(
                                                 kept.place.getRawEncoding() + in.getU32(&at))));
    token.setLength(in.getU32(&at));
    token.setFlag(static_cast<clang::Token::TokenFlags>(in.getU16(&at)));
    if (const llvm::StringRef name = in.getCStrRef(&at); !name.empty())
      token.setIdentifierInfo(preprocessor.getIdentifierInfo(name));
  }
  return tokens;
}

void hide_library_function(llvm::StringRef name, clang::Sema& sema) {
  for (clang::NamedDecl* found :
       sema.Context.getTranslationUnitDecl()->lookup(&sema.Context.Idents.get(name)))
    if (llvm::isa<clang::FunctionDecl>(found) &&
        sema.getSourceManager().isInSystemHeader(found->getLocation()))
      found->clearIdentifierNamespace();
}

void write_tokens(llvm::StringRef name, const token_list& tokens,
                  clang::Preprocessor& preprocessor) {
  const clang::SourceManager& sources = preprocessor.getSourceManager();
  std::string bytes;
  llvm::raw_string_ostream text(bytes);
  llvm::support::endian::Writer out(text, llvm::endianness::little);
  for (const clang::Token& token : tokens) {
    const clang::SourceLocation place = token.getLocation();
    out.write<std::uint16_t>(token.getKind());
    out.write<std::uint32_t>(place.isValid() ? place.getRawEncoding() - sources.getNextLocalOffset()
                                             : 0);
    out.write<std::uint32_t>(token.getLength());
    out.write<std::uint16_t>(token.getFlags());
    if (const clang::IdentifierInfo* const word = token.getIdentifierInfo())
      text << word->getName();
    text << '\0';
  }
  attach(name, bytes, preprocessor);
}

bool has_users_template(const token_list& tokens, const clang::SourceManager& sources) {
  return llvm::any_of(tokens, [&](const clang::Token& token) {
    return token.is(tok::kw_template) && !sources.isInSystemHeader(token.getLocation());
  });
}

} // namespace

void keep_tokens(const token_list& tokens, clang::Preprocessor& preprocessor) {
  const clang::SourceManager& sources = preprocessor.getSourceManager();
  write_tokens("tokens", tokens_worth_keeping(tokens, sources, /*keeps_all=*/false), preprocessor);
  if (preprocessor.getLangOpts().MSVCCompat && preprocessor.getLangOpts().CPlusPlus)
    write_tokens("all_tokens", tokens_worth_keeping(tokens, sources, /*keeps_all=*/true),
                 preprocessor);
}

void with_header_tokens(token_list& tokens, clang::Sema& sema, llvm::function_ref<void()> rewrite) {
  clang::Preprocessor& preprocessor = sema.getPreprocessor();
  std::optional<attachment> kept;
  if (has_users_template(tokens, sema.getSourceManager()))
    kept = find_attachment("all_tokens", preprocessor);
  if (!kept)
    kept = find_attachment("tokens", preprocessor);
  if (!kept)
    return rewrite();
  token_list header = read_tokens(*kept, preprocessor);
  const clang::SourceLocation border = kept->place.getLocWithOffset(1);
  header.push_back(make_token(tok::semi, border));
  const auto library_uses = [](const token_list& list) {
    return llvm::count_if(
        llvm::ArrayRef(list).take_until([](const auto& token) { return token.is(tok::r_brace); }),
        [](const clang::Token& token) { return is_name(token, libc_function); });
  };
  tokens.insert(tokens.begin(), header.begin(), header.end());
  rewrite();
  if (library_uses(tokens) != library_uses(header))
    hide_library_function(libc_function, sema);
  const auto last = llvm::find_if(
      tokens, [&](const clang::Token& token) { return token.getLocation() == border; });
  tokens.erase(tokens.begin(), last + 1);
}

} // namespace hcamp::compiler::precompiled
