#include "frontend/messages/message_log.h"

#include "frontend/ast/launch_site.h"

#include <clang/Basic/Cuda.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/DiagnosticSerialization.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Sema/Sema.h>
#include <llvm/Support/BuryPointer.h>

#include <set>

namespace hcamp::compiler {
namespace {

namespace diag = clang::diag;

llvm::StringRef format_of(unsigned id, const clang::DiagnosticsEngine& diagnostics) {
  return diagnostics.getDiagnosticIDs()->getDescription(id);
}

bool mentions_sides(const clang::Diagnostic& message) {
  const llvm::StringRef format = format_of(message.getID(), *message.getDiags());
  return format.contains("__device__") || format.contains("__host__") || format.contains("CUDA");
}

/// Clang cannot format these messages about a member that serves neither side.
bool names_no_side(const clang::Diagnostic& message) {
  const auto is_neither = [&](unsigned argument) {
    return argument < message.getNumArgs() &&
           static_cast<clang::CUDAFunctionTarget>(message.getRawArg(argument)) ==
               clang::CUDAFunctionTarget::InvalidTarget;
  };
  if (message.getID() == diag::err_ref_bad_target)
    return is_neither(0) || is_neither(3);
  return message.getID() == diag::note_implicit_member_target_infer_collision &&
         (is_neither(1) || is_neither(2));
}

std::string text_of(const clang::Diagnostic& message) {
  if (names_no_side(message))
    return "an implicit member of this class cannot be used, since those of its bases and members "
           "have no restriction in common";
  llvm::SmallString<128> formatted;
  message.FormatDiagnostic(formatted);
  std::string text(formatted);
  if (!mentions_sides(message))
    return text;
  constexpr std::pair<llvm::StringRef, llvm::StringRef> translations[] = {
      {"__device__, __constant__, __shared__, and __managed__ variables",
       "static variables of restrict(amp) functions"},
      {"without __host__ or __device__ attributes", "without a restriction"},
      {"add a __host__ attribute, or build with -fno-cuda-host-device-constexpr",
       "mark it restrict(cpu)"},
      {"__host__ __device__", "restrict(cpu, amp)"},
      {"__device__", "restrict(amp)"},
      {"__host__", "restrict(cpu)"},
      {"CUDA device code", "restrict(amp) code"}};
  for (const auto& [theirs, ours] : translations)
    for (std::size_t at = 0; (at = text.find(theirs, at)) != std::string::npos;)
      text.replace(at, theirs.size(), ours);
  return text;
}

/// Clang gives a remedy only for one that is out of date.
bool is_about_precompiled_header(const clang::Diagnostic& message) {
  return message.getID() >= diag::DIAG_START_SERIALIZATION &&
         message.getID() < diag::DIAG_START_LEX &&
         message.getID() != diag::err_fe_ast_file_modified;
}

/// The text of a static_assert in hcamp's headers. These all describe a fault of the user's.
std::optional<std::string> library_complaint(const clang::Diagnostic& message) {
  const bool is_plain = message.getID() == diag::err_static_assert_failed;
  if (!is_plain && message.getID() != diag::err_static_assert_requirement_failed)
    return std::nullopt;
  const clang::SourceManager& sources = message.getSourceManager();
  if (!is_library(message.getLocation(), sources) ||
      !sources.getFilename(sources.getExpansionLoc(message.getLocation()))
           .contains("/include/hcamp/"))
    return std::nullopt;
  return message.getArgStdStr(is_plain ? 1 : 2);
}

/// For the entry of a kernel that cannot take its index. Empty unless it has one public operator().
std::string mismatch_of_indices(const clang::FunctionDecl& entry) {
  const clang::ASTContext& context = entry.getASTContext();
  const clang::TemplateArgumentList& launch =
      llvm::cast<clang::ClassTemplateSpecializationDecl>(entry.getParent())->getTemplateArgs();
  const clang::CXXRecordDecl* const kernel = launch[0].getAsType()->getAsCXXRecordDecl();
  if (kernel == nullptr)
    return "";
  const clang::DeclContext::lookup_result found =
      kernel->lookup(context.DeclarationNames.getCXXOperatorName(clang::OO_Call));
  const auto* const call =
      found.isSingleResult() ? llvm::dyn_cast<clang::FunctionDecl>(found.front()) : nullptr;
  if (call == nullptr || call->getAccess() != clang::AS_public || call->getNumParams() != 1)
    return "";
  return "the kernel takes " +
         quoted_name(call->getParamDecl(0)->getType().getNonReferenceType().getUnqualifiedType(),
                     context) +
         ", but this launch passes " + quoted_name(launch[1].getAsType(), context) + "; ";
}

/// The side that cannot make a call, if the message says that the callee is on the other.
std::optional<side> caller_refused_by(const clang::Diagnostic& message) {
  const bool is_reference =
      message.getID() == diag::err_ref_bad_target && message.getRawArg(1) == /*function*/ 0;
  if (!is_reference && message.getID() != diag::note_ovl_candidate_bad_target)
    return std::nullopt;
  const auto callee =
      static_cast<clang::CUDAFunctionTarget>(message.getRawArg(is_reference ? 0 : 3));
  if (callee == clang::CUDAFunctionTarget::InvalidTarget)
    return std::nullopt;
  return callee == clang::CUDAFunctionTarget::Host ? side::amp : side::cpu;
}

} // namespace

message_log::message_log(clang::CompilerInstance& compiler, bool is_amp, advisor advice)
    : compiler_(compiler), is_amp_(is_amp), advice_(advice),
      diagnostics_(compiler.getDiagnostics()), printer_(diagnostics_.getClient()),
      owned_printer_(diagnostics_.takeClient()) {
  mirror_counts();
}

message_log& message_log::install_in(clang::CompilerInstance& compiler, bool is_amp,
                                     advisor advice) {
  // Not the engine's to own: `-fixit` swaps its consumer while the log is at work.
  auto* const log = new message_log(compiler, is_amp, advice);
  llvm::BuryPointer(log);
  compiler.getDiagnostics().setClient(log, /*ShouldOwnClient=*/false);
  return *log;
}

void message_log::BeginSourceFile(const clang::LangOptions& language,
                                  const clang::Preprocessor* preprocessor) {
  printer_->BeginSourceFile(language, preprocessor);
}

void message_log::EndSourceFile() {
  release();
  printer_->EndSourceFile();
  mirror_counts();
}

void message_log::HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                                   const clang::Diagnostic& message) {
  const std::string text = text_of(message);
  if (is_released_ || (held_.empty() && level < clang::DiagnosticsEngine::Error)) {
    printer_->HandleDiagnostic(
        level, mentions_sides(message) ? clang::Diagnostic(message.getDiags(), text) : message);
    return mirror_counts();
  }
  if (level != clang::DiagnosticsEngine::Note)
    held_.push_back(start_entry(message));
  entry& latest = held_.back();
  latest.messages.emplace_back(
      level, message.getID(), text,
      message.hasSourceManager()
          ? clang::FullSourceLoc(message.getLocation(), message.getSourceManager())
          : clang::FullSourceLoc(),
      message.getRanges(), message.getFixItHints());
  const bool is_plain_error = level >= clang::DiagnosticsEngine::Error && !mentions_sides(message);
  if (level >= clang::DiagnosticsEngine::Error && is_about_precompiled_header(message))
    latest.messages.emplace_back(
        clang::DiagnosticsEngine::Note, message.getID(),
        "precompile the header again, with hcc and the options of this command");
  llvm::append_range(latest.messages,
                     advice_(message, is_plain_error, compiler_.getPreprocessor()));
  if (!latest.refused_caller)
    latest.refused_caller = caller_refused_by(message);
}

