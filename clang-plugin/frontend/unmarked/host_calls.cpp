#include "frontend/unmarked/host_calls.h"

#include "frontend/ast/declarations.h"
#include "frontend/ast/evaluated_code.h"
#include "frontend/messages/diagnostics.h"

#include <clang/AST/Mangle.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>
#include <llvm/Transforms/IPO/Internalize.h>

namespace hcamp::compiler {
namespace {

using function_list = llvm::SetVector<const clang::FunctionDecl*>;

bool is_for_kernels_alone(const clang::FunctionDecl& function) {
  return is_marked_amp(function) && is_amp_only(function);
}

class call_graph {
public:
  struct call {
    const clang::FunctionDecl* callee;
    clang::SourceLocation place;
  };

  /// Adds to the list all that it reaches. Host code ends where a function is for kernels alone.
  void close(function_list& functions, bool is_host) {
    for (std::size_t next = 0; next < functions.size(); ++next) {
      const clang::FunctionDecl* const caller = functions[next];
      if (is_host && is_for_kernels_alone(*caller))
        continue;
      for_each_callee(*caller, [&](clang::FunctionDecl& callee, const evaluated_node& node) {
        functions.insert(callee.getCanonicalDecl());
        if (is_host)
          callers_[callee.getCanonicalDecl()].emplace_back(caller, node.place);
      });
    }
  }

  /// For each host function from which one leads to a function for kernels, the first such call.
  llvm::DenseMap<const clang::FunctionDecl*, call> ways_to_kernel_side(const function_list& host) {
    function_list tainted;
    for (const clang::FunctionDecl* function : host)
      if (is_for_kernels_alone(*function))
        tainted.insert(function);
    llvm::DenseMap<const clang::FunctionDecl*, call> ways;
    for (std::size_t next = 0; next < tainted.size(); ++next)
      for (const auto& [caller, place] : callers_[tainted[next]])
        if (const clang::FunctionDecl* const callee = tainted[next]; tainted.insert(caller))
          ways[caller] = {callee, place};
    return ways;
  }

private:
  llvm::DenseMap<const clang::FunctionDecl*,
                 std::vector<std::pair<const clang::FunctionDecl*, clang::SourceLocation>>>
      callers_;
};

bool is_always_emitted(const clang::FunctionDecl& function) {
  if (!function.doesThisDeclarationHaveABody() || function.isTemplated() ||
      is_for_kernels_alone(function))
    return false;
  const clang::GVALinkage linkage = function.getASTContext().GetGVALinkageForFunction(&function);
  return linkage == clang::GVA_StrongExternal || linkage == clang::GVA_StrongODR;
}

} // namespace

std::vector<std::string> check_host_calls(const survey& code,
                                          llvm::ArrayRef<clang::FunctionDecl*> kernel_side) {
  function_list host;
  for (const clang::FunctionDecl* function : code.functions)
    if (is_always_emitted(*function))
      host.insert(function->getCanonicalDecl());
  const std::vector<const clang::FunctionDecl*> roots(host.begin(), host.end());
  call_graph graph;
  graph.close(host, /*is_host=*/true);
  const auto ways = graph.ways_to_kernel_side(host);
  if (ways.empty())
    return {};

  function_list in_kernels;
  for (const clang::FunctionDecl* function : kernel_side)
    in_kernels.insert(function->getCanonicalDecl());
  graph.close(in_kernels, /*is_host=*/false);

  clang::DiagnosticsEngine& diagnostics = code.context.getDiagnostics();
  clang::ASTNameGenerator names(code.context);
  std::vector<std::string> symbols;
  for (const clang::FunctionDecl* root : roots) {
    if (!ways.contains(root))
      continue;
    if (in_kernels.contains(root) && !is_marked_amp(*root)) {
      symbols.push_back(names.getName(root));
      llvm::append_range(symbols, names.getAllManglings(root));
      continue;
    }
    std::vector<call_graph::call> chain = {ways.at(root)};
    while (ways.contains(chain.back().callee))
      chain.push_back(ways.at(chain.back().callee));
    const clang::FunctionDecl& callee = *chain.back().callee;
    while (chain.size() > 1 && is_library(chain.back().place, code.context.getSourceManager()))
      chain.pop_back();
    report_error(diagnostics, chain.back().place, "host code calls %0, which is only [[hc]]")
        << quoted_name(callee);
    report_note(diagnostics, callee.getLocation(),
                "mark it [[cpu]] too, or give it a [[cpu]] overload");
    for (const call_graph::call& step : llvm::drop_begin(llvm::reverse(chain)))
      report_note(diagnostics, step.place, "%0 is called here") << quoted_name(*step.callee);
  }
  return symbols;
}

void drop_from_host(std::vector<std::string> symbols, llvm::PassBuilder& builder) {
  if (symbols.empty())
    return;
  builder.registerPipelineStartEPCallback(
      [symbols = std::move(symbols)](llvm::ModulePassManager& passes, llvm::OptimizationLevel) {
        passes.addPass(llvm::InternalizePass([symbols](const llvm::GlobalValue& global) {
          return !llvm::is_contained(symbols, global.getName());
        }));
        passes.addPass(llvm::GlobalDCEPass());
      });
}

} // namespace hcamp::compiler
