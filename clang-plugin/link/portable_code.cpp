#include "link/portable_code.h"

#include "lowering/flatten.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Support/YAMLTraits.h>
#include <llvm/Transforms/Utils/Cloning.h>

LLVM_YAML_IS_SEQUENCE_VECTOR(hcamp::compiler::capture)
LLVM_YAML_IS_SEQUENCE_VECTOR(hcamp::compiler::byte_move)
LLVM_YAML_IS_SEQUENCE_VECTOR(hcamp::compiler::kernel_interface)

namespace llvm::yaml {

template <> struct MappingTraits<hcamp::compiler::capture> {
  static void mapping(IO& io, hcamp::compiler::capture& entry) {
    std::uint32_t kind = entry.kind;
    io.mapRequired("kind", kind);
    entry.kind = static_cast<hcamp_capture_kind>(kind);
    io.mapRequired("flags", entry.flags);
    io.mapRequired("offset", entry.offset);
    io.mapRequired("view_offset", entry.view_offset);
    io.mapRequired("rank", entry.rank);
    io.mapRequired("element_bytes", entry.element_bytes);
    io.mapRequired("name", entry.name);
  }
};

template <> struct MappingTraits<hcamp::compiler::byte_move> {
  static void mapping(IO& io, hcamp::compiler::byte_move& move) {
    io.mapRequired("from", move.from);
    io.mapRequired("to", move.to);
    io.mapRequired("bytes", move.bytes);
  }
};

/// All that the front end sets.
template <> struct MappingTraits<hcamp::compiler::kernel_interface> {
  static void mapping(IO& io, hcamp::compiler::kernel_interface& kernel) {
    io.mapRequired("location", kernel.location);
    io.mapRequired("descriptor_symbol", kernel.descriptor_symbol);
    io.mapRequired("entry_symbol", kernel.entry_symbol);
    io.mapRequired("rank", kernel.rank);
    io.mapRequired("tile_x", kernel.tile[0]);
    io.mapRequired("tile_y", kernel.tile[1]);
    io.mapRequired("tile_z", kernel.tile[2]);
    io.mapRequired("borrows", kernel.borrows);
    io.mapRequired("object_bytes", kernel.object_bytes);
    io.mapRequired("object_alignment", kernel.object_alignment);
    io.mapRequired("grid_offset", kernel.grid_offset);
    io.mapRequired("argument_bytes", kernel.argument_bytes);
    io.mapRequired("captures", kernel.captures);
    io.mapRequired("rearrangement", kernel.rearrangement);
    io.mapRequired("rearranged_bytes", kernel.rearranged_bytes);
  }
};

template <> struct MappingTraits<hcamp::compiler::linking::portable_code> {
  static void mapping(IO& io, hcamp::compiler::linking::portable_code& code) {
    io.mapRequired("kernels", code.kernels);
    io.mapOptional("is_amp", code.settings.is_amp, false);
    io.mapRequired("optimises", code.settings.optimises);
    io.mapRequired("checks_kernels", code.settings.checks_kernels);
    io.mapOptional("checks_ranges", code.settings.checks_ranges, true);
    io.mapRequired("emits_ptx", code.settings.emits_ptx);
    io.mapRequired("coarsens", code.settings.coarsens);
    io.mapRequired("amd_processors", code.settings.amd_processors);
    io.mapRequired("processor", code.host.processor);
    io.mapRequired("features", code.host.features);
    io.mapRequired("keeps_lines", code.host.keeps_lines);
    io.mapOptional("is_debugged", code.host.is_debugged, false);
    io.mapOptional("is_instrumented", code.host.is_instrumented, false);
    // The link finds its own tools, but objects of format 1 have these keys.
    if (!io.outputting()) {
      io.mapOptional("libdevice", code.settings.libdevice);
      io.mapOptional("ocml", code.settings.ocml);
      io.mapOptional("lld", code.settings.lld);
    }
  }
};

} // namespace llvm::yaml

