#include "frontend/messages/mistakes.h"

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

namespace hcamp::compiler {
namespace {

enum class applies : std::uint8_t { anywhere, in_kernels, in_amp, in_hc };

/// The pattern is for the error's text, then `[CODE]` for each range that it marks, and then a line
/// `FILE: TEXT` for each note. In the remedy, {0} and {1} are the ranges' code, and {2} is the
/// pattern's first group. The first mistake that fits counts.
struct mistake {
  applies where;
  llvm::StringLiteral pattern;
  const char* remedy;
};

#define INDEX_TYPE "'(const )?(Concurrency::|hc::)?index<"

constexpr mistake known_mistakes[] = {
    {applies::anywhere,
     "^no matching function for call to 'parallel_for_each'.*parallel_for_each.h",
     "a launch takes an extent or a tiled_extent, such as 'view.get_extent()' or 'extent<1>(n)', "
     "and then the kernel"},
    {applies::in_amp, "^no matching member function for call to 'tile'.*extent.h",
     "give one to three constants, as in 'tile<16, 16>()'; hc also takes sizes at run time"},
    {applies::in_hc, "^no matching member function for call to 'tile'.*extent.h",
     "in hc the sizes are arguments, as in 'tile(16, 16)', and a kernel takes 'tiled_index<rank>'"},
    {applies::in_amp, "^member reference base type 'void'[^\n]*parallel_for_each",
     "a launch of C++ AMP gives no future; call 'synchronize' on a view, or 'wait' on the "
     "accelerator_view"},
    {applies::anywhere, "^no viable overloaded operator\\[\\].*\narray(_view)?.h:",
     "'{0}' takes an index of its own rank; for integers, write '{0}(i, j)' with one for each "
     "dimension"},
    {applies::in_kernels, "^no viable overloaded operator\\[\\] for type '[^']*[]*]'",
     "'{0}' takes an integer; for a component of an index, write '{1}[0]'"},
    {applies::anywhere, "^no viable overloaded '='[^\n]*]].*\narray_view.h:",
     "'{0}' is a view, since one integer picks a row; give one for each dimension"},
    {applies::anywhere,
     "^(assigning to .* from incompatible type|no viable conversion from) " INDEX_TYPE "[^\n]*\\[",
     "'{0}' holds one integer for each dimension; write '{0}[0]' for the first"},
    {applies::anywhere, "^invalid operands to binary expression \\(" INDEX_TYPE,
     "'{0}' holds one integer for each dimension; write '{0}[0]' for the first"},
    {applies::anywhere, "^invalid operands to binary expression [^\n]* and " INDEX_TYPE,
     "'{1}' holds one integer for each dimension; write '{1}[0]' for the first"},
    {applies::anywhere, "^no member named '(global|local|tile|tile_origin|barrier)' in " INDEX_TYPE,
     "only a tiled_index has '{2}'; launch over a tiled_extent, which an extent's 'tile' gives"},
    {applies::in_kernels, "^cannot assign to a variable captured by copy",
     "each thread has its own copy of '{0}'; put results in an array_view, and add to a shared "
     "one with 'atomic_fetch_add'"},
    {applies::anywhere, "^cannot assign to return value.*\narray(_view)?.h:",
     "'{0}' is read-only; remove 'const' from the view's element type, or from the array"},
    {applies::anywhere,
     "^no matching constructor for initialization of [^\n]*array_view<.*\narray_view.h:",
     "give an extent or one length for each dimension, and then data of the view's own element "
     "type; const data needs 'array_view<const T>'"},
    {applies::anywhere, "^no matching function for call to '(atomic_[a-z_]*)'.*\natomics.h:",
     "'{2}' takes the address of a number that may be written, as in '&view[i]'"},
    {applies::anywhere,
     "^no member named '(size|length|count)' in '(Concurrency|hc)::array(_view)?<",
     "'{0}.get_extent().size()' gives the number of elements"},
    {applies::anywhere,
     "^(invalid range expression of type|no member named '(begin|end)' in) "
     "[^\n]*(array_view|Concurrency::array|hc::array)<",
     "arrays and views have no iterators; loop over the extent, or use 'data()' for rank 1"},
    {applies::in_kernels, "^invalid operands to binary expression \\([^)]*basic_ostream<",
     "'{0}' lives on the host; write the values to an array_view, and print them after the launch"},
    {applies::in_kernels,
     "^use of undeclared identifier "
     "'(threadIdx|blockIdx|blockDim|gridDim|get_(global|local|group)_id)'",
     "in place of '{2}', use the kernel's index; a tiled_index has 'global', 'local' and 'tile'"},
    {applies::in_kernels, "^use of undeclared identifier '(__syncthreads|barrier)'",
     "in place of '{2}', call 'barrier.wait()' on the kernel's tiled_index"},
    {applies::in_kernels, "^[^\n]*(type name|undeclared identifier) '__(shared__|local)'",
     "a tile's shared variables are declared 'tile_static'"},
    {applies::in_amp, "^(use of undeclared identifier|no member named) '(fast|precise)_math'",
     "include <amp_math.h>, which declares it in 'concurrency'"},
    {applies::in_amp, "^[a-z ]* '((float|double|u?int|u?norm)_[234])'",
     "include <amp_short_vectors.h>, and write 'concurrency::graphics::{2}'"},
    {applies::anywhere, "^reference to '[a-z_]*' is ambiguous.* is '((Concurrency|hc)::[a-z_]*)'",
     "two open namespaces have this name; write '{2}' if you mean the dialect's"}};

#undef INDEX_TYPE

bool holds(applies condition, whereabouts where) {
  return condition == applies::anywhere ||
         (condition == applies::in_kernels ? where.is_in_kernel_code
                                           : where.is_amp == (condition == applies::in_amp));
}

/// For the names of functions. {0} in a remedy is the name.
constexpr mistake known_library_calls[] = {
    {applies::in_amp,
     "^(a?(sin|cos|tan)|(sin|cos|tan)h|atan2|exp2?|log(2|10)?|pow|sqrt|fabs|floor|ceil|round|trunc|"
     "fmod|fmin|fmax|frexp|ldexp|modf)f?$|^(isnan|isinf|isfinite|signbit)$",
     "include <amp_math.h>, and call 'concurrency::fast_math::{0}' or "
     "'concurrency::precise_math::{0}'"},
    {applies::in_amp,
     "^(a(sin|cos|tan)h|cbrt|copysign|erfc?|expm1|fdim|fma|hypot|log1p|logb|nearbyint|nextafter|"
     "remainder|scalbn|tgamma)f?$",
     "include <amp_math.h>, and call 'concurrency::precise_math::{0}'"},
    {applies::in_amp, "^abs$",
     "call 'concurrency::direct3d::abs' on an integer, and 'concurrency::fast_math::fabs' of "
     "<amp_math.h> on a float"},
    {applies::in_amp, "^__assert_fail$", "in place of 'assert', call 'direct3d_errorf'"},
    {applies::anywhere, "^(s?rand|random|drand48)$",
     "fill an array_view with random numbers before the launch, or compute them from the index"},
    {applies::anywhere, "^(f?printf|puts|putchar|operator<<)$",
     "write the values to an array_view, and print them after the launch"},
    {applies::anywhere,
     "^(~?(vector|basic_string|map|set|list|deque)|push_back|resize|malloc|free|operator new.*)$",
     "a kernel cannot allocate memory; use a C array of constant size, tile_static or an "
     "array_view"},
    {applies::anywhere, "^(operator\\[\\]|at|size|data)$",
     "if this is a container's, make an array_view of it before the launch, and use that"},
    {applies::anywhere, "^(parallel_for_each)$",
     "a kernel cannot launch another; use a loop, or launch over an extent of a higher rank"}};

} // namespace

std::optional<std::string> remedy_for(llvm::ArrayRef<clang::StoredDiagnostic> error,
                                      whereabouts where, const clang::LangOptions& language) {
  if (error.front().getLocation().isInvalid())
    return std::nullopt;
  const clang::SourceManager& sources = error.front().getLocation().getManager();
  std::string text = error.front().getMessage().str();
  std::vector<llvm::StringRef> marked;
  for (const clang::CharSourceRange& range : error.front().getRanges()) {
    marked.push_back(clang::Lexer::getSourceText(range, sources, language));
    text += "[" + marked.back().str() + "]";
  }
  marked.resize(2);
  std::ranges::replace(marked, llvm::StringRef(), llvm::StringRef("x"));
  for (const clang::StoredDiagnostic& note : error.drop_front())
    text += ("\n" +
             llvm::sys::path::filename(
                 sources.getFilename(sources.getExpansionLoc(note.getLocation()))) +
             ": " + note.getMessage())
                .str();
  for (const mistake& known : known_mistakes)
    if (llvm::SmallVector<llvm::StringRef> groups;
        holds(known.where, where) && llvm::Regex(known.pattern).match(text, &groups))
      return llvm::formatv(known.remedy, marked[0], marked[1], groups.size() > 1 ? groups[1] : "");
  return std::nullopt;
}

std::string remedy_for_library_call(llvm::StringRef name, bool is_amp) {
  for (const mistake& known : known_library_calls)
    if (holds(known.where, {.is_amp = is_amp}) && llvm::Regex(known.pattern).match(name))
      return llvm::formatv(known.remedy, name);
  return "call it on the host, before or after the launch, or write a version of your own for "
         "kernels";
}

} // namespace hcamp::compiler