message_log::entry message_log::start_entry(const clang::Diagnostic& message) const {
  entry started{.complaint = library_complaint(message), .where = {.is_amp = is_amp_}};
  // Messages of the other pass arrive as text, with all that they need.
  if (message.getID() >= diag::DIAG_UPPER_LIMIT || !compiler_.hasSema())
    return started;
  const clang::FunctionDecl* const function =
      compiler_.getSema().getCurFunctionDecl(/*AllowLambda=*/true);
  started.where.is_in_kernel_code = function != nullptr && is_marked_amp(*function);
  if (started.complaint && function != nullptr && launch_site::is_entry(*function))
    started.complaint->insert(0, mismatch_of_indices(*function));
  return started;
}

std::vector<refused_call> message_log::take_refused_calls() {
  std::vector<refused_call> calls;
  std::erase_if(held_, [&](const entry& error) {
    if (!error.refused_caller)
      return false;
    refused_call call{*error.refused_caller, error.messages.front().getLocation(), {}, {}};
    for (const clang::StoredDiagnostic& note : llvm::drop_begin(error.messages)) {
      // A function on the right side did not fit the arguments, which is the likelier fault.
      if (note.getID() == diag::note_ovl_candidate_bad_conv &&
          !note.getMessage().contains("(the implicit"))
        return false;
      if (note.getID() == diag::note_ovl_candidate_bad_target ||
          note.getID() == diag::note_previous_decl) {
        if (call.callee_place.isInvalid() ||
            is_library(call.callee_place, diagnostics_.getSourceManager()))
          call.callee_place = note.getLocation();
      } else if (format_of(note.getID(), diagnostics_).starts_with("in instantiation of")) {
        call.instantiations.push_back({note.getLocation(), note.getMessage().str()});
      }
    }
    if (call.callee_place.isValid())
      calls.push_back(call);
    return call.callee_place.isValid();
  });
  return calls;
}