namespace hcamp::compiler::linking {
namespace {

/// Holds the rest of a portable_code, as YAML. A change to that or to the meaning of the IR needs
/// a new number.
constexpr llvm::StringLiteral description_node = "hcamp.portable.1";

std::string write_bitcode(portable_code& code) {
  std::string description;
  llvm::raw_string_ostream text(description);
  llvm::yaml::Output output(text);
  output << code;
  llvm::LLVMContext& context = code.module->getContext();
  code.module->getOrInsertNamedMetadata(description_node)
      ->addOperand(llvm::MDNode::get(context, llvm::MDString::get(context, description)));
  std::string bitcode;
  llvm::raw_string_ostream bytes(bitcode);
  llvm::WriteBitcodeToFile(*code.module, bytes);
  // The linker puts all files' bitcode end to end.
  return std::to_string(bitcode.size()) + bitcode;
}

bool read_description(portable_code& code) {
  const llvm::NamedMDNode* const node = code.module->getNamedMetadata(description_node);
  if (node == nullptr)
    return false;
  llvm::yaml::Input input(
      llvm::cast<llvm::MDString>(node->getOperand(0)->getOperand(0))->getString());
  input >> code;
  return !input.error();
}

/// Its body may hold anything, and only its attributes are needed.
void empty_body(llvm::Function& function) {
  const auto linkage = function.getLinkage();
  function.deleteBody();
  function.setLinkage(linkage);
  new llvm::UnreachableInst(function.getContext(),
                            llvm::BasicBlock::Create(function.getContext(), "", &function));
}

bool needs_other_files(const llvm::Function& entry) {
  llvm::SetVector<const llvm::Function*> reached;
  reached.insert(&entry);
  for (std::size_t next = 0; next < reached.size(); ++next)
    for (const llvm::Instruction& instruction : llvm::instructions(*reached[next]))
      if (const auto* const call = llvm::dyn_cast<llvm::CallBase>(&instruction))
        reached.insert(call->getCalledFunction());
  return llvm::any_of(reached,
                      [](const auto* callee) { return callee->hasFnAttribute(attribute::wanted); });
}

} // namespace

packed_code pack(const llvm::Module& module, std::vector<kernel_interface>& all_kernels,
                 const options& settings, const host_settings& host) {
  std::vector<kernel_interface> kernels;
  for (kernel_interface& kernel : std::exchange(all_kernels, {}))
    (needs_other_files(*module.getFunction(kernel.entry_symbol)) ? kernels : all_kernels)
        .push_back(std::move(kernel));

  packed_code packed;
  for (const llvm::Function& function : module)
    if (function.hasFnAttribute(attribute::offered))
      packed.offered_symbols.push_back(function.getName().str());
  if (kernels.empty() && packed.offered_symbols.empty())
    return packed;

  portable_code code{llvm::CloneModule(module), std::move(kernels), settings, host};
  for (llvm::Function& function : *code.module)
    if (function.hasFnAttribute(attribute::refusal))
      empty_body(function);
  std::vector<std::string> roots = packed.offered_symbols;
  for (kernel_interface& kernel : code.kernels) {
    // Another file may launch the same function object.
    const std::string entry = kernel.descriptor_symbol + ".entry";
    code.module->getFunction(std::exchange(kernel.entry_symbol, entry))->setName(entry);
    roots.push_back(entry);
    packed.awaited_descriptors.push_back(kernel.descriptor_symbol);
  }
  keep_only(*code.module, roots);
  packed.bitcode = write_bitcode(code);
  return packed;
}

llvm::Expected<std::vector<portable_code>> unpack(llvm::StringRef section_contents,
                                                  llvm::LLVMContext& context) {
  std::vector<portable_code> parts;
  for (std::size_t bytes = 0; !section_contents.consumeInteger(10, bytes);
       section_contents = section_contents.substr(bytes)) {
    if (llvm::Error failure =
            llvm::parseBitcodeFile({section_contents.take_front(bytes), section}, context)
                .moveInto(parts.emplace_back().module))
      return failure;
    if (!read_description(parts.back()))
      return llvm::createStringError(
          "'" + parts.back().module->getSourceFileName() +
          "' was compiled by another release of hcamp; compile it again");
  }
  return parts;
}

} // namespace hcamp::compiler::linking
