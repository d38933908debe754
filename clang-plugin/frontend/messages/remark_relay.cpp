#include "frontend/messages/remark_relay.h"

#include "ir/remarks.h"

#include <clang/Basic/DiagnosticFrontend.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Frontend/CompilerInstance.h>
#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/LLVMContext.h>

#include <set>

namespace hcamp::compiler {
namespace {

class remark_relay final : public llvm::DiagnosticHandler {
public:
  explicit remark_relay(clang::CompilerInstance& host) : host_(host) {}

  bool isPassedOptRemarkEnabled(llvm::StringRef pass) const override {
    return pass == remark_source && host_.getCodeGenOpts().OptimizationRemark.patternMatches(pass);
  }
  bool isMissedOptRemarkEnabled(llvm::StringRef pass) const override {
    return pass == remark_source &&
           host_.getCodeGenOpts().OptimizationRemarkMissed.patternMatches(pass);
  }

  bool handleDiagnostics(const llvm::DiagnosticInfo& message) override {
    const auto* const remark = llvm::dyn_cast<llvm::DiagnosticInfoIROptimization>(&message);
    if (remark == nullptr || !remark->isEnabled())
      return remark != nullptr;
    for (const llvm::DiagnosticInfoOptimizationBase::Argument& candidate : remark->getArgs()) {
      const clang::SourceLocation place = find(candidate.Loc);
      if (place.isInvalid() || host_.getSourceManager().isInSystemHeader(place))
        continue;
      if (given_.emplace(place, remark->getMsg()).second)
        host_.getDiagnostics().Report(
            place, remark->isPassed() ? clang::diag::remark_fe_backend_optimization_remark
                                      : clang::diag::remark_fe_backend_optimization_remark_missed)
            << clang::AddFlagValue(remark_source) << remark->getMsg();
      break;
    }
    return true;
  }

private:
  clang::SourceLocation find(const llvm::DiagnosticLocation& place) const {
    if (!place.isValid() || place.getLine() == 0)
      return {};
    const clang::OptionalFileEntryRef file =
        host_.getFileManager().getOptionalFileRef(place.getAbsolutePath());
    return file ? host_.getSourceManager().translateFileLineCol(*file, place.getLine(),
                                                                std::max(1U, place.getColumn()))
                : clang::SourceLocation();
  }

  clang::CompilerInstance& host_;
  std::set<std::pair<clang::SourceLocation, std::string>> given_;
};

} // namespace

bool relay_remarks(llvm::LLVMContext& kernels, clang::CompilerInstance& host) {
  kernels.setDiagnosticHandler(std::make_unique<remark_relay>(host));
  return kernels.getDiagHandlerPtr()->isAnyRemarkEnabled(remark_source);
}

} // namespace hcamp::compiler