void message_log::keep_only_refused_calls() {
  std::erase_if(held_, [](const entry& held) { return !held.refused_caller; });
}

void message_log::drop_errors_that_rules_repeat() {
  const auto is_repeated = [](const entry& held) {
    return llvm::is_contained({diag::err_ref_bad_target, diag::err_cuda_device_exceptions,
                               diag::err_variadic_device_fn, diag::err_cuda_vla,
                               diag::err_dynamic_var_init, diag::err_capture_bad_target},
                              held.messages.front().getID());
  };
  // System headers are exempt from the rules, and a failure must never be silent.
  if (llvm::any_of(held_, [&](const entry& held) {
        return held.messages.front().getLevel() >= clang::DiagnosticsEngine::Error &&
               !is_repeated(held);
      }))
    std::erase_if(held_, is_repeated);
}

void message_log::move_to_users_line(entry& error) const {
  const auto use = llvm::find_if(error.messages, [&](const clang::StoredDiagnostic& note) {
    return !is_library(note.getLocation(), diagnostics_.getSourceManager());
  });
  if (use == error.messages.end())
    return;
  // The instance of a class's member shows the types that are at odds.
  const llvm::StringRef instance = use->getMessage().split('\'').second.split('\'').first;
  const bool names_types = format_of(use->getID(), diagnostics_).starts_with("in instantiation") &&
                           instance.contains(">::") && !instance.contains("(lambda");
  *use = {clang::DiagnosticsEngine::Error,
          error.messages.front().getID(),
          *error.complaint + (names_types ? " (in '" + instance.str() + "')" : ""),
          use->getLocation(),
          use->getRanges(),
          {}};
  error.messages.erase(error.messages.begin(), use);
}

/// The remedy takes the place of the library's candidates.
void message_log::add_remedy(entry& error) const {
  const clang::StoredDiagnostic head = error.messages.front();
  const std::optional<std::string> remedy =
      head.getLevel() >= clang::DiagnosticsEngine::Error && head.getID() < diag::DIAG_UPPER_LIMIT
          ? remedy_for(error.messages, error.where, compiler_.getLangOpts())
          : std::nullopt;
  if (!remedy)
    return;
  std::erase_if(error.messages, [&](const clang::StoredDiagnostic& note) {
    return note.getMessage().starts_with("candidate ") &&
           is_library(note.getLocation(), diagnostics_.getSourceManager());
  });
  error.messages.insert(
      error.messages.begin() + 1,
      {clang::DiagnosticsEngine::Note, head.getID(), *remedy, head.getLocation(), {}, {}});
}

void message_log::release() {
  is_released_ = true;
  // Both passes, and each instance of a template, may find the same fault.
  std::set<std::pair<clang::SourceLocation, std::string>> given;
  for (entry& held : std::exchange(held_, {})) {
    if (held.complaint)
      move_to_users_line(held);
    else
      add_remedy(held);
    const clang::StoredDiagnostic& head = held.messages.front();
    const clang::FullSourceLoc& place = head.getLocation();
    if (given.emplace(place.isValid() ? place.getFileLoc() : place, head.getMessage()).second)
      for (const clang::StoredDiagnostic& message : held.messages)
        diagnostics_.Report(message);
  }
}

/// Clang takes its exit status from the outermost consumer.
void message_log::mirror_counts() {
  NumErrors = printer_->getNumErrors();
  NumWarnings = printer_->getNumWarnings();
}

} // namespace hcamp::compiler
